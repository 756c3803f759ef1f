import * as z from 'zod/mini';
import { once } from '../schema/once.js';
import { parseMetadata } from './metadata.js';

export const DEFAULT_SCHEMA = 'spec-driven';

const schemaFields = /* @__PURE__ */ once(() =>
  z.object({
    artifacts: z.array(z.object({ id: z.string(), generates: z.string() })),
    apply: z.nullish(z.object({ tracks: z.nullish(z.string()) })),
  }),
);

/** The glob of the files that hold a change's checkboxes, from a project's `schema.yaml`. */
export function trackedGlobOf(schemaYaml: string): string | undefined {
  const schema = parseMetadata(schemaYaml).unwrapOr(null);
  if (!z.validate(schemaFields(), schema)) return undefined;
  const tracks = schema.apply?.tracks;
  return schema.artifacts
    .find(({ id, generates }) => (tracks ? generates === tracks : id === 'tasks'))
    ?.generates.replaceAll('\\', '/');
}

/** OpenSpec takes a pattern with no wildcard as a plain path, whatever else it holds. */
export function hasWildcard(pattern: string): boolean {
  return /[*?[]/.test(pattern);
}
