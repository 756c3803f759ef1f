import { groupBy } from '../collection/group.js';
import { indexed } from '../collection/indexed.js';
import { CAUSAL } from './causal.js';
import type { WPRows } from './claim.js';
import { replayLog, ruleSetFor, type ReduceOptions } from './reduce.js';
import type { AnnotationRow, EventLog, TransitionRow, WPRowBase } from './rows.js';
import { replayOrder, type SetAsideReason } from './rule-set.js';

/** One step of a work package's timeline. */
export interface HistoryEntry {
  readonly row: TransitionRow | AnnotationRow;
  /** Why the row did not count, or null when it did. */
  readonly setAside: SetAsideReason | null;
}

function replayOf(log: EventLog, wpId: string, options?: ReduceOptions) {
  const { replays, setAside } = replayLog(narrowLog(log, [wpId]), ruleSetFor(options));
  return { replay: replays.find(({ status }) => status.id === wpId), setAside };
}

/** A work package's transitions and annotations in the order of the replay, each id once. */
export function historyOf(log: EventLog, wpId: string, options?: ReduceOptions): HistoryEntry[] {
  const { replay, setAside } = replayOf(log, wpId, options);
  if (!replay) return [];
  const reasons = new Map<unknown, SetAsideReason>(
    setAside.map(({ row, reason }) => [row, reason]),
  );
  const compare = replayOrder(replay.moved ?? new Map());
  const others = [...replay.rows.filter((row) => reasons.has(row)), ...replay.annotations]
    .sort(compare)
    .reverse();
  const rows: HistoryEntry['row'][] = [];
  // The applied rows keep their order, which a slow clock makes differ from that of their times.
  for (const row of replay.applied) {
    for (let next = others.at(-1); next && compare(next, row) < 0; next = others.at(-1))
      rows.push(...others.splice(-1));
    rows.push(row);
  }
  return [...rows, ...others.reverse()].map((row) => ({ row, setAside: reasons.get(row) ?? null }));
}

export function rowsOfWP(log: EventLog, wpId: string): WPRows {
  return replayOf(log, wpId).replay ?? { rows: [], applied: [], annotations: [] };
}

/** The transitions that decided a work package's lane, oldest first. */
export function appliedTransitions(log: EventLog, wpId: string): readonly TransitionRow[] {
  return rowsOfWP(log, wpId).applied;
}

const indexOf = /* @__PURE__ */ indexed((rows: readonly WPRowBase[]) => ({
  byWP: groupBy<WPRowBase, string>(rows, ({ wpId }) => wpId),
  byId: groupBy(rows, ({ eventId }) => eventId),
}));

/** The rows that bear on some work packages: their own, and any that share an id with those. */
export function narrowLog(log: EventLog, wpIds: readonly string[]): EventLog {
  const narrow = <Row extends WPRowBase>(rows: readonly Row[]) => {
    const { byWP, byId } = indexOf(rows);
    const own = wpIds.flatMap((wpId) => byWP.get(wpId) ?? []);
    const eventIds = new Set(own.map(({ eventId }) => eventId));
    return [...eventIds].flatMap((eventId) => byId.get(eventId) as Row[]);
  };
  return {
    transitions: narrow(log.transitions),
    annotations: narrow(log.annotations),
    retrospectives: [],
    milestones: [],
    diagnostics: [],
  };
}

/** The same as {@link appliedTransitions}, for every work package at once. */
export function appliedByWP(log: EventLog): ReadonlyMap<string, readonly TransitionRow[]> {
  const { replays } = replayLog({ ...log, annotations: [] }, CAUSAL);
  return new Map(replays.map(({ status, applied }) => [status.id, applied]));
}

/** The same as {@link rowsOfWP}, for every work package at once. */
export function rowsByWP(log: EventLog): ReadonlyMap<string, WPRows> {
  return new Map(replayLog(log, CAUSAL).replays.map((replay) => [replay.status.id, replay]));
}
