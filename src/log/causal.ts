import { compareText } from '../input/text.js';
import { Lane } from '../lane/lane.js';
import type { TransitionRow } from './rows.js';
import {
  baseOrder,
  isRollback,
  losesTie,
  replayOrder,
  type Place,
  type RuleSet,
  type Sequence,
} from './rule-set.js';

export function isSeed({ actor }: TransitionRow): boolean {
  return actor.startsWith('migration:');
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
  let lastEntry: TransitionRow | undefined;
  let firstLeaving: TransitionRow | undefined;
  for (const row of rows) {
    if (row.from === Lane.Approved) firstLeaving ??= row;
    else if (row.to === Lane.Approved) lastEntry = row;
  }
  return (
    firstLeaving !== undefined &&
    lastEntry !== undefined &&
    firstLeaving.instant <= lastEntry.instant
  );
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

/** An approval that ended the same review as the rollback, and that nothing was built on. */
function isRival(
  row: TransitionRow,
  rollback: TransitionRow,
  lastFromApproved: TransitionRow | undefined,
): boolean {
  return (
    row.to === Lane.Approved &&
    row.from === rollback.from &&
    (!lastFromApproved || baseOrder(lastFromApproved, row) <= 0)
  );
}

const arbiter: RuleSet['arbiter'] = (rows) => {
  let landmark: { lastFromApproved: TransitionRow | undefined } | undefined;
  return (row, holder) => {
    const isTie = losesTie(row, holder);
    if (!isTie && (row.force || row.from === holder.to)) return undefined;

    // The row does not follow its holder. It counts only if it outranks it.
    const { lastFromApproved } = (landmark ??= { lastFromApproved: rows.findLast(isFromApproved) });
    const outranks = isRollback(row)
      ? !isSeed(row) ||
        (isSeed(holder) && isRollback(holder)) ||
        isRival(holder, row, lastFromApproved)
      : !isSeed(row) &&
        isSeed(holder) &&
        !(isRollback(holder) && isRival(row, holder, lastFromApproved));
    if (outranks) return undefined;
    if (isTie) return 'rollback-wins-tie';
    return isSeed(row) ? 'superseded-seed' : 'stale-from-lane';
  };
};

/** A row applies only when its writer knew the lane, so a stale approval cannot hide a rejection. */
export const CAUSAL: RuleSet = { isSeed, order, arbiter, remembersClaims: true };
