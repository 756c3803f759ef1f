import { err, ok, type Result } from 'neverthrow';
import type * as z from 'zod/mini';
import type { Problem } from '../problem/problem.js';
import type { Brand } from '../schema/brand.js';
import { brandedSchema, textForms } from '../schema/branded-schema.js';

/** The id of a work package: usually like `WP01`, but migrated projects use ULIDs. */
export type WPId = string & Brand<'WPId'>;

/** Accepts any non-empty string, unchanged. */
export function parseWPId(input: unknown): Result<WPId, Problem<'invalid-wp-id'>> {
  return typeof input === 'string' && input !== ''
    ? ok(input as WPId)
    : err({
        code: 'invalid-wp-id',
        message: 'A work package id is non-empty text, such as "WP01".',
      });
}

/** {@link parseWPId} as a zod schema. */
export const wpIdSchema: z.ZodMiniType<WPId> = /* @__PURE__ */ brandedSchema(parseWPId, textForms);

/** Whether the id has the form that Spec Kitty gives a new work package. */
export function isNumberedId(id: string): boolean {
  return /^WP\d+$/.test(id);
}
