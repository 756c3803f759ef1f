import { uniqueBy } from '../collection/group.js';
import type { Mapping } from '../schema/mapping.js';
import { isBlank, withoutBOM } from '../text/text.js';
import { parseLine } from './parse-row.js';
import { renderJsonFile } from './render-json.js';

// A log as lines of text, for the operations that must keep each row's bytes.

/** A line that holds a row of any class. */
export interface RowLine {
  readonly text: string;
  readonly line: number;
  /** Its `event_id`. A row without one goes by its value. */
  readonly id: string;
  readonly value: Mapping;
}

/** A log's lines, without their ends or a byte-order mark. */
export function splitLines(log: string): string[] {
  return withoutBOM(log).split(/\r\n?|\n/);
}

/** Text that is equal for equal JSON values, whatever their spacing and the order of their keys. */
export const canonicalJson = (value: object): string => renderJsonFile(value);

/** A row's `event_id`, or its value if it has none. */
export function idOf(row: Mapping): string {
  return typeof row.event_id === 'string' && !isBlank(row.event_id)
    ? row.event_id
    : canonicalJson(row);
}

/** Undefined for a line that is blank or bad. */
export function readRowLine(text: string, line: number): RowLine | undefined {
  const content = text.trim();
  if (content === '' || parseLine(content, line).kind === 'bad') return undefined;
  const value = JSON.parse(content) as Mapping;
  return { text, line, id: idOf(value), value };
}

/** The lines that hold rows. */
export function rowLinesOf(log: string): RowLine[] {
  return splitLines(log).flatMap((text, index) => readRowLine(text, index + 1) ?? []);
}

export const textOfRows = (rows: readonly RowLine[]) =>
  rows.map(({ text }) => `${text}\n`).join('');

/** Whether a text is a sound log with every row of `log`, however it spaces and orders their keys. */
export function holdsRows(text: string, log: string): boolean {
  if (text === log) return true;
  const rows = rowLinesOf(text);
  const values = new Set(rows.map(({ value }) => canonicalJson(value)));
  return (
    rows.length === splitLines(text).filter((line) => !isBlank(line)).length &&
    rowLinesOf(log).every(({ value }) => values.has(canonicalJson(value)))
  );
}

/** The rows of `source` that `log` lacks, each once. Lines that do not read are passed over. */
export function missingRows(source: string, log: string): RowLine[] {
  if (log.slice(0, source.length) === source) return [];
  const present = splitLines(log);
  const texts = new Set(present);
  const others = splitLines(source).flatMap((text, index) =>
    texts.has(text) ? [] : (readRowLine(text, index + 1) ?? []),
  );
  if (others.length === 0) return [];
  const ids = new Set(present.map((text, index) => readRowLine(text, index + 1)?.id));
  return uniqueBy(others, ({ id }) => id).filter(({ id }) => !ids.has(id));
}

/** Adds lines that end in LF to a log. Its bytes stay, and so does its way of ending a line. */
export function appendLines(log: string, lines: string): string {
  if (lines === '') return log;
  if (log.endsWith('\r\n')) return log + lines.replaceAll('\n', '\r\n');
  return log === '' || log.endsWith('\n') ? log + lines : `${log}\n${lines}`;
}
