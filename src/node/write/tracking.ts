import { err, ok, type Result, type ResultAsync } from 'neverthrow';
import type { HomeError } from '../../home/home.js';
import { trackAgain } from '../../home/remedy.js';
import { query, type GitError } from '../git/run.js';
import { pathIn, withPaths, type Workbench } from './workbench.js';

/** How git's index knows a file. An ignored file that is not tracked has no entry. */
export type Tracking = ReadonlyMap<string, 'tracked' | 'untracked' | 'skipped'>;

/** The files in a folder of the checkout, by their paths from its top. */
export function trackingIn(bench: Workbench, folder: string): ResultAsync<Tracking, GitError> {
  const args = withPaths(
    ['ls-files', '-z', '-t', '--cached', '--others', '--exclude-standard'],
    [pathIn(bench, folder) || '.'],
  );
  const kindOf = (tag: string | undefined) =>
    tag === '?' ? 'untracked' : tag === 'S' ? 'skipped' : 'tracked';
  return query(bench.checkout.path, args).map(
    ({ stdout }) =>
      new Map(
        stdout
          .toString()
          .split('\0')
          .map((entry) => [entry.slice(2), kindOf(entry[0])]),
      ),
  );
}

/** A commit would silently leave out a file that is marked skip-worktree. */
export function checkNotSkipped(
  { checkout }: Workbench,
  tracking: Tracking,
  paths: readonly string[],
): Result<void, HomeError> {
  const skipped = paths.find((path) => tracking.get(path) === 'skipped');
  if (skipped === undefined) return ok();
  const remedy = trackAgain(checkout.path, skipped);
  const message = `${skipped} is marked skip-worktree, so git would leave it out of the commit. Run: ${remedy}`;
  return err({ code: 'log-not-checked-out', remedy, message });
}
