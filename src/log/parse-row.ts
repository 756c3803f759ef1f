import * as z from 'zod/mini';
import { isConflictMarker } from '../format/conflict.js';
import {
  exceeds,
  LOG_LINE_LIMIT,
  nestsTooDeep,
  opensTooDeep,
  TOO_DEEP,
  tooLarge,
} from '../format/limits.js';
import { messageOf, quote, type Problem } from '../problem/problem.js';
import { parseFields } from '../schema/fields.js';
import { isMapping, valueAt, type Mapping } from '../schema/mapping.js';
import { instantOf, toInstant, type Instant } from '../time/instant.js';
import { decodeAnnotation, decodeTransition } from './decode-row.js';
import { withoutOddKeys } from './odd-keys.js';
import type { AnnotationRow, MilestoneRow, RetrospectiveRow, TransitionRow } from './rows.js';
import { annotationSchema, rowShapes, transitionRowSchema, withAllKeys } from './wire.js';

/** What can be wrong with a line of a log, besides its size. */
export type DamageCode =
  'invalid-json' | 'not-an-object' | 'unknown-kind' | 'newer-format' | 'invalid-row';

type BadLineCode = DamageCode | 'input-too-large' | 'input-too-deep';

/** A line that cannot be read. */
export type BadLine = Problem<
  DamageCode | 'input-too-large' | 'input-too-deep',
  { readonly line: number; readonly isConflictMarker?: true }
>;

type WPRow = TransitionRow | AnnotationRow;

/** What one line of a log is. */
export type ParsedLine =
  | TransitionRow
  | AnnotationRow
  | RetrospectiveRow
  | MilestoneRow
  | { readonly kind: 'foreign' }
  /** A transition whose `wp_id` is null. */
  | { readonly kind: 'orphan' }
  /** A row that counts, without a value that has another shape than Spec Kitty's. */
  | { readonly kind: 'odd'; readonly row: WPRow; readonly problem: Problem<'row-key-invalid'> }
  | { readonly kind: 'bad'; readonly problem: BadLine };

const FOREIGN = { kind: 'foreign' } as const;
const LOG_CONFLICT = {
  code: 'invalid-json',
  isConflictMarker: true,
  message: 'The log has an unresolved merge conflict.',
} as const;
const NEWER_FORMAT = {
  code: 'newer-format',
  message: 'This row is a CloudEvent, so a newer tool wrote the log.',
} as const;
const RETROSPECTIVE_PREFIX = 'retrospective.';
const RETROSPECTIVE_TYPES: readonly unknown[] = [
  'RetrospectiveCaptured',
  'RetrospectiveCaptureFailed',
  'RetrospectiveSkipped',
];

function bad(line: number, problem: Problem<BadLineCode>): ParsedLine {
  return { kind: 'bad', problem: { ...problem, line } };
}

function explainInvalid(schema: z.ZodMiniType, row: Mapping): Problem<BadLineCode> {
  return parseFields(schema, row, { invalid: 'invalid-row' }).match(
    () => ({
      code: 'invalid-row',
      field: 'at',
      message: `"at" is ${quote(row.at)}. Write it year first, as in 2026-02-01T10:00:00+00:00.`,
    }),
    (problem) => problem,
  );
}

/** Reads a row that its schema refuses, unless the fault is in a key that decides a lane. */
function readOdd<Wire extends { at: string }>(
  shape: z.ZodMiniObject & z.ZodMiniType<Wire, Wire>,
  row: Mapping,
  line: number,
  decode: (wire: Wire, instant: Instant, line: number) => WPRow,
): ParsedLine {
  const wire = withoutOddKeys(shape, row);
  const instant = z.validate(shape, wire) && toInstant(wire.at);
  if (!instant) return bad(line, explainInvalid(shape, wire));
  const { message, ...fault } = explainInvalid(shape, row);
  const problem = {
    ...fault,
    code: 'row-key-invalid',
    line,
    message: `${message} The row counts without it, but Spec Kitty may refuse the log until it is corrected.`,
  } as const;
  return { kind: 'odd', row: decode(wire, instant, line), problem };
}

/** Half of a surrogate pair has no UTF-8 form, so Spec Kitty cannot write a snapshot that holds one. */
function hasLoneSurrogate(value: unknown): boolean {
  if (typeof value === 'string') return /\p{Surrogate}/u.test(value);
  return (
    typeof value === 'object' &&
    value !== null &&
    Object.entries(value).flat().some(hasLoneSurrogate)
  );
}

function decodeRetrospective(row: Mapping, name: string, line: number): RetrospectiveRow {
  return {
    kind: 'retrospective',
    eventId: typeof row.event_id === 'string' ? row.event_id : null,
    instant: instantOf(row.at) ?? null,
    line,
    name: name.slice(RETROSPECTIVE_PREFIX.length),
    payload: isMapping(row.payload) ? row.payload : {},
  };
}

const MILESTONE_TYPE = /^(?:Mission|Specify|Plan|Tasks)[A-Z]/;

function decodeMilestone(row: Mapping, line: number): ParsedLine {
  const { event_type: type } = row;
  if (typeof type !== 'string' || !MILESTONE_TYPE.test(type)) return FOREIGN;
  const instant =
    instantOf(valueAt(row.payload, 'reopened_at')) ?? instantOf(row.timestamp) ?? instantOf(row.at);
  return instant ? { kind: 'milestone', instant, line, type } : FOREIGN;
}

function classify(row: Mapping, line: number): ParsedLine {
  const { kind, event_name: name } = row;
  if (row.specversion !== undefined) return bad(line, NEWER_FORMAT);
  if (kind === 'annotation') {
    const instant = z.validate(annotationSchema(), row) && toInstant(row.at);
    return instant
      ? decodeAnnotation(row, instant, line)
      : readOdd(rowShapes().annotation, row, line, decodeAnnotation);
  }
  if (kind !== undefined && kind !== null) {
    return bad(line, {
      code: 'unknown-kind',
      field: 'kind',
      message: 'The only known "kind" is "annotation". A newer tool may have written this row.',
    });
  }
  if (typeof name === 'string' && name.startsWith(RETROSPECTIVE_PREFIX)) {
    return decodeRetrospective(row, name, line);
  }
  if (row.event_type !== undefined) return decodeMilestone(row, line);
  if (RETROSPECTIVE_TYPES.includes(row.type)) return FOREIGN;
  if (row.wp_id === null && row.to_lane !== undefined) return { kind: 'orphan' };
  const wire = withAllKeys(row);
  const instant = z.validate(transitionRowSchema(), wire) && toInstant(wire.at);
  return instant
    ? decodeTransition(wire, instant, line)
    : readOdd(rowShapes().transition, wire, line, decodeTransition);
}

/** Whether the part of a row that is kept as it stands nests too deep. The rest has a fixed shape. */
function isTooDeep(row: Mapping, parsed: ParsedLine): boolean {
  if (parsed.kind === 'transition')
    return parsed.policyMetadata !== null && nestsTooDeep(parsed.policyMetadata, 2);
  return parsed.kind !== 'annotation' && nestsTooDeep(row);
}

export function parseLine(text: string, line: number): ParsedLine {
  if (exceeds(text, LOG_LINE_LIMIT)) return bad(line, tooLarge(LOG_LINE_LIMIT));
  if (opensTooDeep(text)) return bad(line, TOO_DEEP);
  let row: unknown;
  try {
    row = JSON.parse(text);
  } catch (error) {
    if (isConflictMarker(text)) return bad(line, LOG_CONFLICT);
    return bad(line, { code: 'invalid-json', message: `Not valid JSON: ${messageOf(error)}.` });
  }
  if (!isMapping(row))
    return bad(line, { code: 'not-an-object', message: 'A row must be a JSON object.' });
  const parsed = classify(row, line);
  if (parsed.kind === 'foreign' || parsed.kind === 'milestone') return parsed;
  if (isTooDeep(row, parsed)) return bad(line, TOO_DEEP);
  if (text.includes('\\ud')) {
    if (nestsTooDeep(row)) return bad(line, TOO_DEEP);
    if (!hasLoneSurrogate(row)) return parsed;
    return bad(line, {
      code: 'invalid-row',
      message: 'The row holds half of a surrogate pair, such as a cut emoji.',
    });
  }
  return parsed;
}
