import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readChange, readOpenSpecBoard } from 'worklanes/node';
import { must } from '../support/results.js';
import { scratch } from '../support/scratch.js';
import { PROJECT } from '../support/tarball.js';
import { inPairs, openspec } from './cli.js';

interface Vector {
  readonly id: string;
  readonly kind: string;
  readonly main: string | null;
  readonly delta: string | null;
  readonly path?: string;
  readonly metadata?: string;
}

/** A change in a scratch project, which archiving may alter. */
interface Trial {
  readonly name: string;
  readonly root: string;
  readonly id: string;
}

function trialOf({ id, main, delta, path = 'lamp/spec.md', metadata }: Vector): Trial {
  const root = scratch({
    'openspec/changes/c/tasks.md': '- [ ] Glue\n',
    ...(main !== null && { [`openspec/specs/${path}`]: main }),
    ...(delta !== null && { [`openspec/changes/c/specs/${path}`]: delta }),
    ...(metadata !== undefined && { 'openspec/changes/c/.openspec.yaml': metadata }),
  });
  return { name: id, root, id: 'c' };
}

async function trialsIn(project: string): Promise<Trial[]> {
  const { changes } = must(await readOpenSpecBoard(project));
  const archive = join(project, 'openspec/changes/archive');
  return changes
    .filter(({ archived }) => !archived)
    .map(({ id }) => {
      const root = scratch();
      const options = {
        recursive: true,
        dereference: true,
        filter: (path: string) => path !== archive,
      };
      cpSync(join(project, 'openspec'), join(root, 'openspec'), options);
      return { name: id, root, id };
    });
}

/** Archives a copy of each change, and checks that it is refused exactly when it has blockers. */
export async function compareArchiving(projects: readonly string[]) {
  const trials = readFileSync(join(PROJECT, 'test/vectors/openspec-documents.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Vector)
    .filter(({ kind }) => kind === 'delta')
    .map(trialOf);
  for (const project of projects) trials.push(...(await trialsIn(project)));

  let refused = 0;
  await inPairs(trials, async ({ name, root, id }) => {
    const { archiveBlockers } = must(await readChange(root, id));
    const { isOk, output } = await openspec(root, 'archive', id, '--yes');
    const report = JSON.stringify({ name, archiveBlockers, output }, null, 2);
    assert.equal(archiveBlockers.length === 0, isOk, report);
    if (!isOk) refused++;
  });
  return { archived: trials.length - refused, refused };
}
