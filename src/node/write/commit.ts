import { existsSync } from 'node:fs';
import { copyFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { err, ok, okAsync, ResultAsync, safeTry, type Result } from 'neverthrow';
import { DATA_LIMIT } from '../../format/limits.js';
import type { Problem } from '../../problem/problem.js';
import { withoutCRLF } from '../../text/lines.js';
import { holdsMeaning } from '../../write/meaning.js';
import { changedPaths, textInCommit, type CommitInfo } from '../git/commits.js';
import { git, linesOf, query, type GitError } from '../git/run.js';
import { discard, replaceFile } from './atomic.js';
import { writeFailed, type FileChange, type RestoreError } from './file-changes.js';
import { ABORTED, type AbortError } from './queue.js';
import type { Tracking } from './tracking.js';
import {
  BUSY,
  headIn,
  indexIsFree,
  pathIn,
  privateFolder,
  updateIndex,
  withPaths,
  type Workbench,
} from './workbench.js';

/** Git or a hook refused the commit, and the files were put back. */
export type CommitError = Problem<'commit-failed' | 'git-not-found'> | AbortError;

/** What one write commits in one checkout. */
export interface Commit {
  readonly message: string;
  /** The files are on disk already. The commit counts only if it says what these do. */
  readonly files: readonly Pick<FileChange, 'path' | 'text'>[];
  /** Further paths to take along, from the top of the checkout. */
  readonly extras: readonly string[];
  readonly tracking: Tracking;
}

/** A commit that stands. */
export interface Committed {
  /** Undefined when git could not say. */
  readonly id: string | undefined;
  /** Set when the commit is there, but the user's index still shows the files as they were. */
  readonly diagnostics: readonly Problem<'index-not-updated'>[];
  /** Takes the commit off its branch again, unless something has been built on it. */
  readonly undo: () => ResultAsync<unknown, GitError>;
}

/** Runs of the hooks: a formatter fails once after mending a file, and a rival commit can win a race. */
const MAX_ATTEMPTS = 6;

/** What git says when a file is cut short before or while it reads it. */
const CUT = /SIGBUS|short read|unable to index|nothing (?:added )?to commit|no changes added/;

/** Commits in one checkout share a file for their message, which a rival can empty. */
const MESSAGE_LOST = /empty commit message/;

const textOnDisk = (path: string) => readFile(path, 'utf8').catch(() => null);

function explain(error: GitError | Problem<'write-failed'>): CommitError {
  const { code, message } = error;
  if (code === 'git-not-found') return { code, message };
  const remedy = BUSY.test(message)
    ? 'If no git process is running, delete the .lock file that git names.'
    : 'Fix that and try again.';
  return { code: 'commit-failed', message: `Nothing was written, because ${message}\n${remedy}` };
}

/**
 * `--only` commits the named paths on top of whatever `HEAD` is by then. It locks its index while
 * the hooks run, so it gets a copy, and the user's own stays free.
 */
function runCommit(bench: Workbench, commit: Commit, paths: readonly string[]) {
  const { checkout, signal } = bench;
  const [own, copy] = [
    join(checkout.gitFolder, 'index'),
    join(privateFolder(bench, 'scratch'), `index-${process.pid}`),
  ];
  const options = { env: { GIT_INDEX_FILE: copy }, hooks: { signal } };
  const untracked = paths.filter((path) => commit.tracking.get(path) !== 'tracked');
  // An earlier attempt that crashed leaves its lock on the copy.
  const copied = discard(`${copy}.lock`).then(() =>
    existsSync(own) ? copyFile(own, copy) : discard(copy),
  );
  return ResultAsync.fromPromise(copied, (error) => writeFailed(copy, error))
    .andThen(() =>
      untracked.length === 0
        ? okAsync(null)
        : git(checkout.path, withPaths(['add', '--intent-to-add'], untracked), options).map(
            () => null,
          ),
    )
    .andThen(() =>
      git(
        checkout.path,
        withPaths(['commit', '--only', '--quiet', `--message=${commit.message}`], paths),
        options,
      ),
    );
}

/** Whether a commit says what a file should. If a hook reformatted only one of the two, the file follows. */
async function landed(
  bench: Workbench,
  head: string | undefined,
  { path, text }: Commit['files'][number],
): Promise<Result<boolean, GitError>> {
  const name = pathIn(bench, path);
  const [stored, onDisk] = await Promise.all([
    textInCommit(bench.read, head, name),
    textOnDisk(path),
  ]);
  if (stored.isErr() || stored.value === null) return stored.map(() => false);
  if (holdsMeaning(path, stored.value, text)) {
    const differs = onDisk !== null && withoutCRLF(onDisk) !== withoutCRLF(stored.value);
    if (differs && holdsMeaning(path, stored.value, onDisk))
      await replaceFile(path, stored.value).catch(() => undefined);
    return ok(true);
  }
  if (!holdsMeaning(path, onDisk, text)) return ok(false);
  // A filter, such as one that encrypts, stores other bytes than the file has.
  return ResultAsync.combine([
    query(bench.checkout.path, ['hash-object', '--', name]),
    bench.read(`${head ?? ''}:${name}`, DATA_LIMIT),
  ]).map(([hashed, blob]) => linesOf(hashed)[0] === blob?.id);
}

function takeBack(bench: Workbench, { id, parents: [parent] }: CommitInfo) {
  const args = parent === undefined ? ['-d', 'HEAD', id] : ['HEAD', parent, id];
  return git(bench.checkout.path, ['update-ref', '-m', 'worklanes: undo a commit', ...args]);
}

async function conclude(
  bench: Workbench,
  paths: readonly string[],
  head: CommitInfo | null,
  isOurs: boolean,
): Promise<Committed> {
  const parent = head?.parents[0];
  // A hook may have staged more than was asked for.
  const others =
    head && isOurs
      ? await changedPaths(bench.read, [
          parent && `${parent}^{tree}`,
          `${head.id}^{tree}`,
        ]).unwrapOr([])
      : [];
  const changed = [...new Set([...paths, ...others])];
  const stale = ({ message }: GitError) => ({
    code: 'index-not-updated' as const,
    message: `The write is committed, but git's index does not show it yet, because ${message}\nThe next write mends that.`,
  });
  return {
    id: head?.id,
    diagnostics: await updateIndex(bench, changed).match(
      () => [],
      (error) => [stale(error)],
    ),
    undo: () =>
      head && isOurs ? takeBack(bench, head).andThen(() => updateIndex(bench, changed)) : okAsync(),
  };
}

/** Commits only the given files, with hooks. The user's other changes, staged or not, stay as they are. */
export function commitFiles(
  bench: Workbench,
  commit: Commit,
): ResultAsync<Committed, CommitError | RestoreError> {
  const { files, extras } = commit;
  const paths = [...new Set([...files.map(({ path }) => pathIn(bench, path)), ...extras])];
  const snapshot = () => Promise.all(files.map(({ path }) => textOnDisk(path)));

  return safeTry<Committed, CommitError | RestoreError>(async function* () {
    let texts: (string | null)[] = files.map(({ text }) => text);
    for (let attempt = 1; ; attempt++) {
      yield* indexIsFree(bench).mapErr(explain);
      const before = yield* headIn(bench).mapErr(explain);
      const outcome = await runCommit(bench, commit, paths);

      // Git's exit status is not proof either way: it may be killed late, and a hook may drop a file.
      const checked = await headIn(bench).andThen((head) =>
        ResultAsync.combine(
          files.map((file) => new ResultAsync(landed(bench, head?.id, file))),
        ).map((all) => ({ head, stands: all.every(Boolean) })),
      );
      const { head, stands } = checked.unwrapOr({ head: null, stands: outcome.isOk() });
      const isOurs = outcome.isOk() && head !== null && head.parents[0] === before?.id;
      if (stands) return ok(await conclude(bench, paths, head, isOurs));
      if (isOurs) {
        yield* takeBack(bench, head).mapErr(({ message }): RestoreError => ({
          code: 'restore-failed',
          message: `A hook changed what the commit ${head.id} says, and it could not be taken back: ${message}`,
        }));
      }
      if (bench.signal?.aborted) return err(ABORTED);

      const said = outcome.isErr() ? outcome.error.message : '';
      const earlier = texts;
      texts = await snapshot();
      const broken = files.filter(
        ({ path, text }, index) => !holdsMeaning(path, texts[index] ?? null, text),
      );
      const lostRace =
        BUSY.test(said) ||
        MESSAGE_LOST.test(said) ||
        (broken.length > 0 && (outcome.isOk() || CUT.test(said)));
      const wasReformatted = broken.length === 0 && !isDeepStrictEqual(texts, earlier);
      if (attempt === MAX_ATTEMPTS || !(lostRace || wasReformatted)) {
        const changed = {
          code: 'git-failed',
          message: 'a commit hook changes what the files say.',
        } as const;
        return err(explain(outcome.isErr() ? outcome.error : changed));
      }
      // Spec Kitty cuts the log back when its own commit fails, and takes no lock for that.
      for (const { path, text } of broken)
        yield* ResultAsync.fromPromise(replaceFile(path, text), (error) =>
          explain(writeFailed(path, error)),
        );
    }
  });
}
