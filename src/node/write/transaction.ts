import { join } from 'node:path';
import { err, fromThrowable, ok, Result, safeTry, type ResultAsync } from 'neverthrow';
import type { HomeError } from '../../home/home.js';
import { isMapping } from '../../input/json.js';
import { LOG_LIMIT, tooLarge } from '../../input/limits.js';
import { inFile, type Problem } from '../../input/problem.js';
import type { EventLog } from '../../log/rows.js';
import { renderStatus } from '../../log/status-json.js';
import type { MissionIdentity } from '../../mission/identity.js';
import { LOG_FILE, SNAPSHOT_FILE } from '../../mission/layout.js';
import { referencedArtifacts } from '../../review/log-pointers.js';
import { joinLogs, type WritePlan } from '../../write/plan.js';
import type { Stamps } from '../../write/requests.js';
import type { Files } from '../files/files.js';
import { withMission } from '../mission/address.js';
import { loadMission, type LoadedMission, type LoadError } from '../mission/read-mission.js';
import type { Survey } from '../mission/survey.js';
import { repositoryOf, type Site } from '../project/site.js';
import { shouldCommit, type CommitChoiceError } from './commit-policy.js';
import { commitFiles, type CommitError } from './commit.js';
import {
  applyChanges,
  makeFolder,
  writablePath,
  type FileChange,
  type FileWriteError,
} from './file-changes.js';
import { DEFAULT_LOCK_TIMEOUT_MS, withLocks, type LockError } from './lock.js';

/** How a write is carried out. */
export interface WriteOptions {
  /**
   * Writes commit by default. On a protected branch, with no branch, or where the project turns
   * `auto_commit` off, you must say. A coordinated mission always commits.
   */
  readonly commit?: boolean | undefined;
  /** How long to wait for the lock. 30 seconds by default. */
  readonly lockTimeoutMs?: number | undefined;
}

/** What a write did. */
export interface Written {
  /** The rows that it appended. None when there was nothing to do. */
  readonly rows: EventLog;
  readonly committed: boolean;
}

/** Why a write could not be carried out. The log's bytes are as they were. */
export type TransactionError =
  | LoadError
  | HomeError
  | LockError
  | FileWriteError
  | CommitError
  | CommitChoiceError
  | Problem<'not-a-git-repository'>;

/** A plan, with the files that go along with its rows. Their paths are within the mission's folder. */
export interface Change extends WritePlan {
  readonly subject: string;
  /** Created before the rows are appended, so that no row can name a file that is not there. */
  readonly newFiles?: readonly { readonly path: string; readonly text: string }[];
}

function lockPaths(site: Site, names: readonly string[]): Result<string[], TransactionError> {
  return repositoryOf(site)
    .andThen(({ gitDirectory }) => site.newFiles().locate(join(gitDirectory, 'spec-kitty-locks')))
    .andThrough(({ path }) => makeFolder(path))
    .map(({ path }) => [...new Set(names)].sort().map((name) => join(path, name)));
}

/** The CLI names its lock after the slug in some commands, and after the folder in others. */
function statusLocks({ slug, folder, coordination }: MissionIdentity): string[] {
  return [slug, folder, coordination?.folder ?? slug].map((name) => `${name}.status.lock`);
}

function snapshotVersion(bytes: Buffer | null): 1 | 2 {
  const snapshot = fromThrowable((): unknown =>
    JSON.parse(bytes?.toString().trim() ?? '{}'),
  )().unwrapOr(null);
  return isMapping(snapshot) && snapshot.schema_version === 2 ? 2 : 1;
}

/** New files, in the main checkout and beside the log; then the log; then its snapshot. */
function fileChanges(
  { directory, log, mission }: LoadedMission,
  files: Files,
  target: string,
  change: Change,
): Result<FileChange[], TransactionError> {
  const previous = Buffer.from(log?.text ?? '');
  const lineEnd = previous.length === 0 || previous.at(-1) === 0x0a ? '' : '\n';
  const content = Buffer.concat([previous, Buffer.from(lineEnd + change.text)]);
  if (content.length > LOG_LIMIT.bytes)
    return err(inFile(join(target, LOG_FILE), tooLarge(LOG_LIMIT)));
  const at = (path: string, bytes: Buffer, before: Buffer | null) =>
    writablePath(files, path).map((real): FileChange => ({
      path: real,
      content: bytes,
      previous: before,
    }));
  const created = [...new Set([directory, target])].flatMap((folder) =>
    (change.newFiles ?? []).map(({ path, text }) =>
      at(join(folder, path), Buffer.from(text), null),
    ),
  );
  const snapshotFile = join(target, SNAPSHOT_FILE);
  const snapshot = files.bytes(snapshotFile, LOG_LIMIT).andThen((before) => {
    const text = renderStatus(joinLogs(mission.log, change.rows), mission, snapshotVersion(before));
    return at(snapshotFile, Buffer.from(text), before);
  });
  return Result.combine([
    ...created,
    at(join(target, LOG_FILE), content, log && previous),
    snapshot,
  ]);
}

/** Resolves to whether it committed. */
function carryOut(
  loaded: LoadedMission,
  change: Change,
  options: WriteOptions,
): ResultAsync<boolean, TransactionError> {
  return safeTry<boolean, TransactionError>(async function* () {
    const files = loaded.site.newFiles();
    const target = loaded.home.log.directory;
    const { path: cwd } = yield* files.locate(target);
    const changes = yield* fileChanges(loaded, files, target, change);
    if (!(yield* shouldCommit(loaded, cwd, options.commit)))
      return applyChanges(changes).map(() => false);
    const within = (paths: readonly string[]) => paths.map((path) => join(cwd, path));
    const commit = {
      cwd,
      message: `chore(${loaded.mission.slug}): ${change.subject}`.replace(/\p{Cc}/gu, ' '),
      required: within([LOG_FILE, ...(change.newFiles ?? []).map(({ path }) => path)]),
      optional: within([SNAPSHOT_FILE]),
      adopted: within([loaded.mission.log, change.rows].flatMap(referencedArtifacts)),
      isIntact: () =>
        changes.every(({ path, content }) =>
          files.bytes(path, LOG_LIMIT).unwrapOr(null)?.equals(content),
        ),
    };
    // Missions have locks of their own, but share git's index.
    const commitLock = yield* lockPaths(loaded.site, ['worklanes.commit.lock']);
    const timeoutMs = options.lockTimeoutMs ?? DEFAULT_LOCK_TIMEOUT_MS;
    return withLocks(commitLock, timeoutMs, () =>
      applyChanges(changes, () => commitFiles(commit)),
    ).map(() => true);
  });
}

/** The one way in which a mission changes: lock, read, plan, write, commit, all under the CLI's lock. */
export function transact<Planned extends Change, E>(
  directory: string,
  options: WriteOptions | undefined,
  plan: (
    loaded: LoadedMission,
    stamps: Stamps,
    survey: Survey,
  ) => Result<Planned, E> | ResultAsync<Planned, E>,
): ResultAsync<{ change: Planned; written: Written }, E | TransactionError> {
  type Outcome = { change: Planned; written: Written };
  return safeTry<Outcome, E | TransactionError>(async function* () {
    const { monotonicFactory } = await import('ulid');
    const locks = yield* withMission(directory, ({ site, meta }) =>
      lockPaths(site, statusLocks(meta.identity)),
    );
    return withLocks(locks, options?.lockTimeoutMs ?? DEFAULT_LOCK_TIMEOUT_MS, () =>
      // Opened anew: a worktree may have come or gone during the wait.
      withMission(directory, (open, survey) =>
        safeTry<Outcome, E | TransactionError>(async function* () {
          if (open.home.access === 'read-only') return err(open.home.refusal);
          const loaded = yield* loadMission(open);
          const change = yield* await plan(
            loaded,
            { now: new Date(), nextId: monotonicFactory() },
            survey,
          );
          const committed = change.text !== '' && (yield* carryOut(loaded, change, options ?? {}));
          return ok({ change, written: { rows: change.rows, committed } });
        }),
      ),
    );
  });
}
