import { err, type Result } from 'neverthrow';
import { match } from 'ts-pattern';
import { Lane } from '../lane/lane.js';
import { isSameAgent } from '../log/actor.js';
import { implementerOf, isGeneric } from '../log/claim.js';
import { rowsOfWP } from '../log/history.js';
import { actorName } from '../log/rows.js';
import type { Mission } from '../mission/mission.js';
import type { WorkPackage } from '../mission/work-package.js';
import { FORCE_SENTINEL, REVIEW_CLAIM_SENTINEL } from '../review/reference.js';
import { admit, bindingClaim, type Batch } from './gate.js';
import type { RefusalsByKind, StartRejected } from './refusal.js';
import type { MoveFields, StartImplementationRequest, StartReviewRequest } from './requests.js';
import { along, proposalOf, type Proposal, type Step } from './step.js';

type Fields = Omit<MoveFields, 'to'>;

function startRejected({ id, lane }: WorkPackage, remedy: string): Result<never, StartRejected> {
  return err({ code: 'start-rejected', wpId: id, lane, message: `${id} is ${lane}. ${remedy}` });
}

/** Takes work back from review or approval. Spec Kitty 4 marks it when that is not the implementer's own doing. */
function rework(mission: Mission, wp: WorkPackage, move: Fields, note: string): Proposal {
  const implementer = implementerOf(rowsOfWP(mission.log, wp.id));
  const isOwn =
    wp.lane === Lane.ForReview && implementer !== null && isSameAgent(implementer, move.actor);
  const marks =
    mission.lanesFile === 'read'
      ? { reviewRef: FORCE_SENTINEL, reason: isOwn ? note : `Operator force: ${note}` }
      : { reason: note };
  const isNamed = wp.runtimeAgent !== null || !isSameAgent(implementer ?? move.actor, move.actor);
  const annotation = { ...(isNamed && { agent: actorName(move.actor) }), ...move.annotation };
  return proposalOf({
    ...move,
    ...marks,
    from: wp.lane,
    to: Lane.InProgress,
    force: true,
    annotation,
  });
}

/** Work under way needs no row, unless no named agent holds it: then the caller takes it. */
function resume(mission: Mission, wp: WorkPackage, { wpId, actor }: Fields): Proposal {
  const isTakeover = !bindingClaim(mission, wp) && !isGeneric(actor);
  return { wpId, actor, steps: [], annotation: isTakeover ? { agent: actorName(actor) } : {} };
}

export function planImplementationStart(
  mission: Mission,
  wp: WorkPackage,
  request: StartImplementationRequest,
): Result<Batch, RefusalsByKind['start-implementation']> {
  const { wpId, actor, executionMode, policyMetadata, annotation, reworkReason } = request;
  const move = { wpId, actor, executionMode, policyMetadata, annotation };
  const start = along(Lane.Claimed, Lane.InProgress, move);
  return match(wp.lane)
    .returnType<Result<Batch, RefusalsByKind['start-implementation']>>()
    .with(Lane.Genesis, Lane.Uninitialized, () =>
      err({
        code: 'not-finalized',
        wpId: wp.id,
        message: `${wpId} has no lane yet. Seed the mission first.`,
      }),
    )
    .with(Lane.Planned, () =>
      admit(mission, wp, proposalOf(along(Lane.Planned, Lane.Claimed, move), start)),
    )
    .with(Lane.Claimed, () => admit(mission, wp, proposalOf(start)))
    .with(Lane.InProgress, () => admit(mission, wp, resume(mission, wp, move)))
    .with(Lane.ForReview, Lane.InReview, Lane.Approved, () =>
      reworkReason?.trim()
        ? admit(mission, wp, rework(mission, wp, move, reworkReason), { force: true })
        : startRejected(wp, 'Give a reworkReason to take it back.'),
    )
    .with(Lane.Blocked, Lane.Done, Lane.Canceled, () =>
      startRejected(wp, 'Implementation cannot start from there.'),
    )
    .exhaustive();
}

export function reviewClaim(request: StartReviewRequest): Step {
  const { wpId, actor, executionMode, policyMetadata } = request;
  return along(Lane.ForReview, Lane.InReview, {
    wpId,
    actor,
    executionMode,
    policyMetadata,
    annotation: { role: 'reviewer', ...request.annotation },
    reason: 'Started review',
    reviewRef: REVIEW_CLAIM_SENTINEL,
  });
}

export function planReviewStart(
  mission: Mission,
  wp: WorkPackage,
  request: StartReviewRequest,
): Result<Batch, RefusalsByKind['start-review']> {
  const { wpId, actor } = request;
  if (wp.lane === Lane.InReview) return admit(mission, wp, { wpId, actor, steps: [] });
  return wp.lane === Lane.ForReview
    ? admit(mission, wp, proposalOf(reviewClaim(request)))
    : startRejected(wp, `A review starts from ${Lane.ForReview}.`);
}
