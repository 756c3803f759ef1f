import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { err, ok, ResultAsync, safeTry, type Result } from 'neverthrow';
import type { HomeError } from '../../home/home.js';
import type { RowsRestored } from '../../log/cut.js';
import { handlesOf } from '../../mission/handle.js';
import type { Problem } from '../../problem/problem.js';
import { checkSchema } from '../../view/project.js';
import { shouldCommit, type CommitChoiceError } from '../../write/commit-policy.js';
import { commitSubject } from '../../write/subject.js';
import { checkoutAround, type GitDirectory } from '../git/directory.js';
import { operationError, type OperationError } from '../git/operation.js';
import type { GitError } from '../git/run.js';
import { isUndisturbed, readStatus, statusFrom, type Status } from '../git/status.js';
import { homeAt, type MissionPath } from '../locate/address.js';
import type { Copy } from '../locate/copy.js';
import { nameAt } from '../locate/handle.js';
import type { MissionHome, OpenError } from '../locate/home.js';
import type { LoadError } from '../read/mission.js';
import { afresh, gitOf, type Repository } from '../repository/repository.js';
import { readSettings } from '../repository/settings.js';
import type { CommitDiagnostic, CommitError } from '../store/commit.js';
import { withLocks, type LockError, type WaitOptions } from '../store/lock.js';
import { ABORTED, inTurn } from '../store/queue.js';
import { makeFolder, type FileWriteError } from '../store/replace.js';
import { withUndo, type RestoreError } from '../store/undo.js';
import { isAboutToCommit } from './beside-the-cli.js';
import { applyEdit, type Edit, type Transaction } from './edit.js';

/** How a write is carried out. */
export interface WriteOptions extends WaitOptions {
  /**
   * Writes commit by default. On a protected branch, with no branch, or where the project turns
   * `auto_commit` off, you must pass `true` or `false`. A coordinated mission always commits.
   */
  readonly commit?: boolean | undefined;
  /** `false` commits without any of git's hooks, and so without the checks that they make. */
  readonly hooks?: boolean | undefined;
}

/** Whether a write was committed, and what is left to know about it. */
export interface Stored {
  readonly committed: boolean;
  readonly diagnostics: readonly (CommitDiagnostic | RowsRestored)[];
}

/** Why a mission cannot be written to at all. */
export type SessionError =
  | OpenError
  | LockError
  | FileWriteError
  | HomeError
  | Problem<'not-a-git-repository' | 'schema-too-new'>;

/** Why the files of a write could not be stored. */
export type StoreError =
  | FileWriteError
  | RestoreError
  | CommitError
  | CommitChoiceError
  | GitError
  | HomeError
  | OperationError;

/** Why a write could not be carried out. The files are as they were, unless the code is `restore-failed`. */
export type TransactionError = LoadError | SessionError | StoreError;

interface Plan {
  readonly edits: readonly Edit[];
  /** Runs once the edits stand, still under the lock. */
  readonly afterwards?: () => Promise<void>;
}

/** Missions have locks of their own, but share a branch. */
const COMMIT_LOCK = 'worklanes.commit.lock';
const PATIENCE_MS = 20_000;
const POLL_MS = 100;

/** The CLI names its lock after the handle that it was given, so this takes every name. */
function lockPaths(repository: Repository, path: MissionPath, { commit }: WriteOptions) {
  return safeTry(async function* () {
    const names = handlesOf(yield* nameAt(repository, path)).map((name) => `${name}.status.lock`);
    const git = yield* gitOf(repository);
    const { path: folder } = yield* repository.files.locate(join(git.path, 'spec-kitty-locks'));
    yield* makeFolder(folder);
    if (commit !== false) names.push(COMMIT_LOCK);
    return ok(names.map((name) => join(folder, name)));
  });
}

function begin(repository: Repository, git: GitDirectory, home: MissionHome, needsGit: boolean) {
  const known = new Map<Copy, ResultAsync<Status, OpenError>>();
  const read = ({ directory }: Copy) =>
    repository.files.locate(directory).asyncAndThen(({ path }) => {
      const checkout = checkoutAround(path) ?? git.checkout;
      // Without a commit to make, a write can do without git.
      return readStatus(checkout, path).orElse((error) =>
        !needsGit && error.code === 'git-not-found'
          ? ResultAsync.fromSafePromise(statusFrom(checkout, path, []))
          : err(error),
      );
    });
  const statusOf = (copy: Copy) => {
    const status = known.get(copy) ?? read(copy);
    known.set(copy, status);
    return status;
  };
  return { repository, home, statusOf };
}

export function checkNoOperation({ operation, checkout }: Status): Result<void, OperationError> {
  return operation ? err(operationError(operation, checkout)) : ok();
}

/** Carries out the edits in order. If one fails, it and those before it are taken back. */
function store(
  transaction: Transaction,
  edits: readonly Edit[],
  options: WriteOptions,
): ResultAsync<Stored, StoreError> {
  const { repository, home } = transaction;
  const { signal, hooks } = options;
  const { slug, coordination } = home.meta.identity;
  const isCoordinated = home.source.kind === 'worktree' && coordination !== null;
  const due = edits.filter(({ action }) => action !== null);
  return withUndo((undo) =>
    safeTry(async function* () {
      const committed =
        due.length > 0 &&
        (yield* shouldCommit({
          choice: options.commit,
          isCoordinated: isCoordinated && due.some(({ copy }) => copy === home.live),
          checkouts: due.map(({ status: { checkout, branch } }) => ({
            path: checkout.path,
            branch,
          })),
          remoteDefaults: (yield* repository.branches()).remoteDefaults(),
          config: readSettings(repository, 'config.yaml'),
        }));
      const diagnostics: CommitDiagnostic[] = [];
      for (const edit of edits) {
        if (signal?.aborted) return err(ABORTED);
        const { action, status } = edit;
        const commit =
          committed && action !== null
            ? { subject: commitSubject(slug, action), hooks: hooks !== false, signal }
            : null;
        // The hooks of an earlier edit may have taken a while.
        if (commit && edit !== edits[0] && !(await isUndisturbed(status))) {
          const message = `Nothing was written, because ${status.checkout.path} changed meanwhile. Try again.`;
          return err({ code: 'commit-failed', message } as const);
        }
        diagnostics.push(...(yield* applyEdit(transaction, edit, commit, undo)));
      }
      return ok({ committed, diagnostics });
    }),
  );
}

/**
 * The one way in which a mission changes. In this process's turn and under the CLI's lock, it finds
 * the mission's home, asks `plan` for the edits, and stores them.
 */
export function transact<Planned extends Plan, E>(
  repository: Repository,
  path: MissionPath,
  options: WriteOptions,
  plan: (transaction: Transaction) => PromiseLike<Result<Planned, E>>,
): ResultAsync<{ planned: Planned; stored: Stored }, E | TransactionError> {
  let patientUntil: number | undefined;
  const attempt = () =>
    safeTry(async function* () {
      // A worktree may have come or gone during the wait.
      const current = afresh(repository);
      const home = yield* homeAt(current, path);
      yield* checkSchema(home.project);
      const git = yield* gitOf(current);
      const transaction = begin(current, git, home, options.commit !== false);
      patientUntil ??= performance.now() + Math.min(PATIENCE_MS, options.lockTimeoutMs ?? Infinity);
      if (!home.refusal && options.commit !== false && performance.now() < patientUntil) {
        const status = yield* transaction.statusOf(home.live);
        const text = home.live.log.unwrapOr(null)?.text ?? '';
        if (await isAboutToCommit(git, status, text)) return ok(null);
      }
      const planned = yield* await plan(transaction);
      const stored = yield* store(transaction, planned.edits, options);
      await planned.afterwards?.();
      return ok({ planned, stored });
    });
  return inTurn(repository.git?.path ?? repository.root, options.signal, () =>
    safeTry(async function* () {
      const locks = yield* lockPaths(repository, path, options);
      for (;;) {
        const outcome = yield* await withLocks(locks, options, attempt);
        if (outcome) return ok(outcome);
        await sleep(POLL_MS);
      }
    }),
  );
}
