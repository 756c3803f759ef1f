import { columnsOf, isDisplayLane, Lane, type WorkPackage } from 'worklanes';
import { COLUMNS } from '../../shared/columns.js';
import { LANE_NAMES } from '../../shared/wording.js';

/** A lane as the page shows it: its name, in the colour of its column. */
export const badgeOf = (lane: Lane) => ({
  label: LANE_NAMES[lane],
  column: COLUMNS[isDisplayLane(lane) ? lane : Lane.Planned],
});

export type Badge = ReturnType<typeof badgeOf>;

const hasEnded = (column: string) => Number(column === 'Done' || column === 'Canceled');

/** The size of each column. Work that has ended comes last, to lie at the bottom of a stacked chart. */
export const totalsByColumn = (workPackages: readonly WorkPackage[]) =>
  columnsOf(workPackages, COLUMNS)
    .map((column) => ({ column: column.name, total: column.workPackages.length }))
    .sort((a, b) => hasEnded(a.column) - hasEnded(b.column));
