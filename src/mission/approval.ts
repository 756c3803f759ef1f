import { Lane, type Move } from '../lane/lane.js';
import { wpStateFor } from '../lane/state.js';
import { actorOf, isAnonymous, isSameAgent } from '../log/actor.js';
import { implementerOf, type WPRows } from '../log/claim.js';
import { isMadeUp } from '../log/made-up.js';
import type { TransitionRow } from '../log/rows.js';
import { isRollback } from '../log/rule-set.js';
import type { WPId } from '../log/wp-id.js';
import { quote, type Problem } from '../problem/problem.js';

/** The agent that implemented a work package also approved it. */
export type SelfApproval = Problem<'self-approval', { readonly wpId: WPId }>;

export function isApproval({ from, to }: Move): boolean {
  return wpStateFor(to).isMergeReady && !wpStateFor(from).isMergeReady;
}

/** For a work package that is merge-ready now. */
export function selfApprovalIn(rows: WPRows): SelfApproval | undefined {
  const approval = rows.applied.findLast(isApproval);
  const implementer = approval && !isMadeUp(approval) ? implementerOf(rows) : null;
  if (!approval || implementer === null || isAnonymous(implementer)) return undefined;
  if (!isSameAgent(implementer, actorOf(approval))) return undefined;
  const { wpId } = approval;
  const message = `${wpId} was approved by ${quote(implementer)}, who implemented it. Have another agent review it.`;
  return { code: 'self-approval', wpId, message };
}

/** Spec Kitty 4 takes a forced approval for a review only after a claimed review, or over a rejection. */
function isReview(row: TransitionRow, previous: TransitionRow | undefined): boolean {
  if (row.policyMetadata?.attestation === 'approved_reviewed') return true;
  if (!isApproval(row) || isMadeUp(row)) return false;
  if (!row.force) return true;
  if (!previous || row.to !== Lane.Approved) return false;
  const isVerdict = row.from === Lane.InReview && row.reviewResult?.verdict === 'approved';
  return isVerdict ? !previous.force : row.from === Lane.Planned && isRollback(previous);
}

/** The commit that the latest review approved, if its row says. */
export function approvedCommitIn({ applied }: WPRows): string | undefined {
  const review = applied.findLast((row, index) => isReview(row, applied[index - 1]));
  const commit = review?.policyMetadata?.lane_head;
  return typeof commit === 'string' && /^[\da-f]{7,64}$/i.test(commit) ? commit : undefined;
}
