import type * as z from 'zod/mini';
import { isConflictMarker } from '../input/conflict.js';
import { toInstant } from '../input/instant.js';
import { isMapping, type Mapping } from '../input/json.js';
import {
  exceeds,
  LOG_LINE_LIMIT,
  nestsTooDeep,
  opensTooDeep,
  TOO_DEEP,
  tooLarge,
} from '../input/limits.js';
import { messageOf, quote, type Problem } from '../input/problem.js';
import { parseFields } from '../input/schema.js';
import { decodeAnnotation, decodeTransition } from './decode-row.js';
import type { AnnotationRow, MilestoneRow, RetrospectiveRow, TransitionRow } from './rows.js';
import { wireSchemas, withAllKeys } from './wire.js';

/** Why one line of a log cannot be read. */
export type BadLineCode =
  | 'invalid-json'
  | 'not-an-object'
  | 'unknown-kind'
  | 'invalid-row'
  | 'input-too-large'
  | 'input-too-deep';

/** A line that cannot be read. */
export interface BadLine extends Problem<BadLineCode> {
  readonly line: number;
}

/** A tagged union rather than a `Result`, which would cost an object for every line. */
export type ParsedLine =
  | TransitionRow
  | AnnotationRow
  | RetrospectiveRow
  | MilestoneRow
  | { readonly kind: 'foreign' }
  /** A transition whose `wp_id` is null. */
  | { readonly kind: 'orphan' }
  | { readonly kind: 'bad'; readonly problem: BadLine };

const FOREIGN = { kind: 'foreign' } as const;
export const LOG_CONFLICT = {
  code: 'invalid-json',
  message: 'The log has an unresolved merge conflict.',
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
  const at = typeof row.at === 'string' ? row.at : '';
  return {
    kind: 'retrospective',
    eventId: typeof row.event_id === 'string' ? row.event_id : '',
    at,
    instant: toInstant(at) ?? '',
    line,
    name: name.slice(RETROSPECTIVE_PREFIX.length),
    payload: isMapping(row.payload) ? row.payload : {},
  };
}

const MILESTONE_TYPE = /^(?:Mission|Specify|Plan|Tasks)[A-Z]/;

function decodeMilestone(row: Mapping, line: number): ParsedLine {
  const { event_type: type, event_id: eventId, payload } = row;
  if (typeof type !== 'string' || !MILESTONE_TYPE.test(type)) return FOREIGN;
  for (const at of [isMapping(payload) && payload.reopened_at, row.timestamp, row.at]) {
    const instant = typeof at === 'string' && toInstant(at);
    if (!instant) continue;
    const id = typeof eventId === 'string' ? eventId : '';
    return { kind: 'milestone', eventId: id, at, instant, line, type };
  }
  return FOREIGN;
}

function classify(row: Mapping, line: number): ParsedLine {
  const { kind, event_name: name } = row;
  if (kind === 'annotation') {
    const { annotation: schema, isAnnotation } = wireSchemas();
    const instant = isAnnotation(row) && toInstant(row.at);
    return instant ? decodeAnnotation(row, instant, line) : bad(line, explainInvalid(schema, row));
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
  const { transition: schema, isTransition } = wireSchemas();
  const wire = withAllKeys(row);
  const instant = isTransition(wire) && toInstant(wire.at);
  return instant ? decodeTransition(wire, instant, line) : bad(line, explainInvalid(schema, wire));
}

/** Looking into every row would cost a tenth of the whole read. A short, valid one nests only in free-form data. */
function isTooDeep(text: string, row: Mapping, parsed: ParsedLine): boolean {
  if (text.length > 1000 || parsed.kind === 'bad' || parsed.kind === 'retrospective')
    return nestsTooDeep(row);
  return (
    parsed.kind === 'transition' &&
    parsed.policyMetadata !== null &&
    nestsTooDeep(parsed.policyMetadata, 2)
  );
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
  if (isTooDeep(text, row, parsed)) return bad(line, TOO_DEEP);
  if (text.includes('\\ud') && hasLoneSurrogate(row)) {
    return bad(line, {
      code: 'invalid-row',
      message: 'The row holds half of a surrogate pair, such as a cut emoji.',
    });
  }
  return parsed;
}
