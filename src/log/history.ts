import { replayLog, ruleSetFor, type ReduceOptions } from './reduce.js';
import type { AnnotationRow, EventLog, TransitionRow } from './rows.js';
import { replayOrder, type SetAsideReason } from './rule-set.js';

/** One step of a work package's timeline. */
export interface HistoryEntry {
  readonly row: TransitionRow | AnnotationRow;
  /** Why the row did not count, or null when it did. */
  readonly setAside: SetAsideReason | null;
}

/** A work package's transitions and annotations in the order of the replay, each id once. */
export function historyOf(log: EventLog, wpId: string, options?: ReduceOptions): HistoryEntry[] {
  const { replays, setAside } = replayLog(narrowLog(log, new Set([wpId])), ruleSetFor(options));
  const replay = replays.find(({ status }) => status.id === wpId);
  if (!replay) return [];
  const reasons = new Map<unknown, SetAsideReason>(
    setAside.map(({ row, reason }) => [row, reason]),
  );
  return [...replay.rows, ...replay.annotations]
    .sort(replayOrder(replay.moved ?? new Map()))
    .map((row) => ({ row, setAside: reasons.get(row) ?? null }));
}

/** The transitions that decided a work package's lane, oldest first. */
export function appliedTransitions(log: EventLog, wpId: string): TransitionRow[] {
  return historyOf(log, wpId).flatMap(({ row, setAside }) =>
    row.kind === 'transition' && !setAside ? [row] : [],
  );
}

/** The rows that bear on some work packages: their own, and any that share an id with those. */
export function narrowLog(log: EventLog, wpIds: ReadonlySet<string>): EventLog {
  const narrow = <Row extends TransitionRow | AnnotationRow>(rows: readonly Row[]) => {
    const eventIds = new Set(
      rows.filter(({ wpId }) => wpIds.has(wpId)).map(({ eventId }) => eventId),
    );
    return rows.filter(({ eventId }) => eventIds.has(eventId));
  };
  return {
    transitions: narrow(log.transitions),
    annotations: narrow(log.annotations),
    retrospectives: [],
    milestones: [],
  };
}
