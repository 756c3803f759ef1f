import { DISPLAY_LANES, wpStateFor } from 'worklanes';
import type { DisplayCategory, DisplayLane, Lane } from 'worklanes';

const columnOf = (lane: Lane) => wpStateFor(lane).displayCategory;

/** Spec Kitty's own headings, in board order. */
export const COLUMNS = Object.fromEntries(
  DISPLAY_LANES.map((lane) => [lane, columnOf(lane)]),
) as Record<DisplayLane, DisplayCategory>;

/** A lane as the page shows it: its name, in the colour of its column. */
export const badgeOf = (lane: Lane) => ({
  label: lane.replaceAll('_', ' '),
  column: columnOf(lane),
});

export type Badge = ReturnType<typeof badgeOf>;

const depthOf = (lane: Lane) => Number(wpStateFor(lane).isTerminal);

/** Work that has ended comes last, so that it lies at the bottom of a stacked chart. */
const STACK = DISPLAY_LANES.toSorted((a, b) => depthOf(a) - depthOf(b));

/** Adds up the lanes of each column, in stacking order. */
export function totalsByColumn(counts: Readonly<Record<Lane, number>>) {
  const totals = new Map<DisplayCategory, number>();
  for (const lane of STACK)
    totals.set(columnOf(lane), (totals.get(columnOf(lane)) ?? 0) + counts[lane]);
  return [...totals].map(([column, total]) => ({ column, total }));
}
