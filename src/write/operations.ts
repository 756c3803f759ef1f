import { err, ok, Result } from 'neverthrow';
import { match } from 'ts-pattern';
import { Lane } from '../lane/lane.js';
import { isSameAgent, latestImplementer } from '../log/actor.js';
import { appliedTransitions } from '../log/history.js';
import { actorName } from '../log/rows.js';
import { isNumberedId } from '../log/wp-id.js';
import { canceledWorkBlockers, mergeBlockersOf } from '../mission/merge-readiness.js';
import { workPackageOf, wpNotFound, type Mission } from '../mission/mission.js';
import { unmetIn, withoutCanceled } from '../mission/readiness.js';
import { hasCompleteOverride } from '../mission/review-health.js';
import type { WorkPackage } from '../mission/work-package.js';
import { FORCE_SENTINEL, REVIEW_CLAIM_SENTINEL } from '../review/reference.js';
import { checkImplementer, checkReviewer } from './holder.js';
import type {
  AnnotateRequest,
  MarkMergedRequest,
  MoveRequest,
  SeedRequest,
  StartImplementationRequest,
  StartReviewRequest,
  WriteRequest,
} from './requests.js';
import { slotsAfter } from './slots.js';
import { invalidWPId, isEmptyDelta, planStep, type Batch, type Refusal } from './step.js';

type Planned = Result<Batch[], Refusal>;

/** Moves a work package through the targets in turn, as one batch. */
function moveThrough(
  mission: Mission,
  request: Omit<MoveRequest, 'to'>,
  targets: readonly Lane[],
): Planned {
  const { wpId, actor } = request;
  const wp = workPackageOf(mission, wpId);
  const lanes = [wp?.lane ?? Lane.Genesis, ...targets];
  return Result.combine(
    targets.map((to, index) => planStep(mission, wp, lanes[index] as Lane, { ...request, to })),
  ).map((steps) => [
    {
      wpId,
      actor,
      steps,
      annotation: { ...slotsAfter(mission, wp, steps), ...request.annotation },
    },
  ]);
}

function moveEach(
  mission: Mission,
  workPackages: readonly WorkPackage[],
  moveFor: (wp: WorkPackage) => MoveRequest,
): Planned {
  const planned = workPackages.map((wp) => planStep(mission, wp, wp.lane, moveFor(wp)));
  return Result.combine(planned).map((steps) =>
    steps.map((step) => ({ wpId: step.wpId, actor: step.actor, steps: [step] })),
  );
}

function seed(mission: Mission, { actor }: SeedRequest): Planned {
  const unseeded = mission.workPackages.filter(
    ({ lane, file }) => lane === Lane.Genesis && file !== null,
  );
  return moveEach(mission, unseeded, ({ id }) => ({ wpId: id, actor, to: Lane.Planned }));
}

function startRejected({ id, lane }: WorkPackage, remedy: string): Planned {
  return err({ code: 'start-rejected', message: `${id} is ${lane}. ${remedy}` });
}

/** Takes work back from review or approval, by force. Spec Kitty 4 marks it when that is not the implementer's own doing. */
function rework(
  mission: Mission,
  wp: WorkPackage,
  move: Omit<MoveRequest, 'to'>,
  note: string,
): Planned {
  const { actor, annotation } = move;
  const implementer = latestImplementer(appliedTransitions(mission.log, wp.id));
  const isOwn =
    wp.lane === Lane.ForReview && implementer !== null && isSameAgent(implementer, actor);
  const marks = mission.workspacePlan
    ? { reviewRef: FORCE_SENTINEL, reason: isOwn ? note : `Operator force: ${note}` }
    : { reason: note };
  const taken = wp.runtimeAgent === null ? annotation : { agent: actorName(actor), ...annotation };
  return moveThrough(mission, { ...move, ...marks, force: true, annotation: taken }, [
    Lane.InProgress,
  ]);
}

function startImplementation(
  mission: Mission,
  wp: WorkPackage,
  request: StartImplementationRequest,
): Planned {
  const { wpId, actor, executionMode, policyMetadata, annotation, reworkReason } = request;
  const move = { wpId, actor, executionMode, policyMetadata, annotation };
  return match(wp.lane)
    .returnType<Planned>()
    .with(Lane.Genesis, Lane.Uninitialized, () =>
      err({ code: 'not-finalized', message: `${wpId} has no lane yet. Seed the mission first.` }),
    )
    .with(Lane.Planned, () => moveThrough(mission, move, [Lane.Claimed, Lane.InProgress]))
    .with(Lane.Claimed, () =>
      checkImplementer(mission, wp, actor).andThen(() =>
        moveThrough(mission, move, [Lane.InProgress]),
      ),
    )
    .with(Lane.InProgress, () => checkImplementer(mission, wp, actor).map(() => []))
    .with(Lane.ForReview, Lane.InReview, Lane.Approved, () =>
      reworkReason?.trim()
        ? rework(mission, wp, move, reworkReason)
        : startRejected(wp, 'Give a reworkReason to take it back.'),
    )
    .with(Lane.Blocked, Lane.Done, Lane.Canceled, () =>
      startRejected(wp, 'Implementation cannot start from there.'),
    )
    .exhaustive();
}

function startReview(mission: Mission, wp: WorkPackage, request: StartReviewRequest): Planned {
  const { wpId, actor, executionMode, policyMetadata } = request;
  if (wp.lane === Lane.InReview) return checkReviewer(mission, wp, actor).map(() => []);
  if (wp.lane !== Lane.ForReview)
    return startRejected(wp, `A review starts from ${Lane.ForReview}.`);
  const annotation = { role: 'reviewer', ...request.annotation };
  const move = { wpId, actor, executionMode, policyMetadata, annotation };
  return moveThrough(
    mission,
    { ...move, reason: 'Started review', reviewRef: REVIEW_CLAIM_SENTINEL },
    [Lane.InReview],
  );
}

function annotate({ wpId, actor, delta }: AnnotateRequest): Planned {
  return isEmptyDelta(delta)
    ? err({
        code: 'empty-delta',
        field: 'delta',
        message: 'The annotation changes nothing. Give a field.',
      })
    : ok([{ wpId, actor, steps: [], annotation: delta }]);
}

function mergedMove(wp: WorkPackage, targetBranch: string | null): MoveRequest {
  const arbiter = hasCompleteOverride(wp) ? wp.status?.review?.actor : undefined;
  const reviewer = arbiter ?? wp.runtimeAgent ?? 'unknown';
  const reference = `${arbiter ? 'snapshot-review' : 'lane-approved'}:${wp.id}`;
  return {
    wpId: wp.id,
    actor: 'merge',
    to: Lane.Done,
    reason: `Merged ${wp.id}${targetBranch ? ` into ${targetBranch}` : ''}`,
    evidence: { review: { reviewer, verdict: 'approved', reference } },
    policyMetadata: { merge_phase: 'lane_integrated', target_branch: targetBranch },
  };
}

function markMerged(mission: Mission, { wpIds, targetBranch }: MarkMergedRequest): Planned {
  const known = new Set<string>(mission.workPackages.map(({ id }) => id));
  const unknown = wpIds?.find((id) => !known.has(id));
  if (unknown !== undefined) return err(wpNotFound(mission, unknown));
  const asked = new Set(wpIds);
  const chosen = wpIds
    ? mission.workPackages.filter(({ id }) => asked.has(id))
    : withoutCanceled(mission);
  const open = chosen.filter(({ lane }) => lane !== Lane.Done);
  const unmet = unmetIn(mission);
  const [blocker] = open
    .flatMap((wp) => mergeBlockersOf(wp, unmet))
    .concat(wpIds || open.length === 0 ? [] : canceledWorkBlockers(mission));
  return blocker
    ? err(blocker)
    : moveEach(mission, open, (wp) => mergedMove(wp, targetBranch ?? mission.targetBranch));
}

/** What a request writes about each work package, before any time or id is given out. */
export function planBatches(mission: Mission, request: WriteRequest): Planned {
  const withWP = (wpId: string, plan: (wp: WorkPackage) => Planned): Planned => {
    const wp = workPackageOf(mission, wpId);
    return wp ? plan(wp) : err(isNumberedId(wpId) ? wpNotFound(mission, wpId) : invalidWPId(wpId));
  };
  return match(request)
    .with({ kind: 'move' }, (move) => moveThrough(mission, move, [move.to]))
    .with({ kind: 'seed' }, (seeding) => seed(mission, seeding))
    .with({ kind: 'start-implementation' }, (start) =>
      withWP(start.wpId, (wp) => startImplementation(mission, wp, start)),
    )
    .with({ kind: 'start-review' }, (start) =>
      withWP(start.wpId, (wp) => startReview(mission, wp, start)),
    )
    .with({ kind: 'annotate' }, (note) => withWP(note.wpId, () => annotate(note)))
    .with({ kind: 'mark-merged' }, (merge) => markMerged(mission, merge))
    .exhaustive();
}
