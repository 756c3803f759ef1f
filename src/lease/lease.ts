import { ok, type Result } from 'neverthrow';
import * as z from 'zod/mini';
import { parseJsonObject } from '../format/json.js';
import type { InputCode } from '../format/limits.js';
import { quote, type Problem } from '../problem/problem.js';
import type { Brand, Unbranded } from '../schema/brand.js';
import { brandedSchema, objectForms, type ShapeOf } from '../schema/branded-schema.js';
import { parseFields } from '../schema/fields.js';
import { isMapping, type Mapping } from '../schema/mapping.js';
import { once } from '../schema/once.js';
import { instantOf, type Time } from '../time/instant.js';

/** What the worker that has a lease is doing. */
export type LeasePhase =
  'claimed' | 'working' | 'blocked' | 'awaiting-review' | 'responding' | 'closing';

/** A valid `lease.json`: one worker's hold on a task. */
export interface Lease extends Brand<'Lease'> {
  readonly leaseId: string;
  readonly taskId: string;
  readonly phase: LeasePhase;
  readonly prNumber: number | null;
  readonly gates: {
    readonly readinessVerifiedAt: string | null;
    readonly touchpointsVerifiedAt: string | null;
  } | null;
  readonly holder: {
    /** The host's UUID. */
    readonly owner: string;
    readonly kind: 'claude-code' | 'codex' | 'github-actions' | 'cli' | 'human' | 'other';
    readonly hostname: string;
  };
  readonly claimedAt: string;
  /** Null for never. */
  readonly expiresAt: string | null;
  readonly workRef: string;
  readonly notes: string;
}

/** A lease, and the keys in it that this library does not know. */
export interface ParsedLease {
  readonly lease: Lease;
  readonly diagnostics: readonly Problem<'lease-field-unknown'>[];
}

/** Why a lease is refused. */
export type LeaseCode =
  'lease-not-json' | 'lease-not-object' | 'lease-field-missing' | 'lease-field-invalid' | InputCode;

const FIELD_CODES = { missing: 'lease-field-missing', invalid: 'lease-field-invalid' } as const;
const GATE_KEYS = ['readiness_verified_at', 'touchpoints_verified_at'];

const schemas = /* @__PURE__ */ once(() => {
  const text = z.string();
  const shaped = (pattern: RegExp, expected: string) => text.check(z.regex(pattern, expected));
  const uuid = shaped(z.regexes.uuid(4), 'a version 4 UUID');
  const time = shaped(
    /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z$/,
    'a UTC time such as 2026-03-01T10:00:00Z',
  );
  const phase = z.enum([
    'claimed',
    'working',
    'blocked',
    'awaiting-review',
    'responding',
    'closing',
  ]);
  const kind = z.enum(['claude-code', 'codex', 'github-actions', 'cli', 'human', 'other']);
  return {
    file: z.object({
      sdlc_version: shaped(
        /^(?:0|[1-9]\d*)(?:\.(?:0|[1-9]\d*)){2}(?:-[\w.-]+)?(?:\+[\w.-]+)?$/,
        'a version such as 1.1.0',
      ),
      lease_kind: z.literal('task-lifecycle'),
      lease_id: uuid,
      lease_token: uuid,
      owner: uuid,
      prepared_on: uuid,
      owner_kind: kind,
      phase,
      claimed_at: time,
      expires_at: z.nullable(time),
      task_id: text,
      task_path: text,
      client_version: text,
      client_commit: text,
      prepared_on_hostname: text,
      base_ref: text,
      base_sha: text,
      work_ref: text,
      pr_number: z.nullish(z.int()),
      notes: z.optional(text),
      gates: z.optional(
        z.object({
          readiness_verified_at: z.nullish(time),
          touchpoints_verified_at: z.nullish(time),
        }),
      ),
    }),
    value: z.object({
      leaseId: uuid,
      taskId: text,
      phase,
      prNumber: z.nullable(z.int()),
      gates: z.nullable(
        z.object({
          readinessVerifiedAt: z.nullable(time),
          touchpointsVerifiedAt: z.nullable(time),
        }),
      ),
      holder: z.object({ owner: uuid, kind, hostname: text }),
      claimedAt: time,
      expiresAt: z.nullable(time),
      workRef: text,
      notes: text,
    } satisfies ShapeOf<Lease>),
  };
});

function unknownKeys(payload: Mapping): Problem<'lease-field-unknown'>[] {
  const gates = isMapping(payload.gates) ? Object.keys(payload.gates) : [];
  return [
    ...Object.keys(payload).filter((key) => !Object.hasOwn(schemas().file.shape, key)),
    ...gates.filter((key) => !GATE_KEYS.includes(key)).map((key) => `gates.${key}`),
  ].map((field) => ({
    code: 'lease-field-unknown',
    field,
    message: `The key ${quote(field)} is unknown, and ignored.`,
  }));
}

/** Reads the text of a `lease.json`, or what `JSON.parse` makes of it. The lease's token is left out. */
export function parseLease(input: unknown): Result<ParsedLease, Problem<LeaseCode>> {
  const object: Result<Mapping, Problem<LeaseCode>> = isMapping(input)
    ? ok(input)
    : parseJsonObject(input, { syntax: 'lease-not-json', shape: 'lease-not-object' });
  return object.andThen((payload) =>
    parseFields(schemas().file, payload, FIELD_CODES).map(({ gates, ...fields }) => {
      const lease: Unbranded<Lease> = {
        leaseId: fields.lease_id,
        taskId: fields.task_id,
        phase: fields.phase,
        prNumber: fields.pr_number ?? null,
        gates: gates
          ? {
              readinessVerifiedAt: gates.readiness_verified_at ?? null,
              touchpointsVerifiedAt: gates.touchpoints_verified_at ?? null,
            }
          : null,
        holder: {
          owner: fields.owner,
          kind: fields.owner_kind,
          hostname: fields.prepared_on_hostname,
        },
        claimedAt: fields.claimed_at,
        expiresAt: fields.expires_at,
        workRef: fields.work_ref,
        notes: fields.notes ?? '',
      };
      return { lease: lease as Lease, diagnostics: unknownKeys(payload) };
    }),
  );
}

/** Restores a {@link Lease} after a JSON round trip, and reads whatever {@link parseLease} does. */
export const leaseSchema: z.ZodMiniType<Lease> = /* @__PURE__ */ brandedSchema(
  (input) =>
    isMapping(input) && 'leaseId' in input
      ? parseFields(schemas().value, input, FIELD_CODES).map((lease) => lease as Lease)
      : parseLease(input).map(({ lease }) => lease),
  () => objectForms(schemas().value.shape),
);

/** Whether a lease has run out at `now`. This is information: no rule of the probe depends on it. */
export function isLeaseExpired({ expiresAt }: Lease, now: Time): boolean {
  const expiry = instantOf(expiresAt);
  return expiry !== undefined && expiry <= (instantOf(now) ?? '');
}
