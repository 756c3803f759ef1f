import * as z from 'zod/mini';
import { isMapping, type Mapping } from '../schema/mapping.js';

// Other tools write rows too, and give some keys a shape of their own.

/** Without one of these, nobody can tell what a row does, or when. */
const DECIDING = ['event_id', 'wp_id', 'at', 'from_lane', 'to_lane', 'force'];

function standInFor(key: string, value: unknown): unknown {
  if (key === 'actor') return isMapping(value) && typeof value.tool === 'string' ? value.tool : '';
  if (key === 'execution_mode') return '';
  return key === 'delta' ? {} : null;
}

/** A mapping loses only its odd keys, if the rest is sound without them. */
function mend(schema: z.core.$ZodType, key: string, value: unknown): unknown {
  const odd = new Set(z.safeParse(schema, value).error?.issues.map(({ path }) => path[0]));
  if (odd.size === 0 || DECIDING.includes(key)) return value;
  const entries = isMapping(value) ? Object.entries(value) : [];
  const rest = Object.fromEntries(entries.filter(([inner]) => !odd.has(inner)));
  return z.validate(schema, rest) ? rest : standInFor(key, value);
}

/** The row without the values that do not fit its schema, as far as they decide no lane. */
export function withoutOddKeys({ shape }: z.ZodMiniObject, row: Mapping): Mapping {
  const fields = Object.entries(shape);
  return Object.fromEntries(fields.map(([key, schema]) => [key, mend(schema, key, row[key])]));
}
