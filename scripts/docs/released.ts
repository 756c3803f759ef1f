// What a released manual showed must keep working. Its snippets and its sample come from git.
import { spawnSync } from 'node:child_process';
import { git } from '../support/scratch.js';
import { PROJECT, run } from '../support/tarball.js';
import { checkSnippets, snippetsOf } from './snippets.js';

const VERSION = '0.1.0';
const COMMIT = 'ca2b5076fb1a64252dc0e9338207cb11dbc12b3e';
const SAMPLE = 'examples/sample/';

/** Snippets that a change has broken, by name, each with its row of the changelog's upgrade table. */
const BROKEN: Readonly<Record<string, string>> = {};

const pathsIn = (folder: string) =>
  git(PROJECT, 'ls-tree', '-r', '--name-only', COMMIT, folder).split('\n');
const textOf = (path: string) => run(PROJECT, 'git', 'show', `${COMMIT}:${path}`);

/** Says what it did. */
export function checkReleasedManual(): string {
  if (spawnSync('git', ['cat-file', '-e', COMMIT], { cwd: PROJECT }).status !== 0)
    return `Skipped the ${VERSION} manual: this clone lacks its commit. Run: git fetch --unshallow`;
  const all = ['README.md', ...pathsIn('docs/')].flatMap((page) => snippetsOf(page, textOf(page)));
  const kept = all.filter(({ name }) => !(name in BROKEN));
  const sample = pathsIn(SAMPLE).map((path) => [path.slice(SAMPLE.length), textOf(path)] as const);
  checkSnippets(`snippets-${VERSION}`, kept, Object.fromEntries(sample));
  return `${kept.length} of the ${all.length} snippets of the ${VERSION} manual ran.`;
}
