import { err, ok, type Result } from 'neverthrow';
import { conflictIn } from './conflict.js';
import { DATA_LIMIT, nestsTooDeep, opensTooDeep, TOO_DEEP, type InputCode } from './limits.js';
import { messageOf, type Problem } from './problem.js';
import { readText } from './text.js';

/** A JSON object or YAML mapping that no schema has checked yet. */
export type Mapping = Readonly<Record<string, unknown>>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads a file that holds one JSON object, with the format's own error codes. */
export function parseJsonObject<Code extends string>(
  input: unknown,
  codes: { readonly syntax: Code; readonly shape: Code },
  limit = DATA_LIMIT,
): Result<Mapping, Problem<Code | InputCode>> {
  return readText(input, limit).andThen((text): Result<Mapping, Problem<Code | InputCode>> => {
    if (opensTooDeep(text)) return err(TOO_DEEP);
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch (error) {
      return err(
        conflictIn(text, codes.syntax) ?? {
          code: codes.syntax,
          message: `Not valid JSON: ${messageOf(error)}.`,
        },
      );
    }
    if (!isMapping(value)) return err({ code: codes.shape, message: 'Expected one JSON object.' });
    return nestsTooDeep(value) ? err(TOO_DEEP) : ok(value);
  });
}

/** The value at a path of keys, such as `agents`, `auto_commit`. */
export function settingAt(value: unknown, ...keys: readonly string[]): unknown {
  return keys.reduce((section, key) => (isMapping(section) ? section[key] : undefined), value);
}
