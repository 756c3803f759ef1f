import { err, ok, type Result } from 'neverthrow';
import { quote, type Problem } from '../problem/problem.js';
import { isSafeSegment } from '../text/segment.js';
import { parseReviewPointer, type PointerCode, type ReviewPointer } from './pointer.js';

/** What a `reviewRef` in the log is. */
export type Reference =
  | { readonly kind: 'sentinel' }
  | { readonly kind: 'canonical'; readonly pointer: ReviewPointer }
  | {
      readonly kind: 'legacy';
      /** Within the git directory. Null when the reference is malformed. */
      readonly path: string | null;
      readonly diagnostic: Problem<'pointer-legacy' | 'pointer-legacy-malformed'>;
    }
  | { readonly kind: 'path'; readonly path: string };

export const REVIEW_CLAIM_SENTINEL = 'action-review-claim';

export const FORCE_SENTINEL = 'force-override';

const REVIEW_CLAIMS = [REVIEW_CLAIM_SENTINEL, 'workflow-review-claim'];
const SENTINELS = [...REVIEW_CLAIMS, FORCE_SENTINEL];
const LEGACY_SCHEME = 'feedback://';

/** Markers that Spec Kitty stores where a reference would go. They lead to no feedback. */
export function isSentinel(reference: string): boolean {
  return SENTINELS.includes(reference.trim());
}

export function isReviewClaim(reference: string | null): boolean {
  return reference !== null && REVIEW_CLAIMS.includes(reference.trim());
}

function readLegacy(text: string): Reference {
  const segments = text.slice(LEGACY_SCHEME.length).split('/', 4);
  if (segments.length !== 3 || !segments.every(isSafeSegment)) {
    const message = `${quote(text)} must be ${LEGACY_SCHEME}<mission>/<wp-id>/<file>.`;
    return {
      kind: 'legacy',
      path: null,
      diagnostic: { code: 'pointer-legacy-malformed', message },
    };
  }
  const message = `${quote(text)} is deprecated: its file is inside .git, so clones lack it. Reject with rejectReview, which stores a review-cycle:// pointer.`;
  return {
    kind: 'legacy',
    path: `spec-kitty/feedback/${segments.join('/')}`,
    diagnostic: { code: 'pointer-legacy', message },
  };
}

export function classifyReference(reference: string): Result<Reference, Problem<PointerCode>> {
  const text = reference.trim();
  if (isSentinel(text)) return ok({ kind: 'sentinel' });
  if (text.startsWith(LEGACY_SCHEME)) return ok(readLegacy(text));
  if (!/^(?:review-cycle:|feedback:\/\/)/i.test(text)) return ok({ kind: 'path', path: text });
  return parseReviewPointer(text).map((pointer) => ({ kind: 'canonical', pointer }));
}

/** The form in which a write may store a reference. Free text stays as it is. */
export function storableReference(
  reference: string,
): Result<string, Problem<PointerCode | 'pointer-legacy' | 'pointer-legacy-malformed'>> {
  return classifyReference(reference).andThen((read) => {
    if (read.kind === 'legacy') return err(read.diagnostic);
    return ok(read.kind === 'canonical' ? read.pointer : reference);
  });
}
