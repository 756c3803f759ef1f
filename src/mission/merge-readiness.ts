import { listSome, type Problem } from '../input/problem.js';
import { Lane } from '../lane/lane.js';
import type { WPId } from '../log/wp-id.js';
import { LANES_FILE } from './layout.js';
import { isStarted } from './lifecycle.js';
import type { Mission } from './mission.js';
import { hasUnknownDependencies, unmetIn, withoutCanceled, type Unmet } from './readiness.js';
import { hasCompleteOverride, hasStaleVerdict } from './review-health.js';
import type { WorkPackage } from './work-package.js';

/** What stops a merge. */
export type MergeBlockerCode =
  | 'not-merge-ready'
  | 'dependencies-not-satisfied'
  | 'rejection-conflict'
  | 'wp-file-unreadable'
  | 'canceled-work-in-workspace'
  | 'nothing-to-merge';

/** One thing that stops a merge. */
export interface MergeBlocker extends Problem<MergeBlockerCode> {
  /** Null when the mission has nothing to merge. */
  readonly wpId: WPId | null;
}

/** Whether a mission may be merged. */
export interface MergeReadiness {
  readonly isReady: boolean;
  readonly blockers: readonly MergeBlocker[];
}

export function mergeBlockersOf(wp: WorkPackage, unmet: Unmet): MergeBlocker[] {
  const blockers: MergeBlocker[] = [];
  const block = (code: MergeBlockerCode, text: string) =>
    blockers.push({ code, wpId: wp.id, message: `${wp.id} ${text}.` });
  const waitsOn = unmet(wp);
  if (!wp.state.isMergeReady)
    block('not-merge-ready', `is ${wp.lane}. It must be approved or done`);
  if (waitsOn.length > 0)
    block(
      'dependencies-not-satisfied',
      `depends on ${listSome(waitsOn)}, which must be approved or done`,
    );
  if (hasStaleVerdict(wp) && !hasCompleteOverride(wp))
    block(
      'rejection-conflict',
      'was rejected in its latest review. Review it again, or record an override',
    );
  if (hasUnknownDependencies(wp))
    block('wp-file-unreadable', 'has a file whose dependencies cannot be read');
  return blockers;
}

/** Spec Kitty merges every branch in `lanes.json`, with whatever was committed for a canceled work package. */
export function canceledWorkBlockers({
  workPackages,
  workspacePlan,
  diagnostics,
  log,
}: Mission): MergeBlocker[] {
  const canceled = workPackages.filter(({ lane }) => lane === Lane.Canceled);
  if (canceled.length === 0) return [];
  const isPlanUnknown = diagnostics.some(({ file }) => file?.endsWith(LANES_FILE));
  const listed = new Set(workspacePlan?.workspaces.flatMap(({ wpIds }) => wpIds));
  const started = new Set(
    log.transitions
      .filter(({ from, to }) => isStarted(from) || isStarted(to))
      .map(({ wpId }) => wpId),
  );
  return canceled
    .filter(({ id }) => started.has(id) && (isPlanUnknown || listed.has(id)))
    .map(({ id }) => ({
      code: 'canceled-work-in-workspace',
      wpId: id,
      message: `${id} was canceled after work on it began, and its code would be merged. Drop its commits, and take it out of ${LANES_FILE}.`,
    }));
}

/** Lists every work package that stops a merge, and why. Canceled ones are left out of the merge. */
export function mergeReadinessOf(mission: Mission): MergeReadiness {
  const unmet = unmetIn(mission);
  const merged = withoutCanceled(mission);
  const blockers: MergeBlocker[] =
    merged.length === 0
      ? [
          {
            code: 'nothing-to-merge',
            wpId: null,
            message: 'The mission has no work package that is not canceled.',
          },
        ]
      : merged.flatMap((wp) => mergeBlockersOf(wp, unmet)).concat(canceledWorkBlockers(mission));
  return { isReady: blockers.length === 0, blockers };
}
