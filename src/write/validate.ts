import { err, ok, type Result } from 'neverthrow';
import * as z from 'zod/mini';
import { isMapping } from '../input/json.js';
import { nestsTooDeep, TOO_DEEP } from '../input/limits.js';
import { once } from '../input/once.js';
import type { Problem } from '../input/problem.js';
import { nonBlankText, nonEmptyText, parseFields } from '../input/schema.js';
import { DELTA_KEYS } from '../log/wire.js';
import type { WriteRequest } from './requests.js';

// Types do not stop JavaScript callers. This checks enough of a request to plan it without
// throwing; the planned rows then pass through the log's own parser, which checks the rest.

const requestSchemas = /* @__PURE__ */ once(() => {
  const text = z.nullish(z.string());
  const flag = z.nullish(z.boolean());
  const part = z.nullable(z.string());
  const actor = z.union(
    [
      z.string(),
      z.object({ role: part, profile: part, tool: part, model: part, profileSource: text }),
    ],
    'a name, or { role, profile, tool, model }',
  );
  const data = z.optional(z.json());
  const delta = z.strictObject(
    Object.fromEntries(Object.keys(DELTA_KEYS).map((field) => [field, data])),
  );
  const aboutWP = { wpId: nonEmptyText(), actor };
  const extras = {
    executionMode: z.nullish(z.enum(['worktree', 'direct_repo'])),
    policyMetadata: z.nullish(z.record(z.string(), data)),
    annotation: z.nullish(delta),
  };
  const review = z.object({
    reviewer: nonBlankText(),
    verdict: nonBlankText(),
    reference: nonBlankText(),
  });
  return {
    evidence: z.object({
      evidence: z.nullish(
        z.object({
          review,
          repos: z.nullish(
            z.array(
              z.object({
                repo: z.string(),
                branch: z.string(),
                commit: z.string(),
                filesTouched: z.nullish(z.array(z.string())),
              }),
            ),
          ),
          verification: z.nullish(
            z.array(
              z.strictObject({ command: z.string(), result: z.string(), summary: z.string() }),
            ),
          ),
        }),
      ),
    }),
    request: z.discriminatedUnion(
      'kind',
      [
        z.object({
          kind: z.literal('move'),
          ...aboutWP,
          ...extras,
          force: flag,
          reason: text,
          reviewRef: text,
          reviewResult: z.nullish(
            z.object({ reviewer: text, verdict: text, reference: text, feedbackPath: text }),
          ),
        }),
        z.object({ kind: z.literal('seed'), actor }),
        z.object({
          kind: z.literal('start-implementation'),
          ...aboutWP,
          ...extras,
          reworkReason: text,
        }),
        z.object({ kind: z.literal('start-review'), ...aboutWP, ...extras }),
        z.object({ kind: z.literal('annotate'), ...aboutWP, delta }),
        z.object({
          kind: z.literal('mark-merged'),
          wpIds: z.nullish(z.array(z.string())),
          targetBranch: text,
        }),
      ],
      'a known operation',
    ),
  };
});

export function validateRequest(
  request: WriteRequest,
): Result<WriteRequest, Problem<'invalid-request' | 'evidence-malformed' | 'input-too-deep'>> {
  if (isMapping(request) && nestsTooDeep({ ...request, signal: undefined })) return err(TOO_DEEP);
  const schemas = requestSchemas();
  return parseFields(schemas.request, request, { invalid: 'invalid-request' })
    .andThen(() => parseFields(schemas.evidence, request, { invalid: 'evidence-malformed' }))
    .andThen(() => ok(request));
}
