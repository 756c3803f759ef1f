import { ok, Result } from 'neverthrow';
import { Lane, type Move } from '../lane/lane.js';
import { wpStateFor } from '../lane/state.js';
import { isAtWork } from '../log/rule-set.js';
import type { Mission } from '../mission/mission.js';
import { classifyReference, FORCE_SENTINEL, storableReference } from '../review/reference.js';
import type { RefusalsByKind } from './refusal.js';
import type { MoveRequest, WriteFacts } from './requests.js';
import type { Step } from './step.js';

// Spec Kitty 3.2 refuses to rework a work package whose last `review_ref` leads to no file.

/** Whether a move sends work back to be done again. */
export function isMoveBack({ from, to }: Move): boolean {
  if (to === Lane.Planned) return wpStateFor(from).progressBucket !== 'not_started';
  return isAtWork(to) && isFinishedOrInReview(from);
}

/** Whether a move ends a review, or sends the work back before one has begun. */
export function endsReview({ from, to }: Move): boolean {
  return (
    from !== to && (from === Lane.InReview || to === Lane.Approved || isMoveBack({ from, to }))
  );
}

const isFinishedOrInReview = (lane: Lane) =>
  wpStateFor(lane).progressBucket === 'review' || wpStateFor(lane).isTerminal;

/** The request with each of its references in the form that may be stored. */
export function withStorableReferences(
  move: MoveRequest,
): Result<MoveRequest, RefusalsByKind['move']> {
  const { reviewRef, reviewResult, evidence } = move;
  const store = (reference: unknown) =>
    typeof reference === 'string' ? storableReference(reference) : ok('');
  return Result.combine([
    store(reviewRef),
    store(reviewResult?.reference),
    store(evidence?.review.reference),
  ]).map(([ref, ofResult, ofEvidence]) => ({
    ...move,
    reviewRef: reviewRef && ref,
    reviewResult: reviewResult && { ...reviewResult, reference: ofResult },
    evidence: evidence && { ...evidence, review: { ...evidence.review, reference: ofEvidence } },
  }));
}

/**
 * The `review_ref` to store. On a move back, text that leads to no file gives way to a sentinel, and
 * is kept in the reason unless the result has it.
 */
export function withReviewRef(
  step: Step,
  mission: Mission,
  { isFile = () => true }: WriteFacts,
): Step {
  const { from, to, reason, reviewResult } = step;
  const given =
    step.reviewRef ?? (mission.lanesFile === 'read' ? reviewResult?.reference : undefined);
  if (!isMoveBack(step)) return { ...step, reviewRef: given };
  const isDead =
    given !== undefined &&
    classifyReference(given).unwrapOr(null)?.kind === 'path' &&
    !isFile(given.trim());
  if (given !== undefined && !isDead) return { ...step, reviewRef: given };
  const isInResult = given === reviewResult?.reference;
  const needsOne = (from === Lane.ForReview && to === Lane.InProgress) || (isDead && !isInResult);
  return {
    ...step,
    reviewRef: needsOne ? FORCE_SENTINEL : undefined,
    reason:
      given === undefined || isInResult
        ? reason
        : [reason, `Review: ${given}`].filter(Boolean).join('. '),
  };
}
