import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Problem } from '../../problem/problem.js';
import { readGitFile, type Checkout } from './directory.js';
import { query } from './run.js';

/** Something that git has begun in a checkout, and that a commit or an `--abort` would spoil. */
export type GitOperation = 'merge' | 'rebase' | 'revert' | 'cherry-pick' | 'squash' | 'am';

/** A git operation is under way in the checkout that would be written to. */
export type OperationError = Problem<
  'git-operation-in-progress',
  { readonly operation: GitOperation }
>;

const MARKERS: readonly (readonly [file: string, GitOperation])[] = [
  ['rebase-apply/applying', 'am'],
  ['rebase-apply', 'rebase'],
  ['rebase-merge', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['REVERT_HEAD', 'revert'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
];

export async function operationIn({ path, gitFolder }: Checkout): Promise<GitOperation | null> {
  const has = (file: string) => existsSync(join(gitFolder, file));
  const succeeds = async (...args: string[]) => (await query(path, args)).isOk();
  for (const [file, operation] of MARKERS) {
    const mayBeRef = file.endsWith('_HEAD') && has('reftable');
    if (has(file) || (mayBeRef && (await succeeds('rev-parse', '--verify', '--quiet', file))))
      return operation;
  }
  // The message outlives a squash that was dropped, or that had nothing to add.
  if (has('SQUASH_MSG') && !(await succeeds('diff', '--cached', '--quiet'))) return 'squash';
  // A series of picks or reverts that has paused between two commits.
  const next = readGitFile(gitFolder, 'sequencer', 'todo');
  if (next === '') return null;
  return next.startsWith('revert') ? 'revert' : 'cherry-pick';
}

export function operationError(operation: GitOperation, { path }: Checkout): OperationError {
  const abort = operation === 'squash' ? 'git reset --merge' : `git ${operation} --abort`;
  return {
    code: 'git-operation-in-progress',
    operation,
    message: `A git ${operation} is under way in ${path}. Finish it, or drop it with "${abort}", and try again.`,
  };
}
