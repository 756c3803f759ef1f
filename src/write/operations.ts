import { err, ok, type Result } from 'neverthrow';
import { Lane } from '../lane/lane.js';
import { isNumberedId } from '../log/wp-id.js';
import { canceledWorkBlockers, mergeBlockersOf } from '../mission/merge-readiness.js';
import { workPackageOf, wpNotFound, type Mission, type WPNotFound } from '../mission/mission.js';
import { unmetIn, withoutCanceled } from '../mission/readiness.js';
import { hasCompleteOverride } from '../mission/review-health.js';
import type { WorkPackage } from '../mission/work-package.js';
import { planMove } from './move.js';
import { invalidWPId, type InvalidWPId, type RefusalsByKind } from './refusal.js';
import type {
  AnnotateRequest,
  MarkMergedRequest,
  RequestsByKind,
  SeedRequest,
  WPRequest,
  WriteKind,
  WriteRequest,
} from './requests.js';
import { planImplementationStart, planReviewStart } from './start.js';
import { along, isEmptyDelta, type Batch, type Step } from './step.js';

type Planned<Kind extends WriteKind> = Result<Batch[], RefusalsByKind[Kind]>;

const alone = (step: Step): Batch => ({ wpId: step.wpId, actor: step.actor, steps: [step] });

function planSeed({ workPackages }: Mission, { actor }: SeedRequest): Planned<'seed'> {
  const unseeded = workPackages.filter(({ lane, file }) => lane === Lane.Genesis && file !== null);
  const odd = unseeded.find(({ id }) => !isNumberedId(id));
  return odd
    ? err(invalidWPId(odd.id))
    : ok(unseeded.map(({ id }) => alone(along(Lane.Genesis, Lane.Planned, { wpId: id, actor }))));
}

function planAnnotation({ wpId, actor, delta }: AnnotateRequest): Planned<'annotate'> {
  return isEmptyDelta(delta)
    ? err({
        code: 'empty-delta',
        field: 'delta',
        message: 'The annotation changes nothing. Give a field.',
      })
    : ok([{ wpId, actor, steps: [], annotation: delta }]);
}

function mergeStep(wp: WorkPackage, targetBranch: string | null): Step {
  const overrider = hasCompleteOverride(wp) ? wp.status?.review?.actor : undefined;
  const reviewer = overrider ?? wp.runtimeAgent ?? 'unknown';
  const reference = `${overrider ? 'snapshot-review' : 'lane-approved'}:${wp.id}`;
  return along(Lane.Approved, Lane.Done, {
    wpId: wp.id,
    actor: 'merge',
    reason: `Merged ${wp.id}${targetBranch ? ` into ${targetBranch}` : ''}`,
    evidence: { review: { reviewer, verdict: 'approved', reference } },
    policyMetadata: { merge_phase: 'lane_integrated', target_branch: targetBranch },
  });
}

function planMerged(
  mission: Mission,
  { wpIds, targetBranch }: MarkMergedRequest,
): Planned<'mark-merged'> {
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
    : ok(open.map((wp) => alone(mergeStep(wp, targetBranch ?? mission.targetBranch))));
}

function existing(
  mission: Mission,
  { wpId }: WPRequest,
): Result<WorkPackage, WPNotFound | InvalidWPId> {
  const wp = workPackageOf(mission, wpId);
  return wp ? ok(wp) : err(isNumberedId(wpId) ? wpNotFound(mission, wpId) : invalidWPId(wpId));
}

const PLANNERS: {
  [Kind in WriteKind]: (mission: Mission, request: RequestsByKind[Kind]) => Planned<Kind>;
} = {
  move: planMove,
  seed: planSeed,
  'start-implementation': (mission, request) =>
    existing(mission, request).andThen((wp) => planImplementationStart(mission, wp, request)),
  'start-review': (mission, request) =>
    existing(mission, request).andThen((wp) => planReviewStart(mission, wp, request)),
  annotate: (mission, request) => existing(mission, request).andThen(() => planAnnotation(request)),
  'mark-merged': planMerged,
};

/** What a request writes about each work package, before any time or id is given out. */
export function planBatches<Kind extends WriteKind>(
  mission: Mission,
  request: WriteRequest<Kind>,
): Planned<Kind> {
  return PLANNERS[request.kind](mission, request);
}
