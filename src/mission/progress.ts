import { Lane } from '../lane/lane.js';
import { laneWeight, wpStateFor } from '../lane/state.js';
import { compareText } from '../text/text.js';

/** Three measures of how far work has come. Percentages run from 0 to 100 and are not rounded. */
export interface Progress {
  readonly total: number;
  readonly done: number;
  /** Approved or done. */
  readonly mergeReady: number;
  readonly donePercent: number;
  readonly mergeReadyPercent: number;
  /** Gives each lane partial credit: 0.3 for in progress, 0.8 for approved, and so on. */
  readonly weightedPercent: number;
}

/** Your own weights for the weighted measure. */
export interface ProgressWeights {
  /** The size of each work package, by id. The default is 1. */
  readonly workPackages?: Readonly<Record<string, number>> | undefined;
  /** The credit for a lane, from 0 to 1. */
  readonly lanes?: Readonly<Partial<Record<Lane, number>>> | undefined;
}

const percent = (part: number, whole: number) => (whole === 0 ? 0 : (part / whole) * 100);

/** Measures any work packages: a mission's, a snapshot's or a selection. Canceled ones count in the total. */
export function progressOf(
  workPackages: readonly { readonly id: string; readonly lane: Lane }[],
  weights: ProgressWeights = {},
): Progress {
  const sizes = new Map(Object.entries(weights.workPackages ?? {}));
  let [done, mergeReady, earned, possible] = [0, 0, 0, 0];
  // Sorted, because a sum of fractions depends on its order.
  for (const { id, lane } of workPackages.toSorted((a, b) => compareText(a.id, b.id))) {
    const size = sizes.get(id) ?? 1;
    if (lane === Lane.Done) done++;
    if (wpStateFor(lane).isMergeReady) mergeReady++;
    earned += size * (weights.lanes?.[lane] ?? laneWeight(lane));
    possible += size;
  }
  const total = workPackages.length;
  return {
    total,
    done,
    mergeReady,
    donePercent: percent(done, total),
    mergeReadyPercent: percent(mergeReady, total),
    weightedPercent: percent(earned, possible),
  };
}
