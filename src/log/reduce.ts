import { groupBy, uniqueBy } from '../collection/group.js';
import { compareText } from '../text/text.js';
import { CAUSAL } from './causal.js';
import { renderRow } from './encode-row.js';
import { StatusFold } from './fold.js';
import type { AnnotationRow, EventLog, RowBase, TransitionRow, WPRowBase } from './rows.js';
import {
  baseOrder,
  CHRONOLOGICAL,
  replayOrder,
  type Place,
  type RuleSet,
  type Sequence,
  type SetAsideReason,
} from './rule-set.js';
import { withoutMarkers, type WPStatus } from './status.js';
import type { WPId } from './wp-id.js';

/** How to read a log. */
export interface ReduceOptions {
  /**
   * `causal`, the default, sets aside a row whose writer did not know the current lane.
   * `chronological` lets the latest row win, as Spec Kitty 3.2 does.
   */
  readonly rules?: 'causal' | 'chronological' | undefined;
}

/** A transition that did not decide its work package's lane. */
export interface SetAside {
  readonly eventId: string;
  readonly reason: SetAsideReason;
  readonly row: TransitionRow;
}

/** What a log adds up to. */
export interface Snapshot {
  /** Sorted by id. */
  readonly workPackages: readonly WPStatus[];
  /** Sorted by event id, then reason. */
  readonly setAside: readonly SetAside[];
  /** The distinct transitions, including those set aside. */
  readonly eventCount: number;
  /** The first transition of the replay, whether or not it was set aside. */
  readonly first: TransitionRow | null;
  /** The last transition of the replay, whether or not it was set aside. */
  readonly last: TransitionRow | null;
}

/** One work package's distinct rows, in the order of the replay, and what they add up to. */
export interface Replay extends Sequence {
  /** The transitions that count. */
  readonly applied: readonly TransitionRow[];
  readonly annotations: readonly AnnotationRow[];
  readonly status: WPStatus;
}

const eventIdOf = (row: RowBase) => row.eventId;
const wpIdOf = (row: WPRowBase) => row.wpId;

export function ruleSetFor(options: ReduceOptions | undefined): RuleSet {
  return options?.rules === 'chronological' ? CHRONOLOGICAL : CAUSAL;
}

/**
 * Of rows that share an id, the first counts. Backfills come in no fixed order, so of those the
 * smallest counts.
 */
function chooseCopy(copies: readonly TransitionRow[], rules: RuleSet): TransitionRow {
  if (copies.length === 1 || !copies.every(rules.isBackfill)) return copies[0] as TransitionRow;
  return copies
    .map((row) => ({ row, text: renderRow(row) }))
    .reduce((smallest, copy) => (copy.text < smallest.text ? copy : smallest)).row;
}

function hasRepeats(rows: readonly RowBase[]): boolean {
  return new Set(rows.map(eventIdOf)).size < rows.length;
}

function withoutCopies(rows: readonly TransitionRow[], rules: RuleSet, setAside: SetAside[]) {
  if (!hasRepeats(rows)) return rows;
  return [...groupBy(rows, eventIdOf)].map(([eventId, copies]) => {
    const kept = chooseCopy(copies, rules);
    for (const row of copies.toSpliced(copies.indexOf(kept), 1)) {
      setAside.push({ eventId, reason: 'duplicate-id', row });
    }
    return kept;
  });
}

const inBaseOrder = <Row extends RowBase>(rows: Row[] = []) => rows.sort(baseOrder);

/** Folds one work package's transitions. Gives those that count, and adds the others to `setAside`. */
function applyAll(
  rows: readonly TransitionRow[],
  judge: ReturnType<RuleSet['judge']>,
  rules: RuleSet,
  fold: StatusFold,
  setAside: SetAside[],
) {
  const applied: TransitionRow[] = [];
  const apply = (row: TransitionRow) => {
    fold.apply(row);
    applied.push(row);
  };
  const putAside = (stale: readonly TransitionRow[]) => {
    for (const row of stale)
      setAside.push({ eventId: row.eventId, reason: 'stale-from-lane', row });
  };
  /** The real rows that did not start from the current lane, since the last one that did. */
  let run: TransitionRow[] = [];
  for (const [index, row] of rows.entries()) {
    const previous = applied.at(-1);
    const reason = previous && judge(row, previous);
    if (reason === 'stale-from-lane') run.push(row);
    else if (reason) {
      if (reason === 'superseded-seed') fold.backfill(row);
      setAside.push({ eventId: row.eventId, reason, row });
    } else {
      apply(row);
      if (run.length === 0) continue;
      const next = rows[index + 1];
      if (next && rules.isBridge(run, applied, next)) run.forEach(apply);
      else putAside(run);
      run = [];
    }
  }
  putAside(run);
  return applied;
}

/** Replays each work package of a log, and collects the rows that it sets aside. */
export function replayLog(log: EventLog, rules: RuleSet) {
  const setAside: SetAside[] = [];
  const distinct = withoutCopies(log.transitions, rules, setAside);
  const transitionsByWP = groupBy(distinct, wpIdOf);
  const annotationsByWP = groupBy(uniqueBy(log.annotations, eventIdOf), wpIdOf);

  const replay = (id: WPId): Replay => {
    const transitions = inBaseOrder(transitionsByWP.get(id));
    const annotations = inBaseOrder(annotationsByWP.get(id));
    const { rows, moved } = rules.order(transitions);
    const fold = new StatusFold(id, rules);
    const applied = applyAll(rows, rules.judge(transitions), rules, fold, setAside);
    for (const row of annotations) fold.annotate(row);
    return { rows, moved, applied, annotations, status: fold.finish(annotations[0]) };
  };

  const ids = [...transitionsByWP.keys()];
  for (const id of annotationsByWP.keys()) if (!transitionsByWP.has(id)) ids.push(id);
  ids.sort(compareText);
  return { replays: ids.map(replay), setAside, eventCount: distinct.length };
}

export function findEnds(replays: readonly Replay[]): Pick<Snapshot, 'first' | 'last'> {
  const places: [RowBase, Place][] = [];
  for (const { moved } of replays) for (const entry of moved ?? []) places.push(entry);
  const compare = places.length > 0 ? replayOrder(new Map(places)) : baseOrder;
  let first: TransitionRow | null = null;
  let last: TransitionRow | null = null;
  for (const { rows } of replays) {
    const head = rows[0];
    const tail = rows.at(-1);
    if (head && (!first || compare(head, first) < 0)) first = head;
    if (tail && (!last || compare(tail, last) > 0)) last = tail;
  }
  return { first, last };
}

/**
 * Computes every work package's lane and status. The order of the log's lines does not matter.
 *
 * @example
 * ```ts
 * import { readFileSync } from 'node:fs';
 * import { parseEventLog, reduceLog } from 'worklanes';
 *
 * const text = readFileSync('kitty-specs/002-rain-barrel/status.events.jsonl', 'utf8');
 * const snapshot = parseEventLog(text).map((log) => reduceLog(log));
 * if (snapshot.isOk()) console.log(snapshot.value.workPackages[0]?.lane); // approved
 * ```
 */
export function reduceLog(log: EventLog, options?: ReduceOptions): Snapshot {
  const { replays, setAside, eventCount } = replayLog(log, ruleSetFor(options));
  const { first, last } = findEnds(replays);
  setAside.sort((a, b) => compareText(a.eventId, b.eventId) || compareText(a.reason, b.reason));
  return {
    workPackages: replays.map(({ status }) => withoutMarkers(status)),
    setAside,
    eventCount,
    first,
    last,
  };
}
