import { isNonEmpty } from '../collection/group.js';
import { Lane } from '../lane/lane.js';
import type { WPId } from '../log/wp-id.js';
import { listSome, type Problem } from '../problem/problem.js';
import { LANES_FILE } from './layout.js';
import { isStarted } from './lifecycle.js';
import type { Mission } from './mission.js';
import { hasUnknownDependencies, unmetIn, withoutCanceled, type Unmet } from './readiness.js';
import { hasCompleteOverride, hasStaleVerdict } from './review-health.js';
import type { WorkPackage } from './work-package.js';

/** A work package waits on others. */
export type UnmetDependencies = Problem<
  'dependencies-not-satisfied',
  { readonly wpId: WPId; readonly unmet: readonly WPId[] }
>;

/** What stops one work package from being merged. */
export type WPMergeBlocker =
  | UnmetDependencies
  | Problem<'not-merge-ready', { readonly wpId: WPId; readonly lane: Lane }>
  | Problem<
      'rejection-conflict' | 'wp-file-unreadable' | 'canceled-work-in-workspace',
      { readonly wpId: WPId }
    >;

/** One thing that stops a merge. */
export type MergeBlocker = WPMergeBlocker | Problem<'nothing-to-merge', { readonly wpId: null }>;

/** Whether a mission may be merged, and if not, everything that stops it. */
export type MergeReadiness =
  | { readonly isReady: true; readonly blockers: readonly never[] }
  | { readonly isReady: false; readonly blockers: readonly [MergeBlocker, ...MergeBlocker[]] };

export function mergeBlockersOf(wp: WorkPackage, unmetOf: Unmet): WPMergeBlocker[] {
  const { id: wpId, lane } = wp;
  const blockers: WPMergeBlocker[] = [];
  const unmet = unmetOf(wp);
  if (!wp.state.isMergeReady)
    blockers.push({
      code: 'not-merge-ready',
      wpId,
      lane,
      message: `${wpId} is ${lane}. It must be approved or done.`,
    });
  if (unmet.length > 0)
    blockers.push({
      code: 'dependencies-not-satisfied',
      wpId,
      unmet,
      message: `${wpId} depends on ${listSome(unmet)}, which must be approved or done.`,
    });
  if (hasStaleVerdict(wp) && !hasCompleteOverride(wp))
    blockers.push({
      code: 'rejection-conflict',
      wpId,
      message: `${wpId} was rejected in its latest review. Review it again, or record an override.`,
    });
  if (hasUnknownDependencies(wp))
    blockers.push({
      code: 'wp-file-unreadable',
      wpId,
      message: `${wpId} has a file whose dependencies cannot be read. Repair it.`,
    });
  return blockers;
}

/** Spec Kitty merges every branch in `lanes.json`, with whatever was committed for a canceled work package. */
export function canceledWorkBlockers({
  workPackages,
  workspacePlan,
  diagnostics,
  log,
}: Mission): WPMergeBlocker[] {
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

/**
 * Lists every work package that stops a merge, and why. Canceled ones are left out of the merge.
 *
 * @example
 * ```ts
 * import { mergeReadinessOf } from 'worklanes';
 * import { readMission } from 'worklanes/node';
 *
 * const mission = (await readMission('kitty-specs/001-garden-shed'))._unsafeUnwrap();
 * const merge = mergeReadinessOf(mission);
 * if (!merge.isReady) console.log(merge.blockers[0].code); // not-merge-ready
 * ```
 */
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
  return isNonEmpty(blockers) ? { isReady: false, blockers } : { isReady: true, blockers: [] };
}
