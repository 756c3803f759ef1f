import { err, ok, type Result } from 'neverthrow';
import * as z from 'zod/mini';
import type { Problem } from '../problem/problem.js';
import type { Mapping } from './mapping.js';

/** A whole number, which YAML gives as text and JSON as either. */
export function integer(min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER) {
  const from = min > Number.MIN_SAFE_INTEGER ? ` from ${min}` : '';
  const to = max < Number.MAX_SAFE_INTEGER ? ` to ${max}` : '';
  const isInRange = (value: unknown) =>
    (typeof value === 'number' || (typeof value === 'string' && /^\s*[+-]?\d+\s*$/.test(value))) &&
    Number.isInteger(Number(value)) &&
    Number(value) >= min &&
    Number(value) <= max;
  return z.pipe(
    z.custom<string | number>(isInRange, `a whole number${from}${to}`),
    z.transform((value) => Number(value)),
  );
}

export const nonEmptyText = () => z.string().check(z.minLength(1, 'text that is not empty'));

export const nonBlankText = () => z.string().check(z.regex(/\S/, 'text that is not blank'));

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: 'text',
  array: 'a list',
  object: 'a mapping',
  record: 'a mapping',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
};

/** A schema's own messages are noun phrases, as in `z.regex(pattern, 'a commit hash')`. */
function expectation(issue: z.core.$ZodRawIssue): string {
  if (issue.code === 'invalid_type') return TYPE_NAMES[issue.expected] ?? issue.expected;
  if (issue.code === 'invalid_value') return `one of: ${issue.values.map(String).join(', ')}`;
  if (issue.code === 'unrecognized_keys') return `free of the key ${issue.keys.join(', ')}`;
  return 'of the documented form';
}

/**
 * Checks input against a schema, and reports the first bad field with the format's own codes.
 * `spell` gives a key's name in the file, where that is not the schema's.
 */
export function parseFields<Schema extends z.ZodMiniType, Code extends string>(
  schema: Schema,
  input: unknown,
  codes: { readonly invalid: Code; readonly missing?: Code },
  spell: (key: string) => string = String,
): Result<z.output<Schema>, Problem<Code>> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return ok(parsed.data);
  // Passing the wording with every call would slow the inputs that are fine.
  const { path, message } = schema.safeParse(input, { error: expectation }).error
    ?.issues[0] as z.core.$ZodIssue;
  if (path.length === 0)
    return err({ code: codes.invalid, message: `The input must be ${message}.` });
  const keys = path.map(String).map(spell);
  const value = path
    .map(String)
    .reduce((parent, key) => (parent as Mapping | undefined)?.[key], input);
  const field = path
    .filter((key) => typeof key === 'string')
    .map(spell)
    .join('.');
  return value === undefined
    ? err({
        code: codes.missing ?? codes.invalid,
        field,
        message: `"${keys.join('.')}" is missing. Add it.`,
      })
    : err({ code: codes.invalid, field, message: `"${keys.join('.')}" must be ${message}.` });
}
