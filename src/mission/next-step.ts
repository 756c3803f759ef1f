import { isDisplayLane, Lane } from '../lane/lane.js';
import { allowedTargets } from '../lane/table.js';
import type { WPId } from '../log/wp-id.js';
import { listSome } from '../problem/problem.js';
import { readyWorkPackages, unreadableLanes } from './entry.js';
import { mergeReadinessOf, type MergeBlocker } from './merge-readiness.js';
import type { Mission } from './mission.js';
import { awaitsClaim, hasUnknownDependencies, withoutCanceled } from './readiness.js';
import type { WorkPackage } from './work-package.js';

/** Why a mission cannot go on. */
export type BlockedReason =
  | 'review-in-progress'
  | 'wp-blocked'
  | 'wp-file-unreadable'
  | 'not-finalized'
  | 'dependencies-not-satisfied'
  | 'all-canceled'
  | 'mission-closed'
  | MergeBlocker['code'];

/** What a mission needs next, the work package that it concerns, and why. */
export type NextStep = { readonly message: string } & (
  | {
      readonly kind: 'implement';
      readonly wpId: WPId;
      readonly reason: 'claimable' | 'being-implemented';
    }
  | { readonly kind: 'review'; readonly wpId: WPId; readonly reason: 'awaiting-review' }
  | { readonly kind: 'merge'; readonly wpId: null; readonly reason: 'all-merge-ready' }
  | {
      readonly kind: 'complete';
      readonly wpId: null;
      readonly reason: 'all-done' | 'merged' | 'discarded';
    }
  | { readonly kind: 'blocked'; readonly wpId: WPId | null; readonly reason: BlockedReason }
);

/** The phase of a mission's run. It is not a `Lane`. */
export type MissionPhase =
  'discovery' | 'specify' | 'plan' | 'tasks' | 'implement' | 'review' | 'accept' | 'done';

type Test = (wp: WorkPackage) => boolean;

const isBeingImplemented: Test = ({ state }) =>
  state.progressBucket === 'in_flight' && !state.isBlocked;
const awaitsReview: Test = ({ lane }) => allowedTargets(lane).includes(Lane.InReview);

/** The first that some work package matches is the one to act on. */
const OBSTACLES: readonly (readonly [BlockedReason, Test, string])[] = [
  [
    'review-in-progress',
    ({ lane }) => lane === Lane.InReview,
    'is in review. Wait for the verdict',
  ],
  ['wp-blocked', ({ state }) => state.isBlocked, 'is blocked. Unblock or cancel it'],
  ['not-finalized', ({ lane }) => !isDisplayLane(lane), 'has no lane yet. Seed it'],
  [
    'wp-file-unreadable',
    (wp) => awaitsClaim(wp) && (!wp.metadata || hasUnknownDependencies(wp)),
    'has no file that says what it depends on. Repair or restore it',
  ],
  [
    'dependencies-not-satisfied',
    awaitsClaim,
    'waits on a dependency that is canceled with no reason, unknown or on a cycle',
  ],
];

const ALL_DONE: NextStep = {
  kind: 'complete',
  wpId: null,
  reason: 'all-done',
  message: 'Every work package is done.',
};

const blocked = (reason: BlockedReason, message: string, wpId: WPId | null = null): NextStep => ({
  kind: 'blocked',
  wpId,
  reason,
  message,
});

/**
 * Decides from the board what to do now. Canceled work packages are left out.
 *
 * `storedPhase` is the phase that your runner last saved. It stands, as `blocked` with the reason
 * `not-finalized`, until the mission has `tasks.md` and a work package file. Then the board overrides it.
 *
 * @example
 * ```ts
 * import { nextStep } from 'worklanes';
 * import { readMission } from 'worklanes/node';
 *
 * const read = await readMission('kitty-specs/001-garden-shed');
 * if (read.isErr()) throw new Error(read.error.message);
 * const mission = read.value;
 * const { kind, reason, wpId } = nextStep(mission);
 * console.log(kind, reason, wpId); // implement claimable WP05
 * ```
 */
export function nextStep(
  mission: Mission,
  options?: { readonly storedPhase?: MissionPhase | undefined },
): NextStep {
  const { lifecycle } = mission;
  const isAllDone = (wps: readonly WorkPackage[]) =>
    wps.length > 0 && wps.every(({ lane }) => lane === Lane.Done);
  if (isAllDone(withoutCanceled(mission))) return ALL_DONE;
  if (lifecycle === 'merged' || lifecycle === 'discarded')
    return {
      kind: 'complete',
      wpId: null,
      reason: lifecycle,
      message: `The mission is ${lifecycle}.`,
    };
  const isFinalized =
    mission.documents.includes('tasks.md') && mission.workPackages.some(({ file }) => file);
  if (options?.storedPhase && !isFinalized) {
    return blocked(
      'not-finalized',
      `The tasks are not finalized. Go on with the ${options.storedPhase} phase.`,
    );
  }
  if (mission.workPackages.length === 0)
    return blocked('not-finalized', 'The mission has no work packages yet.');
  const active = withoutCanceled(mission);
  if (active.length === 0) return blocked('all-canceled', 'Every work package is canceled.');

  const open = active.find(({ state }) => !state.isMergeReady);
  if (open && (lifecycle === 'accepted' || mission.archived)) {
    const state = mission.archived ? 'archived' : lifecycle;
    return blocked(
      'mission-closed',
      `The mission is ${state}, but ${open.id} is not finished.`,
      open.id,
    );
  }

  const lanes = unreadableLanes(mission);
  if (lanes) return blocked(lanes.code, lanes.message);

  const [claimable] = readyWorkPackages(mission);
  if (claimable) {
    return {
      kind: 'implement',
      wpId: claimable.id,
      reason: 'claimable',
      message: `${claimable.id} can be claimed.`,
    };
  }
  const started = active.find(isBeingImplemented);
  if (started) {
    return {
      kind: 'implement',
      wpId: started.id,
      reason: 'being-implemented',
      message: `${started.id} is being implemented.`,
    };
  }
  const submitted = active.find(awaitsReview);
  if (submitted) {
    return {
      kind: 'review',
      wpId: submitted.id,
      reason: 'awaiting-review',
      message: `${submitted.id} awaits review.`,
    };
  }
  for (const [reason, test, text] of OBSTACLES) {
    const wp = active.find(test);
    if (wp) return blocked(reason, `${wp.id} ${text}.`, wp.id);
  }
  const blocker = mergeReadinessOf(mission).blockers.at(0);
  if (blocker) return blocked(blocker.code, blocker.message, blocker.wpId);
  const unmerged = active.filter(({ state }) => !state.isTerminal).map(({ id }) => id);
  return {
    kind: 'merge',
    wpId: null,
    reason: 'all-merge-ready',
    message: `Ready to merge: ${listSome(unmerged)}.`,
  };
}

/** Whether a runner may leave a phase. A work package in review, or with no lane, holds back both. */
export function isPhaseFinished(mission: Mission, phase: 'implement' | 'review'): boolean {
  return withoutCanceled(mission).every(
    (wp) => wp.state.isMergeReady || (phase === 'implement' && awaitsReview(wp)),
  );
}
