import { err, ok, type Result } from 'neverthrow';
import { messageOf, type Problem } from '../problem/problem.js';
import { isMapping, type Mapping } from '../schema/mapping.js';
import { conflictIn } from './conflict.js';
import { readText } from './file-text.js';
import { DATA_LIMIT, nestsTooDeep, opensTooDeep, TOO_DEEP, type InputCode } from './limits.js';

/** Reads a file that holds one JSON object, with the format's own error codes. */
export function parseJsonObject<Code extends string>(
  input: unknown,
  codes: { readonly syntax: Code; readonly shape: Code },
  limit = DATA_LIMIT,
): Result<Mapping, Problem<Code> | Problem<InputCode>> {
  return readText(input, limit).andThen(
    (text): Result<Mapping, Problem<Code> | Problem<InputCode>> => {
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
      if (!isMapping(value))
        return err({ code: codes.shape, message: 'Expected one JSON object.' });
      return nestsTooDeep(value) ? err(TOO_DEEP) : ok(value);
    },
  );
}
