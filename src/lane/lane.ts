import { err, ok, type Result } from 'neverthrow';
import type { Problem } from '../problem/problem.js';

/**
 * Where a work package stands. A member is the string that the event log stores, but a raw string
 * is not assignable to it: get one from {@link parseLane}.
 */
export enum Lane {
  /**
   * No transition yet: the lane that seeding starts from, and that a `WorkPackage` has until then.
   */
  Genesis = 'genesis',
  /** No transition yet: what `reduceLog` gives a work package that has only annotations. */
  Uninitialized = 'uninitialized',
  Planned = 'planned',
  Claimed = 'claimed',
  InProgress = 'in_progress',
  ForReview = 'for_review',
  InReview = 'in_review',
  Approved = 'approved',
  Done = 'done',
  Blocked = 'blocked',
  Canceled = 'canceled',
}

/** A lane that a board shows. */
export type DisplayLane = Exclude<Lane, Lane.Genesis | Lane.Uninitialized>;

/** All eleven lanes. */
export const LANES: readonly Lane[] = Object.freeze(Object.values(Lane));

/** Whether a board shows this lane. The others mean that a work package has no transition yet. */
export function isDisplayLane(lane: Lane): lane is DisplayLane {
  return lane !== Lane.Genesis && lane !== Lane.Uninitialized;
}

/** The nine displayed lanes, in board order. */
export const DISPLAY_LANES: readonly DisplayLane[] = Object.freeze(LANES.filter(isDisplayLane));

/** The input names no lane. */
export type LaneError = Problem<'unknown-lane'>;

const LANES_BY_NAME: ReadonlyMap<unknown, Lane> = new Map<string, Lane>([
  ...LANES.map((lane) => [lane, lane] as const),
  ['doing', Lane.InProgress],
]);

/** The lane that a value spells exactly, or by its alias. */
export function laneNamed(name: unknown): Lane | undefined {
  return LANES_BY_NAME.get(name);
}

/**
 * Reads a lane name, ignoring case and surrounding space. `doing` is `Lane.InProgress`.
 *
 * @example
 * ```ts
 * import { parseLane } from 'worklanes';
 *
 * console.log(parseLane('doing').unwrapOr(null)); // in_progress
 * console.log(parseLane('finished').isErr()); // true
 * ```
 */
export function parseLane(input: unknown): Result<Lane, LaneError> {
  const isText = typeof input === 'string';
  const lane = laneNamed(input) ?? (isText ? laneNamed(input.trim().toLowerCase()) : undefined);
  if (lane !== undefined) return ok(lane);
  const given = isText ? JSON.stringify(input.slice(0, 40)) : `A value of type ${typeof input}`;
  return err({
    code: 'unknown-lane',
    message: `${given} is not a lane. Use one of: ${DISPLAY_LANES.join(', ')}.`,
  });
}

/** Builds a record with a value for every lane. */
export function mapLanes<T>(valueFor: (lane: Lane) => T): Record<Lane, T> {
  const record = {} as Record<Lane, T>;
  for (const lane of LANES) record[lane] = valueFor(lane);
  return record;
}

/** A move from one lane to another. */
export interface Move {
  readonly from: Lane;
  readonly to: Lane;
}
