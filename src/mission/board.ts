import { groupBy } from '../collection/group.js';
import { isDisplayLane, Lane, mapLanes, type DisplayLane } from '../lane/lane.js';
import type { ProgressBucket } from '../lane/state.js';
import { readyWorkPackages } from './entry.js';
import type { Mission } from './mission.js';
import { progressOf, type Progress } from './progress.js';
import type { WorkPackage } from './work-package.js';

/** A mission's work packages, grouped and counted. */
export interface Board {
  /** Every lane, empty ones too. Work packages with no lane yet are under `Lane.Genesis`. */
  readonly lanes: Readonly<Record<Lane, readonly WorkPackage[]>>;
  readonly counts: Readonly<Record<Lane, number>>;
  /** The work packages that have a lane or a file. One with only a file is not started. */
  readonly buckets: Readonly<Record<ProgressBucket, readonly WorkPackage[]>>;
  /** Of the work packages in `buckets`. */
  readonly progress: Progress;
  /** Planned, with a readable file and every dependency merge-ready. They can run in parallel. */
  readonly ready: readonly WorkPackage[];
}

/** An id that has only annotations, and no file, gets no card. */
export function isOnBoard(wp: { readonly lane: Lane; readonly file?: string | null }): boolean {
  return isDisplayLane(wp.lane) || wp.file !== null;
}

/**
 * The kanban board of a mission.
 *
 * @example
 * ```ts
 * import { boardOf, Lane } from 'worklanes';
 * import { readMission } from 'worklanes/node';
 *
 * const read = await readMission('kitty-specs/001-garden-shed');
 * if (read.isErr()) throw new Error(read.error.message);
 * const mission = read.value;
 * const { counts, ready } = boardOf(mission);
 * console.log(counts[Lane.Planned], ready[0]?.id); // 2 WP05
 * ```
 */
export function boardOf(mission: Mission): Board {
  const byLane = groupBy(mission.workPackages, ({ lane }) => lane);
  const displayed = mission.workPackages.filter(isOnBoard);
  const byBucket = groupBy(displayed, ({ state }) => state.progressBucket);
  return {
    lanes: mapLanes((lane) => byLane.get(lane) ?? []),
    counts: mapLanes((lane) => byLane.get(lane)?.length ?? 0),
    buckets: {
      not_started: [],
      in_flight: [],
      review: [],
      terminal: [],
      ...Object.fromEntries(byBucket),
    },
    progress: progressOf(displayed),
    ready: readyWorkPackages(mission),
  };
}

/** One column of a board. */
export interface Column<Name extends string, Item> {
  readonly name: Name;
  readonly workPackages: readonly Item[];
}

/**
 * Groups work packages into your own columns, in the order in which `columns` first names them.
 * Leaving out a displayed lane does not compile, so no card can fall off the board. One that has
 * no lane yet goes with the planned ones, unless you give `Lane.Genesis` a column.
 */
export function columnsOf<const Name extends string, Item extends { readonly lane: Lane }>(
  workPackages: readonly Item[],
  columns: Readonly<Record<DisplayLane, Name> & Partial<Record<Lane, Name>>>,
): Column<Name, Item>[] {
  const byName = groupBy(
    workPackages,
    (wp) => columns[wp.lane] ?? (isOnBoard(wp) ? columns[Lane.Planned] : undefined),
  );
  return [...new Set(Object.values(columns) as Name[])].map((name) => ({
    name,
    workPackages: byName.get(name) ?? [],
  }));
}
