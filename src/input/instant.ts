import { quote, type Problem } from './problem.js';

/**
 * A moment in Spec Kitty's own spelling: UTC, as `2026-02-01T10:00:00.123456+00:00`, with no
 * fraction when it is zero. Two of these compare as text, exactly, which `Date` cannot do: the rows
 * of one batch are a microsecond apart.
 */
export type Instant = string;

// Digits are spelled out because V8 runs a counted repeat such as `\d{6}` at half the speed. The
// general path takes 29 February, since it knows leap years.
const DAY = String.raw`(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)`;
const TIME = String.raw`(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.(?!000000)\d\d\d\d\d\d)?`;
const CANONICAL = new RegExp(String.raw`^\d\d\d\d-${DAY}T${TIME}\+00:00$`);

const ISO_8601 =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:Z|UTC|([+-]\d\d)(?::?(\d\d))?)?)?$/i;

function spell(wholeSecondMs: number, microseconds: number): Instant | undefined {
  const iso = new Date(wholeSecondMs).toJSON() as string | null;
  if (iso?.length !== 24) return undefined;
  const fraction = microseconds === 0 ? '' : `.${String(microseconds).padStart(6, '0')}`;
  return `${iso.slice(0, 19)}${fraction}+00:00`;
}

/** Reads an ISO 8601 time. No zone means UTC, and a bare date means midnight. */
export function toInstant(text: string): Instant | undefined {
  if (CANONICAL.test(text)) return text;
  if (text.endsWith('Z')) {
    const respelled = `${text.slice(0, -1)}+00:00`;
    if (CANONICAL.test(respelled)) return respelled;
  }
  const parts = ISO_8601.exec(text.trim());
  if (!parts) return undefined;
  const [, date = '', time = '00:00', second = '00', fraction = '', hours = '+00', minutes = '00'] =
    parts;
  const isRealDay = new Date(date).getUTCDate() === Number(date.slice(8));
  if (!isRealDay) return undefined;
  const wholeSecondMs = Date.parse(`${date}T${time}:${second}${hours}:${minutes}`);
  return spell(wholeSecondMs, Number(fraction.slice(0, 6).padEnd(6, '0')));
}

/** Reads the time that a caller passes as `now`. */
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
