import assert from 'node:assert/strict';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchRepository, type Tree } from '../support/scratch.js';
import { PROJECT, run } from '../support/tarball.js';

/** A `ts` block of a page. It is named after the page and its place there, as in `docs-lanes-md-2`. */
export interface Snippet {
  readonly name: string;
  readonly code: string;
}

const bin = (name: string) => join(PROJECT, 'node_modules', '.bin', name);

/** Runs a TypeScript file against the built package, and gives what it prints. */
export const runBuilt = (cwd: string, file: string) =>
  run(cwd, bin('tsx'), '--tsconfig', join(PROJECT, 'tsconfig.built.json'), file);

export function snippetsOf(page: string, text: string): Snippet[] {
  return [...text.matchAll(/^```ts\n([^]*?)^```/gm)].map(([, code = ''], index) => ({
    name: `${page.replace(/\W/g, '-')}-${index + 1}`,
    code,
  }));
}

/**
 * Type-checks the snippets in `.cache/<group>`, and runs each in a fresh repository that holds
 * `sample`. A comment after `console.log` states what it prints.
 */
export function checkSnippets(group: string, snippets: readonly Snippet[], sample: Tree): void {
  const folder = join(PROJECT, '.cache', group);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const { name, code } of snippets) writeFileSync(join(folder, `${name}.ts`), code);
  writeFileSync(
    join(folder, 'tsconfig.json'),
    JSON.stringify({ extends: '../../tsconfig.built.json', include: ['*.ts'] }),
  );
  run(folder, bin('tsc'));
  const broken = snippets.flatMap(({ name, code }) => {
    const printed = runBuilt(scratchRepository(sample), join(folder, `${name}.ts`));
    return [...code.matchAll(/console\.log\(.*; \/\/ (.*)/g)]
      .filter(([, promised = '']) => !printed.split('\n').includes(promised))
      .map(
        ([, promised = '']) => `${group}/${name} does not print "${promised}", but:\n${printed}`,
      );
  });
  assert.ok(broken.length === 0, broken.join('\n'));
}
