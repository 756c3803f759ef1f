import type { BranchFacts } from './facts.js';

// The git commands that make a refused write possible. None of them discards anything, or changes
// which rows a log holds.

/** A word that a shell passes on unchanged. */
function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

export const gitCommand = (cwd: string, ...words: readonly string[]) =>
  ['git', '-C', cwd, ...words].map(shellWord).join(' ');

/** Gives the branch a worktree in its usual place. Null when a folder is in the way. */
export function checkOutBranch(
  root: string,
  { name, tip, occupant, worktree }: Extract<BranchFacts<unknown>, { kind: 'parked' }>,
): string | null {
  if (occupant === 'folder') return null;
  const checkOut =
    occupant === 'worktree'
      ? gitCommand(worktree, 'switch', '--', name)
      : gitCommand(root, 'worktree', 'add', '--force', '--', worktree, name);
  return tip.ref.startsWith('refs/heads/')
    ? checkOut
    : `${gitCommand(root, 'branch', '--', name, tip.ref)} && ${checkOut}`;
}
