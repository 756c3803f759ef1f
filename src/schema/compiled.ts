import * as z from 'zod/mini';
import { once } from './once.js';
/** Compiling a schema takes as long as checking about this many values without it. */
const USES_BEFORE_COMPILING = 300;

/** Gives the schema for each use, and compiles it once it has been used enough to pay for that. */
export function compiledWhenBusy<Schema extends z.ZodMiniType>(plain: () => Schema): () => Schema {
  const compiled = once(() => z.compile(plain()));
  let uses = 0;
  return () => (uses++ < USES_BEFORE_COMPILING ? plain() : compiled());
}
