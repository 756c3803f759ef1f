import { compareText } from '../input/text.js';
import { Lane } from '../lane/lane.js';
import type { TransitionRow } from './rows.js';
import { baseOrder, isRollback, losesTie, replayOrder } from './rule-set.js';
import type { Place, RuleSet, Sequence } from './rule-set.js';

export function isSeed({ actor }: TransitionRow): boolean {
  // The first test is only for speed: this runs several times for every row.
  return actor[0] === 'm' && actor.startsWith('migration:');
}

const isFromApproved = (row: TransitionRow) => row.from === Lane.Approved && !isSeed(row);
const isEntry = (row: TransitionRow) =>
  row.to === Lane.Approved && row.from !== Lane.Approved && !isSeed(row);
const isExit = (row: TransitionRow) => row.to !== Lane.Approved && isFromApproved(row);

/**
 * An exit from `approved` that is stamped before any entry came from a slow clock. This pairs each
 * such exit with the entry that it must follow.
 */
function pairEarlyExits(
  rows: readonly TransitionRow[],
): Map<TransitionRow, TransitionRow | undefined> {
  const followsSeededApproval = (index: number) => {
    const previous = rows[index - 1];
    return previous?.to === Lane.Approved && isSeed(previous);
  };
  const excused = new Set(rows.filter((row, index) => isExit(row) && followsSeededApproval(index)));
  const crossings = rows
    .filter((row) => isEntry(row) || isExit(row))
    .sort((a, b) => compareText(a.instant, b.instant) || Number(isExit(a)) - Number(isExit(b)));
  const open: TransitionRow[] = [];
  const early: TransitionRow[] = [];
  for (const row of crossings) {
    if (isEntry(row)) open.push(row);
    else if (!open.pop() && !excused.has(row)) early.push(row);
  }
  return new Map(early.map((exit, index) => [exit, open[index]]));
}

/** Rows can only move when one that leaves `approved` is stamped no later than an entry. */
function mayMove(rows: readonly TransitionRow[]): boolean {
  const firstLeaving = rows.find(isFromApproved);
  if (!firstLeaving) return false;
  const lastEntry = rows.findLast(isEntry);
  return lastEntry !== undefined && firstLeaving.instant <= lastEntry.instant;
}

function order(rows: readonly TransitionRow[]): Sequence {
  if (!mayMove(rows)) return { rows };
  const entryByExit = pairEarlyExits(rows);
  const entryInstants = new Set(rows.filter(isEntry).map(({ instant }) => instant));
  const moved = new Map<TransitionRow, Place>();
  let floor = '';
  for (const row of rows) {
    floor = entryByExit.get(row)?.instant ?? floor;
    if (row.instant < floor) moved.set(row, { instant: floor, rank: 2 });
    else if (isFromApproved(row) && entryInstants.has(row.instant)) {
      moved.set(row, { instant: row.instant, rank: 1 });
    }
  }
  return { rows: rows.toSorted(replayOrder(moved)), moved };
}

const arbiter: RuleSet['arbiter'] = (rows) => {
  const lastFromApproved = rows.findLast(isFromApproved);
  /** An approval that ended the same review as the rollback, and that nothing was built on. */
  const isRival = (row: TransitionRow, rollback: TransitionRow) =>
    row.to === Lane.Approved &&
    row.from === rollback.from &&
    (!lastFromApproved || baseOrder(lastFromApproved, row) <= 0);

  return (row, holder) => {
    const seed = isSeed(row);
    if (isRollback(row)) {
      if (!seed || (isSeed(holder) && isRollback(holder)) || isRival(holder, row)) return undefined;
    } else if (!seed && isSeed(holder) && !(isRollback(holder) && isRival(row, holder))) {
      return undefined;
    }
    if (losesTie(row, holder)) return 'rollback-wins-tie';
    if (row.force || row.from === holder.to) return undefined;
    return seed ? 'superseded-seed' : 'stale-from-lane';
  };
};

/** A row applies only when its writer knew the lane, so a stale approval cannot hide a rejection. */
export const CAUSAL: RuleSet = { isSeed, order, arbiter, remembersClaims: true };
