import { Lane, type Move } from '../lane/lane.js';
import { compareText } from '../text/text.js';
import type { RowBase, TransitionRow } from './rows.js';

/** Why a transition did not decide its work package's lane. */
export type SetAsideReason =
  'duplicate-id' | 'rollback-wins-tie' | 'superseded-seed' | 'stale-from-lane';

/** One work package's transitions in the order in which they are replayed. */
export interface Sequence {
  readonly rows: readonly TransitionRow[];
  /** The rows that are replayed later than their own time, with that later place. */
  readonly moved?: ReadonlyMap<TransitionRow, Place> | undefined;
}

/** A place in the replay. Among equal instants, a higher rank is later. */
export interface Place {
  readonly instant: string;
  readonly rank: number;
}

/** What differs between the ways of reading a log. The fold itself is shared. */
export interface RuleSet {
  /** Whether the row is a backfill, which real rows outrank. */
  readonly isBackfill: (row: TransitionRow) => boolean;
  /** Orders one work package's rows, given in base order. */
  readonly order: (rows: readonly TransitionRow[]) => Sequence;
  /**
   * Decides whether a row counts after the last one that did. `rows` are all its work package's, in
   * base order.
   */
  readonly judge: (
    rows: readonly TransitionRow[],
  ) => (row: TransitionRow, previous: TransitionRow) => SetAsideReason | undefined;
  /**
   * Whether rows that were set aside count after all, because a slow clock stamped them. `run` came
   * just before the last applied row, and `next` comes just after it.
   */
  readonly isBridge: (
    run: readonly TransitionRow[],
    applied: readonly TransitionRow[],
    next: TransitionRow,
  ) => boolean;
  /** Whether a claim survives a release that was written before it. */
  readonly remembersClaims: boolean;
}

/** By time, then by id. */
export function baseOrder(a: RowBase, b: RowBase): number {
  if (a.instant < b.instant) return -1;
  return a.instant > b.instant ? 1 : compareText(a.eventId, b.eventId);
}

/** The order of the replay, across work packages too. */
export function replayOrder(moved: ReadonlyMap<RowBase, Place>) {
  return (a: RowBase, b: RowBase): number => {
    const placeOfA = moved.get(a);
    const placeOfB = moved.get(b);
    if (!placeOfA && !placeOfB) return baseOrder(a, b);
    return (
      compareText((placeOfA ?? a).instant, (placeOfB ?? b).instant) ||
      (placeOfA?.rank ?? 0) - (placeOfB?.rank ?? 0) ||
      baseOrder(a, b)
    );
  };
}

/** Whether a work package in this lane has an implementer at work on it. */
export const isAtWork = (lane: Lane) => lane === Lane.Claimed || lane === Lane.InProgress;

/** Whether a review sent the work back. */
export function isRollback({ from, to, reviewRef }: TransitionRow): boolean {
  const leavesReview = from === Lane.InReview || (from === Lane.ForReview && reviewRef !== null);
  return leavesReview && (to === Lane.Planned || isAtWork(to));
}

export function isClaim({ from, to }: Move): boolean {
  return from === Lane.Planned && to === Lane.Claimed;
}

export function losesTie(row: TransitionRow, previous: TransitionRow): boolean {
  return previous.instant === row.instant && isRollback(previous) && !isRollback(row);
}

const judgeByTime = (row: TransitionRow, previous: TransitionRow) =>
  losesTie(row, previous) ? 'rollback-wins-tie' : undefined;

/** The latest row wins, as in Spec Kitty 3.2. */
export const CHRONOLOGICAL: RuleSet = {
  isBackfill: () => false,
  order: (rows) => ({ rows }),
  judge: () => judgeByTime,
  isBridge: () => false,
  remembersClaims: false,
};
