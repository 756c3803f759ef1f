import { err, ok, type Result } from 'neverthrow';
import * as z from 'zod/mini';
import type { InputCode } from '../format/limits.js';
import { parseYamlMapping, renderYaml } from '../format/yaml.js';
import type { Problem } from '../problem/problem.js';
import { nonEmptyText, parseFields } from '../schema/fields.js';
import type { Mapping } from '../schema/mapping.js';
import { once } from '../schema/once.js';
import { parsePhase, Phase, type PhaseCode } from './phase.js';

/** Why a change's `.openspec.yaml` gives no phase. */
export type MetadataCode = 'metadata-invalid' | PhaseCode | InputCode;

export const METADATA_FILE = '.openspec.yaml';

export interface PhaseKeys {
  readonly phase: Phase | null;
  readonly priorPhase: Phase | null;
  readonly escalatedAt: string | null;
}

export const NO_PHASE: PhaseKeys = { phase: null, priorPhase: null, escalatedAt: null };

export function parseMetadata(text: string): Result<Mapping, Problem<MetadataCode>> {
  return parseYamlMapping(text, { syntax: 'metadata-invalid' });
}

const metadataFields = /* @__PURE__ */ once(() => {
  const like = (pattern: RegExp, expected: string) => z.string().check(z.regex(pattern, expected));
  const flag = z.optional(like(/^(?:true|True|TRUE|false|False|FALSE)$/, 'true or false'));
  const name = like(/^[a-z\d]+(?:-[a-z\d]+)*$/, 'a name in kebab-case');
  return z.object({
    schema: nonEmptyText(),
    created: z.optional(like(/^\d{4}-\d\d-\d\d$/, 'a date such as 2026-01-31')),
    goal: z.optional(nonEmptyText()),
    affected_areas: z.optional(z.array(nonEmptyText())),
    initiative: z.optional(z.strictObject({ store: name, id: name })),
    skip_specs: flag,
    retire_capabilities: flag,
  });
});

/** Whether OpenSpec itself accepts the file. */
export function checkMetadata(metadata: Mapping): Result<unknown, Problem<'metadata-invalid'>> {
  return parseFields(metadataFields(), metadata, { invalid: 'metadata-invalid' }).mapErr(
    (problem) => ({
      ...problem,
      message: `${problem.message} Until then "openspec status" fails, and only tasks.md is counted.`,
    }),
  );
}

/** The two keys that change what archiving does. Any value but false asks for it, though only true is valid. */
export function markersOf({ skip_specs: skip, retire_capabilities: retire }: Mapping) {
  const isSet = (value: unknown) =>
    value !== undefined && !(typeof value === 'string' && /^false$/i.test(value));
  return { skipSpecs: isSet(skip), retireCapabilities: isSet(retire) };
}

/** The two escalation keys count only under `needs-human`. */
export function phaseKeysOf({
  phase: stored,
  priorPhase,
  escalatedAt,
}: Mapping): Result<PhaseKeys, Problem<MetadataCode>> {
  if (stored === undefined || stored === null) return ok(NO_PHASE);
  return parsePhase(stored).map((phase) => {
    if (phase !== Phase.NeedsHuman) return { ...NO_PHASE, phase };
    const prior = parsePhase(priorPhase).unwrapOr(null);
    return {
      phase,
      priorPhase: prior === Phase.NeedsHuman ? null : prior,
      escalatedAt: typeof escalatedAt === 'string' && escalatedAt !== '' ? escalatedAt : null,
    };
  });
}

/** A `priorPhase` that names no phase would send an answered change to the wrong one. */
export function checkPriorPhase({
  phase,
  priorPhase,
}: Mapping): Result<unknown, Problem<MetadataCode>> {
  if (phase !== Phase.NeedsHuman || priorPhase === undefined || priorPhase === null) return ok();
  return parsePhase(priorPhase).mapErr((problem) => ({
    ...problem,
    field: 'priorPhase',
    message: `priorPhase: ${problem.message}`,
  }));
}

function setKey(text: string, key: string, value: string | null): string {
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const entry = value === null ? '' : renderYaml({ [key]: value }).trimEnd();
  const line = new RegExp(
    `(?<=^\\uFEFF?)["']?${key}["']?[ \\t]*:.*?((?<![ \\t])[ \\t]+#.*)?(\\r?\\n|$)`,
    'm',
  );
  if (line.test(text)) {
    return text.replace(line, (_, comment: string | undefined, end: string) => {
      const kept = entry === '' ? (comment?.trimStart() ?? '') : entry + (comment ?? '');
      return kept && kept + end;
    });
  }
  return entry === ''
    ? text
    : `${text}${text === '' || text.endsWith('\n') ? '' : lineEnd}${entry}${lineEnd}`;
}

/**
 * Sets top-level keys, or removes those set to null, by changing only their lines, so that comments
 * stay. The result is read back, and refused unless it says exactly what it should.
 */
export function editMetadata(
  text: string,
  changes: Readonly<Record<string, string | null>>,
): Result<string, Problem<MetadataCode>> {
  const edited = Object.entries(changes).reduce(
    (draft, [key, value]) => setKey(draft, key, value),
    text,
  );
  const others = (mapping: Mapping) =>
    JSON.stringify(Object.entries(mapping).filter(([key]) => !Object.hasOwn(changes, key)));
  return parseMetadata(text).andThen((before) => {
    const after = parseMetadata(edited).unwrapOr(null);
    const isExact =
      after &&
      others(after) === others(before) &&
      Object.entries(changes).every(([key, value]) => (after[key] ?? null) === value);
    return isExact
      ? ok(edited)
      : err({
          code: 'metadata-invalid',
          message:
            'The file cannot be edited safely. Write it as one unindented "key: value" per line.',
        } as const);
  });
}
