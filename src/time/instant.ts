import { err, ok, type Result } from 'neverthrow';
import type * as z from 'zod/mini';
import { quote, type Problem } from '../problem/problem.js';
import type { Brand } from '../schema/brand.js';
import { brandedSchema, textForms } from '../schema/branded-schema.js';

/**
 * A moment in Spec Kitty's own spelling: UTC, as `2026-02-01T10:00:00.123456+00:00`, with no
 * fraction when it is zero. Two of these compare as text, exactly, which `Date` cannot do: the rows
 * of one batch are a microsecond apart.
 */
export type Instant = string & Brand<'Instant'>;

/** A time that you pass in: a `Date`, or ISO 8601 text such as an {@link Instant}. */
export type Time = Date | string;

/** A day that every year has. */
const DAY = String.raw`(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)`;
const TIME = String.raw`(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.(?!0{6})\d{6})?`;

/** Text that is an instant as it stands, as nearly every time in a log is. */
const CANONICAL = new RegExp(String.raw`^\d{4}-${DAY}T${TIME}\+00:00$`);

const ISO_8601 =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:Z|UTC|([+-]\d\d)(?::?(\d\d))?)?)?$/i;

function spell(wholeSecondMs: number, microseconds: number): Instant | undefined {
  const iso = new Date(wholeSecondMs).toJSON() as string | null;
  if (iso?.length !== 24) return undefined;
  const fraction = microseconds === 0 ? '' : `.${String(microseconds).padStart(6, '0')}`;
  return `${iso.slice(0, 19)}${fraction}+00:00` as Instant;
}

/** Reads an ISO 8601 time. No zone means UTC, and a bare date means midnight. */
export function toInstant(text: string): Instant | undefined {
  if (CANONICAL.test(text)) return text as Instant;
  const parts = ISO_8601.exec(text.trim());
  if (!parts) return undefined;
  const [, date = '', time = '00:00', second = '00', fraction = '', hours = '+00', minutes = '00'] =
    parts;
  const isRealDay = new Date(date).getUTCDate() === Number(date.slice(8));
  if (!isRealDay) return undefined;
  const wholeSecondMs = Date.parse(`${date}T${time}:${second}${hours}:${minutes}`);
  return spell(wholeSecondMs, Number(fraction.slice(0, 6).padEnd(6, '0')));
}

/** Reads a {@link Time}. No zone means UTC, and a bare date means midnight. */
export function parseInstant(input: unknown): Result<Instant, Problem<'invalid-time'>> {
  const instant = instantOf(input);
  return instant
    ? ok(instant)
    : err({
        code: 'invalid-time',
        message: `${quote(input)} is not a time. Write it year first, as in 2026-02-01T10:00:00Z.`,
      });
}

/** {@link parseInstant} as a zod schema. */
export const instantSchema: z.ZodMiniType<Instant> = /* @__PURE__ */ brandedSchema(
  parseInstant,
  textForms,
);
export function instantOf(now: unknown): Instant | undefined {
  const text = now instanceof Date ? now.toJSON() : now;
  return typeof text === 'string' ? toInstant(text) : undefined;
}

/** Stays put at the very end of the year 9999, which has no later spelling. */
export function addMicroseconds(instant: Instant, count: number): Instant {
  const total = (instant[19] === '.' ? Number(instant.slice(20, 26)) : 0) + count;
  const wholeSecondMs = Date.parse(`${instant.slice(0, 19)}Z`) + Math.floor(total / 1e6) * 1000;
  return spell(wholeSecondMs, total % 1e6) ?? instant;
}

export function latestOf(instants: readonly Instant[]): Instant | undefined {
  return instants.reduce((latest, next) => (latest && latest > next ? latest : next), instants[0]);
}

export function invalidTime(field: string, time: unknown): Problem<'invalid-request'> {
  return {
    code: 'invalid-request',
    field,
    message: `"${field}" is ${quote(time)}. Pass a Date or an ISO 8601 time.`,
  };
}

/** Milliseconds since 1970, with the microseconds as a fraction. */
export function millisecondsOf(instant: Instant): number {
  return Date.parse(instant) + (instant[19] === '.' ? Number(instant.slice(23, 26)) / 1000 : 0);
}
