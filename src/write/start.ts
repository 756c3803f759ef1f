import { err, ok, type Result } from 'neverthrow';
import { match } from 'ts-pattern';
import { Lane } from '../lane/lane.js';
import { isSameAgent, latestImplementer } from '../log/actor.js';
import { appliedTransitions } from '../log/history.js';
import { actorName } from '../log/rows.js';
import type { Mission } from '../mission/mission.js';
import type { WorkPackage } from '../mission/work-package.js';
import { FORCE_SENTINEL, REVIEW_CLAIM_SENTINEL } from '../review/reference.js';
import { checkImplementer, checkReviewer } from './holder.js';
import type { RefusalsByKind, StartRejected } from './refusal.js';
import type {
  MoveFields,
  StartImplementationRequest,
  StartReviewRequest,
  WriteKind,
} from './requests.js';
import { batchOf } from './slots.js';
import { along, checkClaimable, type Batch, type Step } from './step.js';

type Planned<Kind extends WriteKind> = Result<Batch[], RefusalsByKind[Kind]>;

function startRejected({ id, lane }: WorkPackage, remedy: string): Result<never, StartRejected> {
  return err({ code: 'start-rejected', wpId: id, lane, message: `${id} is ${lane}. ${remedy}` });
}

/** Takes work back from review or approval, by force. Spec Kitty 4 marks it when that is not the implementer's own doing. */
function rework(
  mission: Mission,
  wp: WorkPackage,
  move: Omit<MoveFields, 'to'>,
  note: string,
): Batch {
  const { actor, annotation } = move;
  const implementer = latestImplementer(appliedTransitions(mission.log, wp.id));
  const isOwn =
    wp.lane === Lane.ForReview && implementer !== null && isSameAgent(implementer, actor);
  const marks = mission.workspacePlan
    ? { reviewRef: FORCE_SENTINEL, reason: isOwn ? note : `Operator force: ${note}` }
    : { reason: note };
  const taken = wp.runtimeAgent === null ? annotation : { agent: actorName(actor), ...annotation };
  return batchOf(mission, wp, [
    { ...move, ...marks, from: wp.lane, to: Lane.InProgress, force: true, annotation: taken },
  ]);
}

export function planImplementationStart(
  mission: Mission,
  wp: WorkPackage,
  request: StartImplementationRequest,
): Planned<'start-implementation'> {
  const { wpId, actor, executionMode, policyMetadata, annotation, reworkReason } = request;
  const move = { wpId, actor, executionMode, policyMetadata, annotation };
  const start = along(Lane.Claimed, Lane.InProgress, move);
  const begin = (...steps: [Step, ...Step[]]) =>
    checkClaimable(mission, wp).map(() => [batchOf(mission, wp, steps)]);
  return match(wp.lane)
    .returnType<Planned<'start-implementation'>>()
    .with(Lane.Genesis, Lane.Uninitialized, () =>
      err({
        code: 'not-finalized',
        wpId: wp.id,
        message: `${wpId} has no lane yet. Seed the mission first.`,
      }),
    )
    .with(Lane.Planned, () => begin(along(Lane.Planned, Lane.Claimed, move), start))
    .with(Lane.Claimed, () => checkImplementer(mission, wp, actor).andThen(() => begin(start)))
    .with(Lane.InProgress, () => checkImplementer(mission, wp, actor).map(() => []))
    .with(Lane.ForReview, Lane.InReview, Lane.Approved, () =>
      reworkReason?.trim()
        ? ok([rework(mission, wp, move, reworkReason)])
        : startRejected(wp, 'Give a reworkReason to take it back.'),
    )
    .with(Lane.Blocked, Lane.Done, Lane.Canceled, () =>
      startRejected(wp, 'Implementation cannot start from there.'),
    )
    .exhaustive();
}

export function planReviewStart(
  mission: Mission,
  wp: WorkPackage,
  request: StartReviewRequest,
): Planned<'start-review'> {
  const { wpId, actor, executionMode, policyMetadata } = request;
  if (wp.lane === Lane.InReview) return checkReviewer(mission, wp, actor).map(() => []);
  if (wp.lane !== Lane.ForReview)
    return startRejected(wp, `A review starts from ${Lane.ForReview}.`);
  const annotation = { role: 'reviewer', ...request.annotation };
  const move = {
    wpId,
    actor,
    executionMode,
    policyMetadata,
    annotation,
    reason: 'Started review',
    reviewRef: REVIEW_CLAIM_SENTINEL,
  };
  return ok([batchOf(mission, wp, [along(Lane.ForReview, Lane.InReview, move)])]);
}
