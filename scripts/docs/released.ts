// What a released manual showed must keep working. Its snippets and its sample come from git.
import { spawnSync } from 'node:child_process';
import { git } from '../support/scratch.js';
import { PROJECT, run } from '../support/tarball.js';
import { checkSnippets, snippetsOf } from './snippets.js';

const RELEASES = {
  '0.1.0': 'ca2b5076fb1a64252dc0e9338207cb11dbc12b3e',
  '0.2.0': 'bb6c7cb7c310cfca12a9ae99bb98ba8829ab5339',
};
const SAMPLE = 'examples/sample/';

function checkManual([version, commit]: [string, string]): string {
  if (spawnSync('git', ['cat-file', '-e', commit], { cwd: PROJECT }).status !== 0)
    return `Skipped the ${version} manual: this clone lacks its commit. Run: git fetch --unshallow`;
  const pathsIn = (folder: string) =>
    git(PROJECT, 'ls-tree', '-r', '--name-only', commit, folder).split('\n');
  const textOf = (path: string) => run(PROJECT, 'git', 'show', `${commit}:${path}`);
  const pages = ['README.md', ...pathsIn('docs/')];
  const snippets = pages.flatMap((page) => snippetsOf(page, textOf(page)));
  const sample = pathsIn(SAMPLE).map((path) => [path.slice(SAMPLE.length), textOf(path)] as const);
  checkSnippets(`snippets-${version}`, snippets, Object.fromEntries(sample));
  return `All ${snippets.length} snippets of the ${version} manual ran.`;
}

/** Says what it did. */
export const checkReleasedManuals = () => Object.entries(RELEASES).map(checkManual).join('\n');
