import { err, ok, type Result } from 'neverthrow';
import { Lane } from '../lane/lane.js';
import { allowedTargets } from '../lane/table.js';
import { actorOf, agentName, isSameAgent, type Actor } from '../log/actor.js';
import { appliedTransitions } from '../log/history.js';
import type { Mission } from '../mission/mission.js';
import type { WorkPackage } from '../mission/work-package.js';
import { FORCE_SENTINEL, storableReference } from '../review/reference.js';
import { admit, type Batch } from './gate.js';
import { planMove } from './move.js';
import { notUnderReview, type RefusalsByKind } from './refusal.js';
import type { ApproveRequest, ReleaseRequest, SubmitRequest } from './requests.js';
import { reviewClaim } from './start.js';
import { along, proposalOf } from './step.js';

// The three ways in which a claim ends, besides a rejection.

/** Whether this actor's own move is what put the work package in this lane, so that a retry has nothing to add. */
function isRepeated({ log }: Mission, wp: WorkPackage, to: Lane, actor: Actor): boolean {
  const last = wp.lane === to ? appliedTransitions(log, wp.id).at(-1) : undefined;
  return last !== undefined && !last.force && isSameAgent(actorOf(last), actor);
}

export function planSubmission(
  mission: Mission,
  wp: WorkPackage,
  { wpId, actor, subtasks }: SubmitRequest,
): Result<Batch[], RefusalsByKind['submit']> {
  if (isRepeated(mission, wp, Lane.ForReview, actor)) return ok([]);
  const ticks = subtasks?.map((id) => [id, 'done'] as const) ?? [];
  const annotation = { subtasks: Object.fromEntries(ticks) };
  const move = { wpId, actor, annotation, implementationEvidencePresent: true };
  return admit(mission, wp, { wpId, actor, steps: [] }).andThen(() =>
    planMove(mission, { ...move, to: Lane.ForReview }),
  );
}

export function planApproval(
  mission: Mission,
  wp: WorkPackage,
  { wpId, reviewer: actor, reference: given }: ApproveRequest,
): Result<Batch[], RefusalsByKind['approve']> {
  if (isRepeated(mission, wp, Lane.Approved, actor)) return ok([]);
  if (wp.lane !== Lane.ForReview && wp.lane !== Lane.InReview)
    return err(notUnderReview(wp, 'approve'));
  return storableReference(given?.trim() || `approval:${wpId}`)
    .andThen((reference) => {
      const reviewResult = { reviewer: agentName(actor), verdict: 'approved', reference } as const;
      const approval = along(Lane.InReview, Lane.Approved, { wpId, actor, reviewResult });
      const proposal =
        wp.lane === Lane.InReview
          ? proposalOf(approval)
          : proposalOf(reviewClaim({ wpId, actor }), approval);
      return admit(mission, wp, proposal);
    })
    .map((batch) => [batch]);
}

export function planRelease(
  mission: Mission,
  wp: WorkPackage,
  { wpId, actor, reason, claim }: ReleaseRequest,
): Result<Batch, RefusalsByKind['release']> {
  const review = wp.claim?.role === 'reviewer' ? wp.claim : null;
  const [from, to] = [wp.lane, review ? Lane.ForReview : Lane.Planned] as const;
  const force = !allowedTargets(from).includes(to);
  // Spec Kitty lets nobody but the agent in its slot move the work package on.
  const annotation = { releaseRuntimeClaim: true };
  // Spec Kitty 3.2 approves nothing after a review that ended with no verdict, and knows only two.
  const reviewResult = review
    ? { reviewer: review.holder, verdict: 'changes_requested' as const, reference: FORCE_SENTINEL }
    : undefined;
  const step = { wpId, actor, from, to, force, reason, annotation, reviewResult };
  return admit(mission, wp, proposalOf(step), { claim });
}
