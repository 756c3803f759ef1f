import { err, Result } from 'neverthrow';
import { Lane } from '../lane/lane.js';
import { isNumberedId } from '../log/wp-id.js';
import { canceledWorkBlockers } from '../mission/canceled-work.js';
import { dependencyGraphOf } from '../mission/dependency-graph.js';
import { mergeBlockersOf } from '../mission/merge-readiness.js';
import { workPackageOf, wpNotFound, type Mission, type WPNotFound } from '../mission/mission.js';
import { withoutCanceled } from '../mission/readiness.js';
import { hasCompleteOverride } from '../mission/review-health.js';
import type { WorkPackage } from '../mission/work-package.js';
import { planApproval, planRelease, planSubmission } from './finish.js';
import { admit, type Batch } from './gate.js';
import { planMove } from './move.js';
import { invalidWPId, type InvalidWPId, type RefusalsByKind } from './refusal.js';
import type {
  AnnotateRequest,
  MarkMergedRequest,
  RequestsByKind,
  SeedRequest,
  WriteKind,
  WriteRequest,
} from './requests.js';
import { planImplementationStart, planReviewStart } from './start.js';
import { along, isEmptyDelta, proposalOf, type Step } from './step.js';

type Planned<Kind extends WriteKind> = Result<Batch[], RefusalsByKind[Kind]>;

function admitEach(
  mission: Mission,
  wps: readonly WorkPackage[],
  stepOf: (wp: WorkPackage) => Step,
) {
  return Result.combine(wps.map((wp) => admit(mission, wp, proposalOf(stepOf(wp)))));
}

function planSeed(mission: Mission, { actor }: SeedRequest): Planned<'seed'> {
  const unseeded = mission.workPackages.filter(
    ({ lane, file }) => lane === Lane.Genesis && file !== null,
  );
  const odd = unseeded.find(({ id }) => !isNumberedId(id));
  if (odd) return err(invalidWPId(odd.id));
  const ids = new Set(unseeded.map(({ id }) => id));
  for (const problem of dependencyGraphOf(mission).problems)
    if (problem.code !== 'unknown-dependency' && ids.has(problem.wpId)) return err(problem);
  return admitEach(mission, unseeded, ({ id }) =>
    along(Lane.Genesis, Lane.Planned, { wpId: id, actor }),
  );
}

function planAnnotation(
  mission: Mission,
  wp: WorkPackage,
  { wpId, actor, delta }: AnnotateRequest,
): Result<Batch, RefusalsByKind['annotate']> {
  return isEmptyDelta(delta)
    ? err({
        code: 'empty-delta',
        field: 'delta',
        message: 'The annotation changes nothing. Give a field.',
      })
    : admit(mission, wp, { wpId, actor, steps: [], annotation: delta });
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
  const [blocker] = mergeBlockersOf(mission, open).concat(
    wpIds || open.length === 0 ? [] : canceledWorkBlockers(mission),
  );
  return blocker
    ? err(blocker)
    : admitEach(mission, open, (wp) => mergeStep(wp, targetBranch ?? mission.targetBranch));
}

/** A planner for a work package that the mission must have. */
function onExisting<Request extends { readonly wpId: string }, Refusal>(
  plan: (mission: Mission, wp: WorkPackage, request: Request) => Result<Batch | Batch[], Refusal>,
) {
  return (
    mission: Mission,
    request: Request,
  ): Result<Batch[], Refusal | WPNotFound | InvalidWPId> => {
    const { wpId } = request;
    const wp = workPackageOf(mission, wpId);
    if (wp) return plan(mission, wp, request).map((planned) => [planned].flat());
    return err(isNumberedId(wpId) ? wpNotFound(mission, wpId) : invalidWPId(wpId));
  };
}

const PLANNERS: {
  [Kind in WriteKind]: (mission: Mission, request: RequestsByKind[Kind]) => Planned<Kind>;
} = {
  move: planMove,
  seed: planSeed,
  'start-implementation': /* @__PURE__ */ onExisting(planImplementationStart),
  submit: /* @__PURE__ */ onExisting(planSubmission),
  'start-review': /* @__PURE__ */ onExisting(planReviewStart),
  approve: /* @__PURE__ */ onExisting(planApproval),
  release: /* @__PURE__ */ onExisting(planRelease),
  annotate: /* @__PURE__ */ onExisting(planAnnotation),
  'mark-merged': planMerged,
};

/** What a request writes about each work package, before any time or id is given out. */
export function planBatches<Kind extends WriteKind>(
  mission: Mission,
  request: WriteRequest<Kind>,
): Planned<Kind> {
  return PLANNERS[request.kind](mission, request);
}
