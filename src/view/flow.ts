import { Lane, LANES } from '../lane/lane.js';
import { wpStateFor } from '../lane/state.js';
import { isAtWork } from '../log/rule-set.js';
import { appliedByWP } from '../log/history.js';
import { isBackfill, isMadeUp } from '../log/made-up.js';
import type { TransitionRow } from '../log/rows.js';
import type { WPId } from '../log/wp-id.js';
import type { Mission } from '../mission/mission.js';
import type { Problem } from '../problem/problem.js';
import { isReviewClaim, isSentinel } from '../review/reference.js';
import { isBlank } from '../text/text.js';
import { instantOf, invalidTime, millisecondsOf, type Time } from '../time/instant.js';

/** How one work package moved through the lanes. A figure that the log cannot support is null. */
export interface WPFlow {
  readonly id: WPId;
  /**
   * Milliseconds in each lane that it has been in, other than a last `done` or `canceled`. A review
   * that an older Spec Kitty began with a move to `in_progress` counts as `in_review`.
   */
  readonly timeInLane: Readonly<Partial<Record<Lane, number | null>>>;
  /** From its planning until it was approved for good. */
  readonly leadTimeMs: number | null;
  /** From its first claim until it was approved for good. */
  readonly cycleTimeMs: number | null;
  /**
   * How often it was sent back from `in_review`, or from elsewhere with a verdict or feedback.
   * Withdrawing, unblocking and reopening do not count.
   */
  readonly rejections: number | null;
  /** Whether it was first approved before any rejection. Null until it is approved. */
  readonly isFirstPass: boolean | null;
}

/** The flow of a mission's work packages, and the sums over those whose figure is known. */
export interface Flow {
  readonly workPackages: readonly WPFlow[];
  readonly timeInLane: Readonly<Partial<Record<Lane, number>>>;
  readonly medianLeadTimeMs: number | null;
  readonly medianCycleTimeMs: number | null;
  readonly rejections: number | null;
  /** From 0 to 1. */
  readonly firstPassRate: number | null;
  /** Has an entry when `now` is not a valid time. The stays that are still open are then null. */
  readonly diagnostics: readonly Problem<'invalid-request'>[];
}

/** A row that changed the lane. `time` is null when the row was made up. */
interface Arrival {
  readonly row: TransitionRow;
  readonly lane: Lane;
  readonly time: number | null;
}

/** Older Spec Kitty began a review with a move to `in_progress`, marked by a sentinel. */
const isOldReviewClaim = ({ to, reviewRef }: TransitionRow) =>
  to === Lane.InProgress && isReviewClaim(reviewRef);

function arrivalsIn(rows: readonly TransitionRow[]): Arrival[] {
  const arrivals: Arrival[] = [];
  for (const row of rows) {
    const lane = isOldReviewClaim(row) ? Lane.InReview : row.to;
    if (lane !== arrivals.at(-1)?.lane)
      arrivals.push({ row, lane, time: isMadeUp(row) ? null : millisecondsOf(row.instant) });
  }
  return arrivals;
}

/** Null when either end is unknown, or a wrong clock puts them out of order. */
function span(start: number | null | undefined, end: number | null | undefined): number | null {
  return typeof start === 'number' && typeof end === 'number' && end >= start ? end - start : null;
}

function timeInLaneOf(arrivals: readonly Arrival[], now: number | null): WPFlow['timeInLane'] {
  const times: Partial<Record<Lane, number | null>> = {};
  for (const [index, { lane, time }] of arrivals.entries()) {
    const next = arrivals[index + 1];
    if (!next && wpStateFor(lane).isTerminal) break;
    const [sum = 0, stay] = [times[lane], span(time, next ? next.time : now)];
    times[lane] = sum === null || stay === null ? null : sum + stay;
  }
  return times;
}

const isAccepted = ({ lane }: Arrival) => wpStateFor(lane).isMergeReady;

/** Leaving `approved` or `done` is a reopening, and taking work back with no word on it is a withdrawal. */
function isRejection({ row, lane, time }: Arrival, previous: Arrival | undefined): boolean {
  if (!previous || time === null || isAccepted(previous) || previous.lane === Lane.Blocked)
    return false;
  if (lane !== Lane.Planned && !isAtWork(lane)) return false;
  const hasFeedback = !isBlank(row.reviewRef) && !isSentinel(row.reviewRef ?? '');
  if (previous.lane === Lane.ForReview)
    return hasFeedback || (row.reviewResult ?? row.evidence) !== null;
  return previous.lane === Lane.InReview || (lane === Lane.Planned && hasFeedback);
}

function flowOfOne(id: WPId, applied: readonly TransitionRow[], now: number | null): WPFlow {
  const rows = applied.filter((row) => !isBackfill(row));
  const arrivals = arrivalsIn(rows);
  const finish = arrivals[arrivals.findLastIndex((arrival) => !isAccepted(arrival)) + 1];
  const firstReal = rows.find((row) => !isMadeUp(row));
  const start = arrivals.find(({ row }) => isAtWork(row.to));
  const rejected = arrivals.map((arrival, index) => isRejection(arrival, arrivals[index - 1]));
  const approval = arrivals.findIndex(isAccepted);
  // A backfill ended its last real stay, so the length of that stay is unknown.
  const isStayOpen = applied.at(-1)?.to === rows.at(-1)?.to;
  return {
    id,
    timeInLane: timeInLaneOf(arrivals, isStayOpen ? now : null),
    leadTimeMs:
      firstReal?.to === Lane.Planned ? span(millisecondsOf(firstReal.instant), finish?.time) : null,
    cycleTimeMs: start?.lane === Lane.InReview ? null : span(start?.time, finish?.time),
    rejections: firstReal ? rejected.filter(Boolean).length : null,
    isFirstPass:
      typeof arrivals[approval]?.time === 'number'
        ? !rejected.slice(0, approval).includes(true)
        : null,
  };
}

function median(values: readonly number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}

const sumOf = (values: readonly number[]) =>
  values.length === 0 ? null : values.reduce((a, b) => a + b);

/**
 * Time in each lane, lead and cycle time, rejections and first-pass approval. A stay that is still
 * open runs until `now`.
 *
 * A row that a migration made up gives no figure. Its actor is `migration` or starts with
 * `migration:`, or its reason starts with `historical_frontmatter_to_jsonl`, `historical migration`,
 * `bootstrap from frontmatter`, `sync from frontmatter` or `backfill:`.
 *
 * @example
 * ```ts
 * import { flowOf } from 'worklanes';
 * import { readMission } from 'worklanes/node';
 *
 * const read = await readMission('kitty-specs/001-garden-shed');
 * if (read.isErr()) throw new Error(read.error.message);
 * const mission = read.value;
 * const flow = flowOf(mission, { now: new Date() });
 * console.log(flow.medianCycleTimeMs, flow.firstPassRate); // 240000 1
 * ```
 */
export function flowOf(mission: Mission, options: { readonly now: Time }): Flow {
  const { now } = { ...options };
  const instant = instantOf(now);
  const nowMs = instant ? millisecondsOf(instant) : null;
  const applied = appliedByWP(mission.log);
  const workPackages = mission.workPackages.map(({ id }) =>
    flowOfOne(id, applied.get(id) ?? [], nowMs),
  );
  const known = <T>(figure: (flow: WPFlow) => T | null) =>
    workPackages.map(figure).filter((value) => value !== null);
  const timeInLane: Partial<Record<Lane, number>> = {};
  for (const flow of workPackages) {
    for (const lane of LANES) {
      const time = flow.timeInLane[lane];
      if (typeof time === 'number') timeInLane[lane] = (timeInLane[lane] ?? 0) + time;
    }
  }
  const passes = known(({ isFirstPass }) => isFirstPass);
  return {
    workPackages,
    timeInLane,
    medianLeadTimeMs: median(known(({ leadTimeMs }) => leadTimeMs)),
    medianCycleTimeMs: median(known(({ cycleTimeMs }) => cycleTimeMs)),
    rejections: sumOf(known(({ rejections }) => rejections)),
    firstPassRate: passes.length === 0 ? null : passes.filter(Boolean).length / passes.length,
    diagnostics: instant ? [] : [invalidTime('now', now)],
  };
}
