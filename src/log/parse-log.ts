import { err, ok, type Result } from 'neverthrow';
import { readText } from '../format/file-text.js';
import { LOG_LIMIT, type InputCode } from '../format/limits.js';
import { listSome, type Problem } from '../problem/problem.js';
import { withoutCR } from '../text/lines.js';
import { parseLine, type BadLine, type DamageCode } from './parse-row.js';
import type {
  AnnotationRow,
  EventLog,
  MilestoneRow,
  RetrospectiveRow,
  TransitionRow,
} from './rows.js';

/** What is left of a log that cannot be trusted. */
export interface Salvage {
  /**
   * `conflict` and `torn`, a last line that breaks off, are what `repairMission` mends. With `newer`
   * the log may be sound, and this library too old for it.
   */
  readonly damage: 'conflict' | 'torn' | 'newer' | 'other';
  readonly badLines: readonly BadLine[];
  /** The rows that did read. Lanes computed from them may be wrong. */
  readonly salvaged: EventLog;
}

/** A log with bad lines. `code`, `line` and `field` are those of the first. */
export type DamagedLog = Problem<DamageCode, Salvage>;

/** Why a log's text cannot be read. */
export type LogError = DamagedLog | Problem<InputCode, Salvage>;

export const EMPTY_LOG: EventLog = Object.freeze({
  transitions: [],
  annotations: [],
  retrospectives: [],
  milestones: [],
  diagnostics: [],
});

/** Far beyond any damage worth repairing by hand, and short of what would exhaust memory. */
const MAX_BAD_LINES = 10_000;

const WITHOUT_WP = {
  code: 'row-without-wp',
  message:
    'This transition has a null wp_id, so it is passed over. Spec Kitty crashes on it: give it its work package, or move it to another file.',
} as const;

/** Whether the text ends in a row that its writer did not finish. */
function endsTorn(text: string, { code, line }: BadLine, lastLine: number): boolean {
  const trimmed = text.trimEnd();
  const row = trimmed.slice(trimmed.lastIndexOf('\n') + 1).trimStart();
  return (
    code === 'invalid-json' &&
    line === lastLine &&
    row.startsWith('{') &&
    !(text.endsWith('\n') && /\},?$/.test(row))
  );
}

function damaged(
  first: BadLine,
  badLines: readonly BadLine[],
  salvaged: EventLog,
  isTorn: boolean,
): LogError {
  const lines = listSome(badLines.map(({ line }) => line));
  const newer = badLines.find(({ code }) => code === 'newer-format');
  if (newer) {
    const message = `${newer.message} Leave the log as it is, and upgrade worklanes.`;
    return { ...newer, message, damage: 'newer', badLines, salvaged };
  }
  const conflict = badLines.find(({ isConflictMarker }) => isConflictMarker);
  if (conflict) {
    const message = `${conflict.message} See lines ${lines}. repairMission keeps the rows of both sides.`;
    return { ...conflict, message, damage: 'conflict', badLines, salvaged };
  }
  const stopped =
    badLines.length === MAX_BAD_LINES ? ` Reading stopped at ${MAX_BAD_LINES} bad lines.` : '';
  const remedy = isTorn
    ? 'The last row breaks off. repairMission sets it aside.'
    : `Correct ${badLines.length === 1 ? 'line' : 'lines'} ${lines} of the log, or upgrade worklanes if a newer tool writes it.`;
  return {
    ...first,
    message: `${first.message} ${remedy}${stopped}`,
    damage: isTorn ? 'torn' : 'other',
    badLines,
    salvaged,
  };
}

function parseLines(text: string): Result<EventLog, LogError> {
  const transitions: TransitionRow[] = [];
  const annotations: AnnotationRow[] = [];
  const retrospectives: RetrospectiveRow[] = [];
  const milestones: MilestoneRow[] = [];
  const diagnostics: EventLog['diagnostics'][number][] = [];
  const badLines: BadLine[] = [];
  let lastLine = 0;
  for (let start = 0, line = 1; start < text.length && badLines.length < MAX_BAD_LINES; line++) {
    const lineFeed = text.indexOf('\n', start);
    const end = lineFeed === -1 ? text.length : lineFeed;
    const content = text.slice(start, end).trim();
    start = end + 1;
    if (content === '') continue;
    lastLine = line;
    const read = parseLine(content, line);
    if (read.kind === 'odd' && diagnostics.length < MAX_BAD_LINES) diagnostics.push(read.problem);
    const parsed = read.kind === 'odd' ? read.row : read;
    if (parsed.kind === 'transition') transitions.push(parsed);
    else if (parsed.kind === 'annotation') annotations.push(parsed);
    else if (parsed.kind === 'retrospective') retrospectives.push(parsed);
    else if (parsed.kind === 'milestone') milestones.push(parsed);
    else if (parsed.kind === 'orphan') diagnostics.push({ ...WITHOUT_WP, line });
    else if (parsed.kind === 'bad') badLines.push(parsed.problem);
  }
  const log = { transitions, annotations, retrospectives, milestones, diagnostics };
  const [first] = badLines;
  return first ? err(damaged(first, badLines, log, endsTorn(text, first, lastLine))) : ok(log);
}

/**
 * Reads the text of a `status.events.jsonl`. One bad line makes the whole result an error, so that
 * nobody shows a partial board by accident; the error carries the rows that did read.
 *
 * @example
 * ```ts
 * import { readFileSync } from 'node:fs';
 * import { parseEventLog } from 'worklanes';
 *
 * const text = readFileSync('kitty-specs/002-rain-barrel/status.events.jsonl', 'utf8');
 * console.log(parseEventLog(text).isOk()); // true
 *
 * const damaged = parseEventLog(`${text}{"wp_id":`);
 * if (damaged.isErr()) console.log(damaged.error.code, damaged.error.damage); // invalid-json torn
 * ```
 */
export function parseEventLog(text: unknown): Result<EventLog, LogError> {
  return readText(text, LOG_LIMIT)
    .mapErr((problem): LogError => ({
      ...problem,
      damage: 'other',
      badLines: [],
      salvaged: EMPTY_LOG,
    }))
    .andThen((whole) =>
      // A lone CR ends a line too. Looking for one is a pass over the text, so it waits for a failure.
      parseLines(whole).orElse((error) =>
        /\r(?!\n)/.test(whole) ? parseLines(withoutCR(whole)) : err(error),
      ),
    );
}
