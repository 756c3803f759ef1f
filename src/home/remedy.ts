import { LOG_FILE } from '../mission/layout.js';
import type { BranchFacts } from './facts.js';

// The shell commands that make a refused write possible. None of them discards anything.

/** A word that a shell passes on unchanged. */
function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

const command = (...words: readonly string[]) => words.map(shellWord).join(' ');

const git = (cwd: string, ...words: readonly string[]) => command('git', '-C', cwd, ...words);

/** Gives the branch a worktree in its usual place. None is needed when one has it. */
export function checkOutBranch(
  root: string,
  { name, state, worktree }: BranchFacts<unknown>,
): string[] {
  if (state.kind !== 'parked' && state.kind !== 'gone') return [];
  const start = state.kind === 'parked' ? state.tip.ref : 'HEAD';
  const isLocal = start.startsWith('refs/heads/');
  const create = isLocal ? [] : [git(root, 'branch', '--', name, start)];
  if (state.occupant === 'worktree') return [...create, git(worktree, 'switch', '--', name)];
  const clear = state.occupant === 'folder' ? [command('mv', worktree, `${worktree}.old`)] : [];
  return [...create, ...clear, git(root, 'worktree', 'add', '--force', '--', worktree, name)];
}

/** Adds to the branch's log the lines of another that it lacks, and commits it. */
export function catchUp({ directory }: BranchFacts<unknown>, source: string | null): string[] {
  const log = `${directory}/${LOG_FILE}`;
  const draft = `${log}.new`;
  const append = (from: string) => [
    `${command('awk', '!seen[$0]++', log, `${from}/${LOG_FILE}`)} > ${shellWord(draft)}`,
    command('mv', draft, log),
  ];
  return [
    command('mkdir', '-p', directory),
    command('touch', log),
    ...(source === null ? [] : append(source)),
    git(directory, 'add', LOG_FILE),
    git(directory, 'commit', '--allow-empty', '-m', 'Bring the status log up to date', LOG_FILE),
  ];
}

export function restoreFolder({ worktree, directory }: BranchFacts<unknown>): string[] {
  return [git(worktree, 'checkout', '--ignore-skip-worktree-bits', 'HEAD', '--', directory)];
}

export function endSparseCheckout(checkout: string): string[] {
  return [git(checkout, 'sparse-checkout', 'disable')];
}

export function checkOutTarget(root: string, worktree: string, branch: string): string[] {
  return [git(root, 'worktree', 'add', '--', worktree, branch)];
}

export const RECORD_MAIN_CHECKOUT = ['git config core.worktree "$(git rev-parse --show-toplevel)"'];

export function trackAgain(checkout: string, path: string): string {
  return git(checkout, 'update-index', '--no-skip-worktree', '--', path);
}
