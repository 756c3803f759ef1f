import { okAsync, ResultAsync } from 'neverthrow';
import type { EventLog } from '../../log/rows.js';
import type { Problem } from '../../problem/problem.js';
import { pointersIn } from '../../review/log-pointers.js';
import type { ReviewPointer } from '../../review/pointer.js';
import { planWrite } from '../../write/plan.js';
import type { Refusal } from '../../write/refusal.js';
import type {
  AnnotateRequest,
  ApproveRequest,
  MarkMergedRequest,
  MoveRequest,
  ReleaseRequest,
  SeedRequest,
  StartImplementationRequest,
  StartReviewRequest,
  SubmitRequest,
  WriteKind,
  WriteRequest,
} from '../../write/requests.js';
import { withProjectOf } from '../locate/address.js';
import { resolvePointer } from '../read/references.js';
import { append, type Written } from './append.js';
import type { Transaction } from './edit.js';
import type { TransactionError, WriteOptions } from './transaction.js';

/** Why a write of this kind failed. The files are as they were, unless the code is `restore-failed`. */
export type WriteError<Kind extends WriteKind = WriteKind> =
  | Refusal<Kind>
  | TransactionError
  | (Kind extends 'move' | 'approve' ? Problem<'pointer-unresolved'> : never);

function checkPointers({ repository, home }: Transaction, rows: EventLog) {
  const check = (pointer: ReviewPointer) =>
    resolvePointer(repository, pointer, home).mapErr((cause): Problem<'pointer-unresolved'> => ({
      code: 'pointer-unresolved',
      message: `${pointer} leads to no valid review. ${cause.message}`,
    }));
  return ResultAsync.combine(pointersIn(rows).map(check));
}

function write<Kind extends WriteKind, E = never>(
  directory: string,
  request: WriteRequest<Kind> & WriteOptions,
  check: (transaction: Transaction, rows: EventLog) => ResultAsync<unknown, E> = () => okAsync(),
): ResultAsync<Written, Refusal<Kind> | TransactionError | E> {
  return withProjectOf(directory, (repository, path) =>
    append(repository, path, request, (mission, facts, transaction) =>
      planWrite<Kind>(mission, request, facts).asyncAndThrough<E>(({ rows }) =>
        check(transaction, rows),
      ),
    ),
  ).map(({ written }) => written);
}

/**
 * Moves a work package from its current lane, under the lock that the Spec Kitty CLI uses. A claim
 * is refused until the dependencies are merge-ready.
 *
 * @example
 * ```ts
 * import { Lane } from 'worklanes';
 * import { moveWorkPackage } from 'worklanes/node';
 *
 * const moved = await moveWorkPackage('kitty-specs/001-garden-shed', {
 *   wpId: 'WP05',
 *   to: Lane.Claimed,
 *   actor: 'claude',
 * });
 * if (moved.isOk()) console.log(moved.value.committed); // true
 * ```
 */
export function moveWorkPackage(
  directory: string,
  request: MoveRequest & WriteOptions,
): ResultAsync<Written, WriteError<'move'>> {
  return write(directory, { ...request, kind: 'move' }, checkPointers);
}

/** Gives `planned` to every work package file that has no lane yet, in one write. */
export function seedMission(
  directory: string,
  request: SeedRequest & WriteOptions,
): ResultAsync<Written, WriteError<'seed'>> {
  return write(directory, { ...request, kind: 'seed' });
}

/**
 * Claims a work package and starts it, in one write. Of several callers, exactly one wins.
 *
 * @example
 * ```ts
 * import { startImplementation } from 'worklanes/node';
 *
 * const directory = 'kitty-specs/001-garden-shed';
 * await startImplementation(directory, { wpId: 'WP05', actor: 'claude' });
 * const late = await startImplementation(directory, { wpId: 'WP05', actor: 'codex' });
 * if (late.isErr()) console.log(late.error.code); // claim-conflict
 * ```
 */
export function startImplementation(
  directory: string,
  request: StartImplementationRequest & WriteOptions,
): ResultAsync<Written, WriteError<'start-implementation'>> {
  return write(directory, { ...request, kind: 'start-implementation' });
}

/**
 * Hands work in for review, and ticks `subtasks` in the same write. Calling it asserts that the work
 * has been implemented.
 *
 * @example
 * ```ts
 * import { startImplementation, submitForReview } from 'worklanes/node';
 *
 * const directory = 'kitty-specs/001-garden-shed';
 * await startImplementation(directory, { wpId: 'WP05', actor: 'claude' });
 * const other = await submitForReview(directory, { wpId: 'WP05', actor: 'codex' });
 * if (other.isErr()) console.log(other.error.code); // claim-conflict
 * ```
 */
export function submitForReview(
  directory: string,
  request: SubmitRequest & WriteOptions,
): ResultAsync<Written, WriteError<'submit'>> {
  return write(directory, { ...request, kind: 'submit' });
}

/** Claims the review of a work package. Of several callers, exactly one wins. */
export function startReview(
  directory: string,
  request: StartReviewRequest & WriteOptions,
): ResultAsync<Written, WriteError<'start-review'>> {
  return write(directory, { ...request, kind: 'start-review' });
}

/** Approves the reviewer's own review, or claims a waiting one and approves it in one write. */
export function approveReview(
  directory: string,
  request: ApproveRequest & WriteOptions,
): ResultAsync<Written, WriteError<'approve'>> {
  return write(directory, { ...request, kind: 'approve' }, checkPointers);
}

/**
 * Frees a work package whose holder is gone: an implementer's goes to `planned`, and a reviewer's to
 * `for_review`. If `claim` is no longer the current one, nothing is written.
 */
export function releaseClaim(
  directory: string,
  request: ReleaseRequest & WriteOptions,
): ResultAsync<Written, WriteError<'release'>> {
  return write(directory, { ...request, kind: 'release' });
}

/** Records subtasks, a note, an agent binding or an override. */
export function annotateWorkPackage(
  directory: string,
  request: AnnotateRequest & WriteOptions,
): ResultAsync<Written, WriteError<'annotate'>> {
  return write(directory, { ...request, kind: 'annotate' });
}

/** Marks merged work as done, in one write. Merging the code is your job. */
export function markMerged(
  directory: string,
  request?: MarkMergedRequest & WriteOptions,
): ResultAsync<Written, WriteError<'mark-merged'>> {
  return write(directory, { ...request, kind: 'mark-merged' });
}
