import type { Result } from 'neverthrow';
import type { Brand } from '../schema/brand.js';
import { isDisplayLane, Lane, mapLanes, parseLane, type LaneError } from './lane.js';

/** The coarse stage of a lane, for counts. */
export type ProgressBucket = 'not_started' | 'in_flight' | 'review' | 'terminal';

/** The heading under which Spec Kitty shows a lane. */
export type DisplayCategory =
  'Planned' | 'In Progress' | 'Review' | 'Approved' | 'Done' | 'Blocked' | 'Canceled';

/** What a lane means. Ask this instead of listing lanes; get one from {@link wpStateFor}. */
export interface WPState<L extends Lane = Lane> extends Brand<'WPState'> {
  readonly lane: L;
  /** Done or canceled: no unforced move is left. This is not readiness to merge. */
  readonly isTerminal: boolean;
  readonly isBlocked: boolean;
  /**
   * Planned through approved: neither blocked nor terminal, so a runner still has work to do on it.
   */
  readonly isRunAffecting: boolean;
  /** Approved or done: it may be merged, and it satisfies its dependents. */
  readonly isMergeReady: boolean;
  readonly progressBucket: ProgressBucket;
  readonly displayCategory: DisplayCategory;
}

const MEANINGS: Record<Lane, readonly [ProgressBucket, DisplayCategory, weight: number]> = {
  [Lane.Genesis]: ['not_started', 'Planned', 0],
  [Lane.Uninitialized]: ['not_started', 'Planned', 0],
  [Lane.Planned]: ['not_started', 'Planned', 0],
  [Lane.Claimed]: ['in_flight', 'In Progress', 0.05],
  [Lane.InProgress]: ['in_flight', 'In Progress', 0.3],
  [Lane.ForReview]: ['review', 'Review', 0.6],
  [Lane.InReview]: ['review', 'In Progress', 0.7],
  [Lane.Approved]: ['review', 'Approved', 0.8],
  [Lane.Done]: ['terminal', 'Done', 1],
  [Lane.Blocked]: ['in_flight', 'Blocked', 0],
  [Lane.Canceled]: ['terminal', 'Canceled', 0],
};

const STATES = mapLanes((lane) => {
  const [progressBucket, displayCategory] = MEANINGS[lane];
  const isTerminal = progressBucket === 'terminal';
  const isBlocked = lane === Lane.Blocked;
  return Object.freeze({
    lane,
    isTerminal,
    isBlocked,
    isRunAffecting: isDisplayLane(lane) && !isTerminal && !isBlocked,
    isMergeReady: lane === Lane.Approved || lane === Lane.Done,
    progressBucket,
    displayCategory,
  }) as WPState;
});

/**
 * The state of a lane. The same lane always gives the same frozen object.
 *
 * @example
 * ```ts
 * import { Lane, wpStateFor } from 'worklanes';
 *
 * const { isMergeReady, isTerminal } = wpStateFor(Lane.Approved);
 * console.log(isMergeReady, isTerminal); // true false
 * ```
 */
export function wpStateFor<L extends Lane>(lane: L): WPState<L> {
  return STATES[lane] as WPState<L>;
}

/** Reads a lane name, or an object with a `lane` such as a state after a JSON round trip. */
export function parseWPState(input: unknown): Result<WPState, LaneError> {
  const name = typeof input === 'object' && input !== null && 'lane' in input ? input.lane : input;
  return parseLane(name).map(wpStateFor);
}

/** The share of a work package that counts as finished in this lane, from 0 to 1. */
export function laneWeight(lane: Lane): number {
  return MEANINGS[lane][2];
}
