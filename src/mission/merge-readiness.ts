import { listSome, type Problem } from '../input/problem.js';
import type { WPId } from '../log/wp-id.js';
import type { Mission, WorkPackage } from './mission.js';
import { withoutCanceled } from './next-step.js';
import { hasRefusedFile, unmetIn, type Unmet } from './readiness.js';
import { hasCompleteOverride, hasStaleVerdict } from './review-health.js';

/** What stops a merge. */
export type MergeBlockerCode =
  | 'not-merge-ready'
  | 'dependencies-not-satisfied'
  | 'rejection-conflict'
  | 'wp-file-unreadable'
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
  const waitsOn = unmet(wp);
  const checks: readonly (readonly [boolean, MergeBlockerCode, string])[] = [
    [!wp.state.isMergeReady, 'not-merge-ready', `is ${wp.lane}. It must be approved or done`],
    [
      waitsOn.length > 0,
      'dependencies-not-satisfied',
      `depends on ${listSome(waitsOn)}, which must be approved or done`,
    ],
    [
      hasStaleVerdict(wp) && !hasCompleteOverride(wp),
      'rejection-conflict',
      'was rejected in its latest review. Review it again, or record an override',
    ],
    [
      hasRefusedFile(wp),
      'wp-file-unreadable',
      'has a file that cannot be read, so its dependencies are unknown',
    ],
  ];
  return checks
    .filter(([fails]) => fails)
    .map(([, code, text]) => ({ code, wpId: wp.id, message: `${wp.id} ${text}.` }));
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
      : merged.flatMap((wp) => mergeBlockersOf(wp, unmet));
  return { isReady: blockers.length === 0, blockers };
}
