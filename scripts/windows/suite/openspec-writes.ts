import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { advanceChange, answerChange, escalateChange, readOpenSpecBoard } from 'worklanes/node';
import { Phase } from 'worklanes/openspec';
import { codeOf, must } from '../../support/results.js';
import { CHANGE_IDS } from '../sample.js';
import { startPython, startWriters } from './peers.js';
import { contentsOf, freshProject, withLowerCaseDrive } from './project.js';

const WRITERS = 4;
const [CHANGE] = CHANGE_IDS;

const phaseOf = async (root: string, id: string) =>
  must(await readOpenSpecBoard(root)).changes.find((change) => change.id === id)?.phase;

async function advanceRace(root: string): Promise<void> {
  const writers = startWriters(WRITERS);
  for (const id of CHANGE_IDS)
    for (const to of [Phase.Coded, Phase.Reviewed, Phase.Done]) {
      const codes = await Promise.all(
        writers.map((writer, index) =>
          writer.ask('advanceChange', index % 2 ? withLowerCaseDrive(root) : root, id, { to }),
        ),
      );
      assert.deepEqual(codes, Array<string>(WRITERS).fill('ok'));
      assert.equal(await phaseOf(root, id), to);
    }
}

function outsideRepository(): string {
  const { root } = freshProject();
  rmSync(join(root, '.git'), { recursive: true });
  return root;
}

async function waitsForLock(): Promise<void> {
  const { root } = freshProject();
  must(await advanceChange(root, CHANGE));
  const lock = readdirSync(join(root, '.git')).find((name) => name.endsWith('.lock'));
  assert.ok(lock, 'the write made no lock file');
  assert.equal(await startPython().ask('msvcrt', join(root, '.git', lock)), 'held');
  assert.equal(codeOf(await advanceChange(root, CHANGE, { lockTimeoutMs: 300 })), 'lock-timeout');
  assert.equal(await phaseOf(root, CHANGE), Phase.Coded);
}

async function escalatesAndAnswers(): Promise<void> {
  const { root } = freshProject();
  must(await advanceChange(root, CHANGE));
  must(await escalateChange(root, CHANGE, { question: 'Oak or pine?' }));
  assert.equal(await phaseOf(root, CHANGE), Phase.NeedsHuman);
  must(await answerChange(root, CHANGE, { answer: 'Oak.' }));
  assert.equal(await phaseOf(root, CHANGE), Phase.Coded);
}

async function refusesAliases(): Promise<void> {
  const { root } = freshProject();
  const before = contentsOf(join(root, 'openspec'));
  for (const id of ['ARCHIVE', 'archive.', 'NUL'])
    assert.equal(codeOf(await advanceChange(root, id)), 'change-not-found', id);
  assert.deepEqual(contentsOf(join(root, 'openspec')), before);
}

export const OPENSPEC_WRITES = {
  [`${WRITERS} processes advance a change at once: it moves one phase in each of ${CHANGE_IDS.length * 3} rounds`]:
    () => advanceRace(freshProject().root),
  'the same outside a git repository': () => advanceRace(outsideRepository()),
  'a change whose lock is held is not written': waitsForLock,
  'a change is escalated and answered': escalatesAndAnswers,
  'the change ids ARCHIVE, archive. and NUL are refused': refusesAliases,
};
