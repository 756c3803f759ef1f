import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DATA_LIMIT } from '../../format/limits.js';
import type { Problem } from '../../problem/problem.js';
import type { ReadObject } from './objects.js';
import { headOf, readGitFile, type Checkout, type Repository } from './repository.js';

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
  ['SQUASH_MSG', 'squash'],
];

export async function operationIn(
  read: ReadObject,
  repository: Repository,
  checkout: Checkout,
): Promise<GitOperation | undefined> {
  const isReftable = existsSync(join(repository.gitDirectory, 'reftable'));
  for (const [file, operation] of MARKERS) {
    if (existsSync(join(checkout.gitFolder, file))) return operation;
    const ref = headOf(repository, checkout).replace(/HEAD$/, file);
    if (isReftable && file.endsWith('_HEAD') && (await read(ref, DATA_LIMIT).unwrapOr(null)))
      return operation;
  }
  // A series of picks or reverts that has paused between two commits.
  const next = readGitFile(checkout.gitFolder, 'sequencer', 'todo');
  if (next === '') return undefined;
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
