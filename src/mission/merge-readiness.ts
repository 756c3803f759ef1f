import { isNonEmpty } from '../collection/group.js';
import { Lane } from '../lane/lane.js';
import { rowsByWP } from '../log/history.js';
import type { WPId } from '../log/wp-id.js';
import { listSome, type Problem } from '../problem/problem.js';
import { approvedCommitIn, selfApprovalIn, type SelfApproval } from './approval.js';
import { canceledWorkBlockers } from './canceled-work.js';
import { checkoutsIn, hasOneCheckout, MAIN_CHECKOUT } from './checkouts.js';
import { unreadableLanes, type LanesInvalid } from './entry.js';
import type { Mission } from './mission.js';
import { hasUnknownDependencies, unmetIn, withoutCanceled } from './readiness.js';
import type { Unmet, UnmetDependencies } from './readiness.js';
import { hasCompleteOverride, hasStaleVerdict } from './review-health.js';
import type { WorkPackage } from './work-package.js';

/** What stops one work package from being merged. */
export type WPMergeBlocker =
  | UnmetDependencies
  | SelfApproval
  | Problem<'not-merge-ready', { readonly wpId: WPId; readonly lane: Lane }>
  | Problem<
      | 'rejection-conflict'
      | 'wp-file-unreadable'
      | 'canceled-work-in-workspace'
      | 'approval-unstamped',
      { readonly wpId: WPId }
    >;

/** One thing that stops a merge. */
export type MergeBlocker =
  WPMergeBlocker | LanesInvalid | Problem<'nothing-to-merge', { readonly wpId: null }>;

/** Whether a mission may be merged, and if not, everything that stops it. */
export type MergeReadiness =
  | { readonly isReady: true; readonly blockers: readonly never[] }
  | { readonly isReady: false; readonly blockers: readonly [MergeBlocker, ...MergeBlocker[]] };

function ownBlockers(wp: WorkPackage, unmetOf: Unmet): WPMergeBlocker[] {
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

/** What Spec Kitty 4 asks of an approval. Work that has been merged is past asking. */
function approvalBlockers(mission: Mission, wps: readonly WorkPackage[]): WPMergeBlocker[] {
  const approved = wps.filter(({ state }) => state.isMergeReady);
  if (mission.dialect !== '4' || approved.length === 0) return [];
  const [rowsOf, checkoutOf] = [rowsByWP(mission.log), checkoutsIn(mission)];
  return approved.flatMap(({ id: wpId }): WPMergeBlocker[] => {
    const rows = rowsOf.get(wpId);
    const last = rows?.applied.at(-1);
    if (!rows || (last?.from === Lane.Approved && last.to === Lane.Done)) return [];
    const selfApproval = selfApprovalIn(rows);
    if (selfApproval) return [selfApproval];
    const checkout = checkoutOf(wpId);
    const isOnTarget =
      checkout === MAIN_CHECKOUT && !(hasOneCheckout(mission) && mission.ownBranch);
    if (checkout === undefined || isOnTarget || approvedCommitIn(rows)) return [];
    const message = `No review of ${wpId} says which commit it approved, as Spec Kitty 4 requires. Review it again, without force and with its branch present.`;
    return [{ code: 'approval-unstamped', wpId, message }];
  });
}

/** What stops these work packages of a mission from being merged. */
export function mergeBlockersOf(mission: Mission, wps: readonly WorkPackage[]): WPMergeBlocker[] {
  const unmet = unmetIn(mission);
  return wps.flatMap((wp) => ownBlockers(wp, unmet)).concat(approvalBlockers(mission, wps));
}

/**
 * Lists every work package that stops a merge, and why. Canceled ones are left out of the merge.
 *
 * @example
 * ```ts
 * import { mergeReadinessOf } from 'worklanes';
 * import { readMission } from 'worklanes/node';
 *
 * const read = await readMission('kitty-specs/001-garden-shed');
 * if (read.isErr()) throw new Error(read.error.message);
 * const mission = read.value;
 * const merge = mergeReadinessOf(mission);
 * if (!merge.isReady) console.log(merge.blockers[0].code); // not-merge-ready
 * ```
 */
export function mergeReadinessOf(mission: Mission): MergeReadiness {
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
      : [...mergeBlockersOf(mission, merged), ...canceledWorkBlockers(mission)];
  const lanes = unreadableLanes(mission);
  if (lanes) blockers.push(lanes);
  return isNonEmpty(blockers) ? { isReady: false, blockers } : { isReady: true, blockers: [] };
}
