import { isBlank } from '../text/text.js';
import type { Evidence, GuardContext, ReviewResult } from './context.js';

/** What each guard needs from the context, as `transition` demands it at compile time. */
export interface GuardNeeds {
  none: object;
  actor: { readonly actor: string };
  workspace: { readonly workspaceContext: string };
  'work-complete': {
    readonly subtasksComplete: true;
    readonly implementationEvidencePresent: true;
  };
  reason: { readonly reason: string };
  'review-ref': { readonly reviewRef: string };
  'review-result': { readonly reviewResult: ReviewResult };
  'approving-result': { readonly reviewResult: { readonly verdict: 'approved' } };
  'approval-evidence': { readonly evidence: { readonly review: { readonly verdict: 'approved' } } };
}

/** The name of a guard on an edge of the transition table. */
export type Guard = keyof GuardNeeds;

/** What a guard can find missing from a move's context. */
export type Requirement =
  | 'force-needs-actor-and-reason'
  | 'actor-required'
  | 'workspace-context-required'
  | 'subtasks-incomplete'
  | 'implementation-evidence-required'
  | 'reason-required'
  | 'review-ref-required'
  | 'approval-evidence-required'
  | 'review-result-required'
  | 'review-result-reviewer-required'
  | 'review-result-verdict-required'
  | 'review-result-reference-required'
  | 'review-ref-mismatch'
  | 'evidence-mismatch';

export const REQUIREMENTS: Readonly<Record<Requirement, string>> = {
  'force-needs-actor-and-reason': 'an actor and a reason, because it is forced',
  'actor-required': 'an actor',
  'workspace-context-required': 'a workspaceContext',
  'subtasks-incomplete': 'every subtask to be finished (subtasksComplete)',
  'implementation-evidence-required': 'implementationEvidencePresent: true',
  'reason-required': 'a reason',
  'review-ref-required': 'a reviewRef that names the feedback',
  'approval-evidence-required': 'a review with a reviewer, a reference and the verdict "approved"',
  'review-result-required': 'a reviewResult',
  'review-result-reviewer-required': 'a reviewer in its reviewResult',
  'review-result-verdict-required': 'a verdict in its reviewResult',
  'review-result-reference-required': 'a reference in its reviewResult',
  'review-ref-mismatch': 'its reviewRef to equal the reference of its reviewResult',
  'evidence-mismatch':
    'its evidence to repeat the reviewer, verdict and reference of its reviewResult',
};

/** Gives the first requirement that the context does not meet. */
export type GuardCheck = (context: GuardContext) => Requirement | undefined;

export function isApproval(evidence: Partial<Evidence<string>> | undefined): boolean {
  const review = evidence?.review;
  return review?.verdict === 'approved' && !isBlank(review.reviewer) && !isBlank(review.reference);
}

function checkReviewExit(context: GuardContext, approves: boolean): Requirement | undefined {
  const { reviewResult: result, reviewRef } = context;
  const evidence: Partial<Evidence> | undefined = context.evidence;
  if (!result) return 'review-result-required';
  if (isBlank(result.reviewer)) return 'review-result-reviewer-required';
  if (isBlank(result.verdict)) return 'review-result-verdict-required';
  if (isBlank(result.reference)) return 'review-result-reference-required';
  if (approves && !isApproval(evidence ?? { review: result })) return 'approval-evidence-required';
  if ((reviewRef ?? result.reference) !== result.reference) return 'review-ref-mismatch';
  const review = evidence ? evidence.review : result;
  const agrees =
    review?.reviewer === result.reviewer &&
    review.verdict === result.verdict &&
    review.reference === result.reference;
  return agrees ? undefined : 'evidence-mismatch';
}

export const GUARDS: Readonly<Record<Guard, GuardCheck>> = {
  none: () => undefined,
  actor: ({ actor }) => (isBlank(actor) ? 'actor-required' : undefined),
  workspace: ({ workspaceContext }) =>
    isBlank(workspaceContext) ? 'workspace-context-required' : undefined,
  'work-complete': ({ subtasksComplete, implementationEvidencePresent }) => {
    if (subtasksComplete !== true) return 'subtasks-incomplete';
    return implementationEvidencePresent === true ? undefined : 'implementation-evidence-required';
  },
  reason: ({ reason }) => (isBlank(reason) ? 'reason-required' : undefined),
  'review-ref': ({ reviewRef }) => (isBlank(reviewRef) ? 'review-ref-required' : undefined),
  'review-result': (context) => checkReviewExit(context, false),
  'approving-result': (context) => checkReviewExit(context, true),
  'approval-evidence': ({ evidence }) =>
    isApproval(evidence) ? undefined : 'approval-evidence-required',
};

/** Stands in for every edge and guard when a move is forced. */
export const checkForce: GuardCheck = ({ actor, reason }) =>
  isBlank(actor) || isBlank(reason) ? 'force-needs-actor-and-reason' : undefined;
