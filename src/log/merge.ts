import { err, ok, Result, safeTry } from 'neverthrow';
import { groupBy } from '../collection/group.js';
import { isConflictMarker } from '../format/conflict.js';
import { readText } from '../format/file-text.js';
import { parseJsonObject } from '../format/json.js';
import { exceeds, LOG_LIMIT, LOG_LINE_LIMIT, tooLarge, type InputCode } from '../format/limits.js';
import { quote, type Problem } from '../problem/problem.js';
import { compareText, withoutBOM } from '../text/text.js';
import { instantOf } from '../time/instant.js';
import { canonicalJson, idOf, splitLines } from './lines.js';
import { idsToDrop, type RemovedRows, type RowsRemoved } from './removals.js';

/** Why logs cannot be merged. `input` is the index of the text that `line` is in. */
export type MergeError =
  | RowsRemoved
  | Problem<'invalid-json' | 'not-an-object' | InputCode, { readonly input: number | null }>
  | Problem<'conflicting-event', { readonly input: number; readonly eventId: string }>;

/** What a merge knows besides its sides. */
export interface MergeOptions {
  /** The log that the sides began from. With it, a row that they have all removed stays out. */
  readonly base?: string | undefined;
  /** Settles the error `rows-removed`. */
  readonly removed?: RemovedRows | undefined;
}

/** A row, shared by every side that has it. */
interface Row {
  readonly id: string;
  /** Tells equal rows with no `event_id` apart. */
  readonly key: string;
  readonly time: string;
  text: string;
  /** How many sides have it. */
  sides: number;
}

/** The sides of a conflict that the lines after each kind of marker belong to. */
const SIDES_AFTER: Readonly<Record<string, readonly number[]>> = {
  '<': [0],
  '=': [1],
  '|': [2],
  '>': [0, 1, 2],
};

const CODES = { syntax: 'invalid-json', shape: 'not-an-object' } as const;

function conflicting(eventId: string, input: number, line: number): MergeError {
  const message = `Two rows have the id ${quote(eventId)}, but differ. Keep the right one.`;
  return { code: 'conflicting-event', message, eventId, input, line };
}

/** The rows of each side of one text, in order. They are added to `known`. */
function readSides(
  text: string,
  input: number,
  known: Map<string, Row>,
): Result<Set<Row>[], MergeError> {
  const sides = [0, 1, 2].map(() => ({ rows: new Set<Row>(), repeats: new Map<string, number>() }));
  let open = sides;
  for (const [index, line] of splitLines(text).entries()) {
    // A side's byte-order mark ends up below git's marker.
    const spelled = withoutBOM(line);
    const content = spelled.trim();
    if (isConflictMarker(content)) {
      open = sides.filter((_, side) => SIDES_AFTER[content.charAt(0)]?.includes(side));
      continue;
    }
    if (content === '') continue;
    const parsed = parseJsonObject(content, CODES, LOG_LINE_LIMIT);
    if (parsed.isErr()) return err({ ...parsed.error, input, line: index + 1 });
    const { value } = parsed;
    const id = idOf(value);
    const time = instantOf(value.at) ?? instantOf(value.timestamp) ?? '';
    for (const { rows, repeats } of open) {
      // Equal rows with no id may be two events, so the second of them is another row.
      const repeat = id === value.event_id ? 0 : (repeats.get(id) ?? 0) + 1;
      if (repeat > 0) repeats.set(id, repeat);
      const key = repeat === 0 ? id : `${id}\n${repeat}`;
      const row = known.get(key) ?? { id, key, time, text: spelled, sides: 0 };
      if (
        row.text !== spelled &&
        canonicalJson(JSON.parse(row.text.trim()) as object) !== canonicalJson(value)
      )
        return err(conflicting(id, input, index + 1));
      if (spelled < row.text) row.text = spelled;
      if (!rows.has(row)) row.sides++;
      known.set(key, row);
      rows.add(row);
    }
  }
  return ok(sides.map(({ rows }) => rows));
}

const earlier = (a: Row, b: Row) =>
  (compareText(a.time, b.time) || compareText(a.key, b.key)) <= 0 ? a : b;

/**
 * Takes rows off the front of the sides. The next is the earliest that no side puts after another
 * row, or just the earliest where the sides disagree.
 */
function interleave(sides: readonly Set<Row>[]): Set<Row> {
  const merged = new Set<Row>();
  const stacks = sides.map((rows) => [...rows].reverse());
  const headOf = (stack: Row[]) => {
    while (merged.has(stack.at(-1) as Row)) stack.pop();
    return stack.slice(-1);
  };
  for (let heads = stacks.flatMap(headOf); heads.length > 0; heads = stacks.flatMap(headOf)) {
    const counts = groupBy(heads, (row) => row);
    const free = heads.filter((row) => counts.get(row)?.length === row.sides);
    merged.add((free.length > 0 ? free : heads).reduce(earlier));
  }
  return merged;
}

/**
 * The union of logs, any of which may hold git's conflict markers. Every row keeps its bytes, and each
 * log's order where the logs agree. The order of `texts` does not matter.
 *
 * @example
 * ```ts
 * import { readFileSync } from 'node:fs';
 * import { mergeEventLogs } from 'worklanes';
 *
 * const text = readFileSync('kitty-specs/002-rain-barrel/status.events.jsonl', 'utf8');
 * const olderCopy = text.slice(0, text.indexOf('\n') + 1);
 * console.log(mergeEventLogs([olderCopy, text]).unwrapOr(null) === text); // true
 * ```
 */
export function mergeEventLogs(
  texts: readonly string[],
  options?: MergeOptions,
): Result<string, MergeError> {
  const { base = '', removed } = { ...options };
  const known = new Map<string, Row>();
  const given: readonly unknown[] = Array.isArray(texts) ? texts : [undefined];
  const sides = Array.from(given, (text, input) =>
    readText(text, LOG_LIMIT)
      .mapErr((problem): MergeError => ({ ...problem, input }))
      .andThen((whole) => readSides(whole, input, known)),
  );
  return safeTry(function* () {
    const all = yield* Result.combine(sides);
    const common = yield* readText(base, LOG_LIMIT).mapErr((problem) => ({
      ...problem,
      input: null,
    }));
    // The third side of a conflict is git's own copy of the base.
    const present = common === '' ? [] : all.flatMap((ofText) => ofText.slice(0, 2));
    const ids = present.map((rows) => new Set(Array.from(rows, ({ id }) => id)));
    const dropped = yield* idsToDrop(common, ids, removed);
    const end =
      texts.every((text) => !/(?<!\r)\n/.test(text)) && texts.some((text) => text.includes('\r\n'))
        ? '\r\n'
        : '\n';
    const lines = [...interleave(all.flat())].flatMap(({ id, text }) =>
      dropped.has(id) ? [] : text + end,
    );
    const isTooLong = lines.reduce((sum, { length }) => sum + length, 0) > LOG_LIMIT.bytes;
    const merged = isTooLong ? '' : lines.join('');
    return isTooLong || exceeds(merged, LOG_LIMIT)
      ? err({ ...tooLarge(LOG_LIMIT), input: null })
      : ok(merged);
  });
}
