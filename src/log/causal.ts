import { Lane } from '../lane/lane.js';
import { wpStateFor } from '../lane/state.js';
import { compareText } from '../text/text.js';
import { actorOf, isSameAgent } from './actor.js';
import { isBackfill } from './made-up.js';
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

const isFromApproved = (row: TransitionRow) => row.from === Lane.Approved && !isBackfill(row);
const isEntry = (row: TransitionRow) =>
  row.to === Lane.Approved && row.from !== Lane.Approved && !isBackfill(row);
const isExit = (row: TransitionRow) => row.to !== Lane.Approved && isFromApproved(row);

/**
 * An exit from `approved` that is stamped before any entry came from a slow clock. This pairs each
 * such exit with the entry that it must follow.
 */
function pairEarlyExits(
  rows: readonly TransitionRow[],
): Map<TransitionRow, TransitionRow | undefined> {
  const followsBackfilledApproval = (index: number) => {
    const previous = rows[index - 1];
    return previous?.to === Lane.Approved && isBackfill(previous);
  };
  const excused = new Set(
    rows.filter((row, index) => isExit(row) && followsBackfilledApproval(index)),
  );
  const crossings = rows
    .filter((row) => isEntry(row) || isExit(row))
    .sort((a, b) => compareText(a.instant, b.instant) || Number(isExit(a)) - Number(isExit(b)));
  const open: TransitionRow[] = [];
  const early: TransitionRow[] = [];
  /** The exit that ended the last stay. Another like it was made in a second clone, and is on time. */
  let closing: TransitionRow | undefined;
  for (const row of crossings) {
    if (isEntry(row)) open.push(row);
    else if (open.pop()) closing = row;
    else if (!excused.has(row) && closing?.to !== row.to) early.push(row);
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

/** Whether a row counts although it does not start from the lane that `previous` led to. */
function outranks(
  row: TransitionRow,
  previous: TransitionRow,
  lastFromApproved: TransitionRow | undefined,
): boolean {
  if (!isBackfill(row)) {
    const isMerge = row.from === Lane.Approved && row.to === Lane.Done;
    if (isMerge || isRollback(row)) return true;
    return (
      isBackfill(previous) && !(isRollback(previous) && isRival(row, previous, lastFromApproved))
    );
  }
  return (
    isRollback(row) &&
    ((isBackfill(previous) && isRollback(previous)) || isRival(previous, row, lastFromApproved))
  );
}

const judge: RuleSet['judge'] = (rows) => {
  const lastFromApproved = rows.findLast(isFromApproved);
  return (row, previous) => {
    const isTie = losesTie(row, previous);
    if (!isTie && (row.force || row.from === previous.to)) return undefined;
    if (outranks(row, previous, lastFromApproved)) return undefined;
    if (isTie) return 'rollback-wins-tie';
    return isBackfill(row) ? 'superseded-seed' : 'stale-from-lane';
  };
};

const isBridge: RuleSet['isBridge'] = (run, applied, next) => {
  const lane = applied.at(-1)?.to;
  if (next.from === lane || isBackfill(next)) return false;
  const path = [...run, next];
  const isUnbroken = path.every(({ from }, index) => from === (path[index - 1]?.to ?? lane));
  // A verdict on a review that has ended is a rival's, however it is stamped.
  if (!isUnbroken || lane === Lane.InReview) return false;
  const approval = path.find(({ to }) => wpStateFor(to).isMergeReady);
  const rejection = approval && applied.findLast(isRollback);
  return !approval || !rejection || isSameAgent(actorOf(approval), actorOf(rejection));
};

/** A row counts only when its writer knew the lane, so a stale approval cannot hide a rejection. */
export const CAUSAL: RuleSet = { isBackfill, order, judge, isBridge, remembersClaims: true };
