import { relative, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { err, ok, safeTry, type Result, type ResultAsync } from 'neverthrow';
import type { Problem } from '../../input/problem.js';
import { git, query, type GitError } from '../git/run.js';

/** Git refused the commit, and the files were put back. */
export type CommitError = Problem<'commit-failed' | 'git-not-found'>;

/** What one write commits. Paths are absolute, and within `cwd`. */
export interface Commit {
  readonly cwd: string;
  readonly message: string;
  /** The commit fails if git ignores one of these. */
  readonly required: readonly string[];
  /** Left out if git ignores them. */
  readonly optional: readonly string[];
  /** Taken along if no commit has them yet: what an earlier, interrupted write left behind. */
  readonly adopted: readonly string[];
  /** Whether the files still hold what was written. A hook may have stashed it. */
  readonly isIntact: () => boolean;
}

const BUSY = /index\.lock|cannot lock ref/;
const BUSY_WAIT_MS = 3000;

/** Another git process, such as an editor's, may hold the index for a moment. */
async function onPaths(
  cwd: string,
  args: readonly string[],
  paths: readonly string[],
): Promise<Result<unknown, GitError>> {
  const deadline = performance.now() + BUSY_WAIT_MS;
  for (;;) {
    const outcome = await git(cwd, [...args, '--', ...paths.map((path) => `:(literal)${path}`)]);
    if (outcome.isOk() || !BUSY.test(outcome.error.message) || performance.now() > deadline)
      return outcome;
    await sleep(50);
  }
}

const entries = (cwd: string, args: readonly string[]) =>
  query(cwd, args).map(({ stdout }) => stdout.toString().split('\0'));

function explain({ code, message }: GitError): CommitError {
  const remedy = BUSY.test(message)
    ? 'If no git process is running, delete the .lock file that git names.'
    : 'Fix that and try again.';
  return code === 'git-not-found'
    ? { code, message }
    : { code: 'commit-failed', message: `Nothing was written, because ${message}\n${remedy}` };
}

/** Commits only the given files, with hooks. The user's other changes, staged or not, stay as they are. */
export function commitFiles({
  cwd,
  message,
  isIntact,
  ...files
}: Commit): ResultAsync<unknown, CommitError> {
  const local = (paths: readonly string[]) =>
    paths.map((path) => relative(cwd, path).replaceAll(sep, '/'));
  return safeTry<unknown, GitError>(async function* () {
    const listing = yield* entries(cwd, [
      'ls-files',
      '-z',
      '-t',
      '--cached',
      '--others',
      '--exclude-standard',
    ]);
    const isTracked = new Map(listing.map((entry) => [entry.slice(2), !entry.startsWith('?')]));
    const adoptable = local(files.adopted).filter((path) => isTracked.has(path));
    // This fails only when there is no commit yet.
    const inHead = new Set(
      adoptable.length > 0
        ? await entries(cwd, ['ls-tree', '-z', '-r', '--name-only', 'HEAD']).unwrapOr([])
        : [],
    );
    const paths = [
      ...new Set([
        ...local(files.required),
        ...local(files.optional).filter((path) => isTracked.has(path)),
        ...adoptable.filter((path) => !inHead.has(path)),
      ]),
    ];
    const untracked = paths.filter((path) => !isTracked.get(path));
    const added =
      untracked.length > 0 ? await onPaths(cwd, ['add', '--intent-to-add'], untracked) : ok();
    const committed = added.isOk()
      ? await onPaths(cwd, ['commit', '--only', '--quiet', `--message=${message}`], paths)
      : added;
    if (committed.isOk()) return ok();
    // The git process of a writer that was killed may have committed these same bytes meanwhile.
    const differs = await onPaths(cwd, ['diff', '--quiet', 'HEAD'], paths);
    if (added.isOk() && differs.isOk() && isIntact()) return ok();
    if (untracked.length > 0)
      await onPaths(cwd, ['rm', '--cached', '--force', '--quiet', '--ignore-unmatch'], untracked);
    return err(committed.error);
  }).mapErr(explain);
}
