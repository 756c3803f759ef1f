import { Lane, LANES } from '../lane/lane.js';
import { wpStateFor, type WPState } from '../lane/state.js';

/** The name of a lane's member, such as `InProgress`. */
export function memberOf(lane: Lane): string {
  return Object.keys(Lane)[LANES.indexOf(lane)] ?? lane;
}

const FLAGS = ['isTerminal', 'isMergeReady', 'isRunAffecting'] as const;

/** What to ask a `WPState` instead of listing these lanes, if one question covers exactly them. */
export function stateTestFor(lanes: ReadonlySet<Lane>): string | undefined {
  const selects = (test: (state: WPState) => boolean) =>
    LANES.every((lane) => test(wpStateFor(lane)) === lanes.has(lane));
  const [first] = lanes;
  if (first === undefined || lanes.size === 1) return undefined;
  const bucket = wpStateFor(first).progressBucket;
  const byBucket = selects(({ progressBucket }) => progressBucket === bucket)
    ? `progressBucket === '${bucket}'`
    : undefined;
  return FLAGS.find((flag) => selects((state) => state[flag])) ?? byBucket;
}
