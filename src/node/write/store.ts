import { readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { err, fromThrowable, ok, okAsync, Result, ResultAsync, safeTry } from 'neverthrow';
import { DATA_LIMIT, exceeds, LOG_LIMIT, tooLarge } from '../../format/limits.js';
import type { HomeError } from '../../home/home.js';
import type { EventLog } from '../../log/rows.js';
import { LOG_FILE, SNAPSHOT_FILE } from '../../mission/layout.js';
import { inFile, type Problem } from '../../problem/problem.js';
import { announcesRecord, RECORD_FILE } from '../../retrospective/record.js';
import { referencedArtifacts } from '../../review/log-pointers.js';
import { shouldCommit, type CommitChoiceError } from '../../write/commit-policy.js';
import { versionOf } from '../../write/settings.js';
import { refreshSnapshot } from '../../write/snapshot.js';
import { isVersion4 } from '../../write/version-4.js';
import { operationError, operationIn, type OperationError } from '../git/operation.js';
import type { GitError } from '../git/run.js';
import { readMeta } from '../mission/copy.js';
import { readConfig, readMetadata } from '../project/settings.js';
import { commitFiles, type Commit, type CommitError, type Committed } from './commit.js';
import {
  applyChanges,
  makeFolder,
  writablePath,
  type FileChange,
  type FileWriteError,
  type RestoreError,
} from './file-changes.js';
import { rememberCommit } from './lost-rows.js';
import { ABORTED } from './queue.js';
import type { Session } from './session.js';
import { checkNotSkipped, trackingIn } from './tracking.js';
import { headIn, pathIn, privateFolder, type Workbench } from './workbench.js';

/** Why the files of a write could not be stored. */
export type StoreError =
  | FileWriteError
  | RestoreError
  | CommitError
  | CommitChoiceError
  | GitError
  | HomeError
  | OperationError;

/** What a write leaves in a mission's folder. */
export interface NewState {
  readonly subject: string;
  /** The whole log. */
  readonly log: { readonly text: string; readonly rows: EventLog };
  /** Created before the log changes, so that no row can name a file that is not there. */
  readonly newFiles: readonly NewFile[];
  /** A merge or the like is under way, so the files are left for its own commit. */
  readonly isMidway?: boolean;
}

/** `path` is within the mission's folder. */
export interface NewFile {
  readonly path: string;
  readonly text: string;
  /** It belongs beside the log alone, and the main checkout gets no copy. */
  readonly isLocal?: boolean;
}

/** Whether a write was committed, and what is left to know about it. */
export interface Stored {
  readonly committed: boolean;
  readonly diagnostics: readonly Problem<'index-not-updated'>[];
}

/** One checkout's share of a write. */
interface Share {
  readonly bench: Workbench;
  readonly directory: string;
  readonly changes: readonly FileChange[];
}

export function checkNoOperation({
  read,
  repository,
  checkout,
}: Workbench): ResultAsync<void, OperationError> {
  return ResultAsync.fromSafePromise(operationIn(read, repository, checkout)).andThen(
    (operation) => (operation ? err(operationError(operation, checkout)) : ok()),
  );
}

/** The `status.json` that goes with the live log, given the one that is there. */
export function snapshotFor(
  { open, survey }: Session,
  stored: string | null,
  log: EventLog,
): string {
  const { directory, place } = open.home.log;
  // Spec Kitty labels the snapshot from the `meta.json` beside it, which a coordination branch may lack.
  const label = readMeta(place.folder, basename(directory)).unwrapOr(open.meta).identity;
  return refreshSnapshot(stored, log, { label, specKittyVersion: versionOf(readMetadata(survey)) });
}

/**
 * Spec Kitty 3.2 looks for a coordinated mission's reviews in the main checkout alone, so that gets a
 * copy of the new files. It comes first, and the log last.
 */
function sharesOf(session: Session, { log, newFiles }: NewState): Result<Share[], FileWriteError> {
  const { open, survey, bench, benchAt } = session;
  const files = survey.site.newFiles();
  const { directory } = open.home.log;
  const change = (path: string, text: string, isNew: boolean) =>
    writablePath(files, path).map((real): FileChange => ({ path: real, text, isNew }));
  const copies = newFiles.filter(({ isLocal }) => !isLocal);
  const created = (folder: string, list: readonly NewFile[]) =>
    list.map(({ path, text }) => change(join(folder, path), text, true));
  const share = (owner: Workbench, folder: string, changes: Result<FileChange, FileWriteError>[]) =>
    files
      .locate(folder)
      .andThen(({ path }) =>
        Result.combine(changes).map((all) => ({ bench: owner, directory: path, changes: all })),
      );

  const [logFile, snapshotFile] = [join(directory, LOG_FILE), join(directory, SNAPSHOT_FILE)];
  if (exceeds(log.text, LOG_LIMIT)) return err(inFile(logFile, tooLarge(LOG_LIMIT)));
  const snapshot = files
    .bytes(snapshotFile, LOG_LIMIT)
    .andThen((stored) =>
      change(
        snapshotFile,
        snapshotFor(session, stored?.toString() ?? null, log.rows),
        stored === null,
      ),
    );
  const isCopied =
    copies.length > 0 &&
    open.directory !== directory &&
    !isVersion4(versionOf(readMetadata(survey)), log.rows);
  return Result.combine([
    ...(isCopied
      ? [share(benchAt(open.directory), open.directory, created(open.directory, copies))]
      : []),
    share(bench, directory, [
      ...created(directory, newFiles),
      change(logFile, log.text, !files.has(logFile)),
      snapshot,
    ]),
  ]);
}

function decideCommit({ open, survey, options }: Session, shares: readonly Share[]) {
  return survey.branches().andThen(({ worktrees, remoteDefaults }) =>
    shouldCommit({
      choice: options.commit,
      isCoordinated:
        open.home.source.kind === 'worktree' && open.meta.identity.coordination !== null,
      branches: shares.map(
        ({ bench }) => worktrees.find(({ path }) => path === bench.checkout.path)?.branch ?? null,
      ),
      remoteDefaults: remoteDefaults(),
      config: readConfig(survey),
    }),
  );
}

/**
 * Chooses what to commit, once the files are on disk. An ignored `status.json` is left out. A review or
 * retrospective record that an interrupted write left uncommitted is taken along.
 */
function planCommit(
  { bench, directory, changes }: Share,
  log: NewState['log'],
  message: string,
): ResultAsync<Commit, GitError | HomeError> {
  return safeTry<Commit, GitError | HomeError>(async function* () {
    const [tracking, head] = yield* ResultAsync.combine([
      trackingIn(bench, directory),
      headIn(bench),
    ]);
    const nameOf = (file: string) => pathIn(bench, join(directory, file));
    const isCommittable = (name: string) => tracking.has(name) && tracking.get(name) !== 'skipped';
    const files = changes.filter(
      ({ path }) => basename(path) !== SNAPSHOT_FILE || isCommittable(nameOf(SNAPSHOT_FILE)),
    );
    yield* checkNotSkipped(
      bench,
      tracking,
      files.map(({ path }) => pathIn(bench, path)),
    );
    const extras: string[] = [];
    const named = [
      ...referencedArtifacts(log.rows),
      ...(announcesRecord(log.text) ? [RECORD_FILE] : []),
    ];
    for (const name of named.map(nameOf).filter(isCommittable)) {
      const isInHead =
        head !== null && (yield* bench.read(`${head.id}:${name}`, DATA_LIMIT)) !== null;
      if (!isInHead || tracking.get(name) === 'untracked') extras.push(name);
    }
    return ok({ message, files, extras, tracking });
  });
}

/** Commits each share in turn. If one fails, those before it are taken back. */
function commitShares(
  [share, ...rest]: readonly Share[],
  log: NewState['log'],
  message: string,
): ResultAsync<Committed[], StoreError> {
  if (!share) return okAsync([]);
  return planCommit(share, log, message)
    .andThen((commit) => commitFiles(share.bench, commit))
    .andThen((committed) =>
      commitShares(rest, log, message)
        .map((later) => [committed, ...later])
        .orElse((error) =>
          committed
            .undo()
            .mapErr((cause): StoreError => ({
              code: 'restore-failed',
              message: `The write failed (${error.code}), and its commit in ${share.bench.checkout.path} could not be taken back: ${cause.message}`,
            }))
            .andThen(() => err(error)),
        ),
    );
}

/** Whether a writer was killed between changing the files here and finishing its commit. */
export function wasInterrupted(bench: Workbench): boolean {
  const names = fromThrowable(() => readdirSync(privateFolder(bench, 'scratch')))().unwrapOr([]);
  return names.some((name) => name.startsWith('old-'));
}

/** The commit lock is held, so anything in there is what a killed writer left. */
function clearScratch({ bench }: Share): Result<unknown, FileWriteError> {
  const folder = privateFolder(bench, 'scratch');
  fromThrowable(() => rmSync(folder, { recursive: true, force: true }))();
  return makeFolder(folder);
}

/** Puts a write on disk and commits it, or leaves everything as it was. */
export function store(session: Session, state: NewState): ResultAsync<Stored, StoreError> {
  const { open, bench } = session;
  return safeTry<Stored, StoreError>(async function* () {
    const shares = yield* sharesOf(session, state);
    const changes = shares.flatMap((share) => share.changes);
    for (const share of shares) if (share.bench !== bench) yield* checkNoOperation(share.bench);
    if (bench.signal?.aborted) return err(ABORTED);
    if (state.isMidway || !(yield* decideCommit(session, shares)))
      return applyChanges(changes, () => okAsync({ committed: false, diagnostics: [] }));

    const message = `chore(${open.meta.identity.slug}): ${state.subject}`.replace(/\p{Cc}/gu, ' ');
    for (const share of shares) yield* clearScratch(share);
    const commits = yield* applyChanges(
      changes,
      () => commitShares(shares, state.log, message),
      privateFolder(bench, 'scratch'),
    );
    await rememberCommit(bench, join(open.home.log.directory, LOG_FILE), commits.at(-1)?.id);
    return ok({ committed: true, diagnostics: commits.flatMap(({ diagnostics }) => diagnostics) });
  });
}
