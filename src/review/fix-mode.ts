import { ok, type Result } from 'neverthrow';
import { wpStateFor } from '../lane/state.js';
import type { TransitionRow } from '../log/rows.js';
import { quote, type FileCode, type Problem } from '../problem/problem.js';
import { isBlank } from '../text/text.js';
import { checkedAgainst, type ListedCycle } from './listing.js';
import { isSentinel } from './reference.js';

/** The feedback that an implementer must address. */
export interface Feedback {
  /** The `reviewRef` of the rejection. */
  readonly reference: string;
  /** The file that it leads to. */
  readonly path: string;
  /** The review that a pointer names. For any other reference, the latest review. */
  readonly review: ListedCycle;
  readonly diagnostics: readonly ReferenceDiagnostic[];
}

/** Something to change about a reference. */
export type ReferenceDiagnostic = Problem<'pointer-legacy' | 'pointer-legacy-malformed' | FileCode>;

/** A work package was sent back with a reference that leads to no valid review. */
export type UnresolvedFeedback = Problem<
  'review-feedback-unresolved',
  { readonly wpId: string; readonly reference: string }
>;

/** What a reference leads to: a pointer to a review, and anything else to some file. */
export type Lead =
  | { readonly kind: 'review'; readonly review: Result<ListedCycle, Problem> }
  | {
      readonly kind: 'file';
      readonly path: Result<string, Problem | null>;
      /** The work package's latest review file. */
      readonly latest: ListedCycle | undefined;
      readonly diagnostics: readonly ReferenceDiagnostic[];
    };

/** A reference that is no pointer counts as feedback only for a work package that has a review file. */
export function standingFeedback(
  wpId: string,
  reference: string,
  lead: Lead,
): Result<Feedback | null, UnresolvedFeedback> {
  const unresolved = (cause: Problem | null): UnresolvedFeedback => ({
    code: 'review-feedback-unresolved',
    wpId,
    reference,
    message:
      `${wpId} was sent back with ${quote(reference)}, which leads to no valid review. ${cause?.message ?? ''}`.trim(),
  });
  if (lead.kind === 'review')
    return lead.review
      .map((review) => ({
        reference,
        path: review.file,
        review: checkedAgainst(review, 'changes_requested'),
        diagnostics: [],
      }))
      .mapErr(unresolved);
  const { latest: review, diagnostics } = lead;
  return review
    ? lead.path.map((path) => ({ reference, path, review, diagnostics })).mapErr(unresolved)
    : ok(null);
}

/**
 * The reference to the feedback that still stands against a work package: its latest that is no
 * sentinel, unless the work has been accepted since. An older reference is never tried.
 */
export function openFeedbackReference(applied: readonly TransitionRow[]): string | null {
  for (const { to, reviewRef, reviewResult } of applied.toReversed()) {
    if (wpStateFor(to).isMergeReady) return null;
    const rejection = reviewResult?.verdict === 'changes_requested' ? reviewResult.reference : null;
    const reference = [reviewRef, rejection].find(
      (text) => text !== null && !isBlank(text) && !isSentinel(text),
    );
    if (reference) return reference.trim();
  }
  return null;
}
