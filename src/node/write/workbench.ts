import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { err, ok, okAsync, ResultAsync, type Result } from 'neverthrow';
import { relativePath } from '../files/relative-path.js';
import { readCommit } from '../git/commits.js';
import type { ReadObject } from '../git/objects.js';
import { headOf, type Checkout, type Repository } from '../git/repository.js';
import { git, type GitError } from '../git/run.js';

/** A checkout that a write changes. */
export interface Workbench {
  readonly repository: Repository;
  readonly checkout: Checkout;
  readonly read: ReadObject;
  readonly signal: AbortSignal | undefined;
}

/** What git says when another git process has the index or the branch. */
export const BUSY = /\.lock': File exists|cannot lock ref/;

const BUSY_WAIT_MS = 3000;

/** A path as git spells it within the checkout. */
export function pathIn({ checkout }: Workbench, path: string): string {
  return relativePath(checkout.path, path);
}

export function headIn({ read, repository, checkout }: Workbench) {
  return readCommit(read, headOf(repository, checkout));
}

/** Where a write keeps what git and its hooks must not see. */
export function privateFolder({ checkout }: Pick<Workbench, 'checkout'>, name: string): string {
  return join(checkout.gitFolder, 'worklanes', name);
}

export function withPaths(args: readonly string[], paths: readonly string[]): string[] {
  // A log may mix line ends, and git's check of that would refuse it for ever.
  return ['-c', 'core.safecrlf=false', ...args, '--', ...paths.map((path) => `:(literal)${path}`)];
}

/** Repeats `attempt` for a few seconds while another git process, such as an editor's, is in the way. */
async function whileBusy<T>(
  attempt: () => PromiseLike<Result<T, GitError>>,
): Promise<Result<T, GitError>> {
  const deadline = performance.now() + BUSY_WAIT_MS;
  for (;;) {
    const outcome = await attempt();
    if (outcome.isOk() || !BUSY.test(outcome.error.message) || performance.now() > deadline)
      return outcome;
    await sleep(25);
  }
}

/** Two commits that overlap cannot both succeed, so a write lets another one finish first. */
export function indexIsFree({ checkout, signal }: Workbench): ResultAsync<void, GitError> {
  const lock = join(checkout.gitFolder, 'index.lock');
  const busy: GitError = {
    code: 'git-failed',
    message: `git has locked its index ('${lock}': File exists).`,
  };
  return new ResultAsync(
    whileBusy(() => Promise.resolve(existsSync(lock) && !signal?.aborted ? err(busy) : ok())),
  );
}

/** Brings the user's index up to `HEAD` for these paths, and no others. */
export function updateIndex(
  { checkout }: Workbench,
  paths: readonly string[],
): ResultAsync<unknown, GitError> {
  if (paths.length === 0) return okAsync();
  const reset = () =>
    new ResultAsync(whileBusy(() => git(checkout.path, withPaths(['reset', '--quiet'], paths))));
  return reset().orElse(reset);
}
