import { err, type Result } from 'neverthrow';
import * as z from 'zod/mini';
import { nestsTooDeep, TOO_DEEP } from '../format/limits.js';
import type { Evidence, RepoEvidence, VerificationEvidence } from '../lane/context.js';
import { DELTA_KEYS } from '../log/wire.js';
import type { Problem } from '../problem/problem.js';
import type { ShapeOf } from '../schema/branded-schema.js';
import { nonBlankText, nonEmptyText, parseFields } from '../schema/fields.js';
import { isMapping } from '../schema/mapping.js';
import { once } from '../schema/once.js';
import type { MoveRequest } from './requests.js';

// Types do not stop JavaScript callers. This checks enough of a request to plan it without
// throwing; the planned rows then pass through the log's own parser, which checks the rest.

const requestSchemas = /* @__PURE__ */ once(() => {
  const text = z.nullish(z.string());
  const flag = z.nullish(z.boolean());
  const actor = z.union(
    [
      z.string(),
      z.object({ role: text, profile: text, tool: text, model: text, profileSource: text }),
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
  const name = z.string();
  const repo = {
    repo: name,
    branch: name,
    commit: name,
    filesTouched: z.optional(z.array(name)),
  } satisfies ShapeOf<RepoEvidence>;
  const verification = {
    command: name,
    result: name,
    summary: name,
  } satisfies ShapeOf<VerificationEvidence>;
  const evidence = {
    review: z.object({
      reviewer: nonBlankText(),
      verdict: nonBlankText(),
      reference: nonBlankText(),
    }),
    repos: z.optional(z.array(z.object(repo))),
    verification: z.optional(z.array(z.strictObject(verification))),
  } satisfies ShapeOf<Evidence<string>>;
  return {
    evidence: z.object({ evidence: z.nullish(z.object(evidence)) }),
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
        z.object({ kind: z.literal('submit'), ...aboutWP, subtasks: z.nullish(z.array(name)) }),
        z.object({
          kind: z.literal('approve'),
          wpId: nonEmptyText(),
          reviewer: actor,
          reference: text,
        }),
        z.object({
          kind: z.literal('release'),
          ...aboutWP,
          reason: nonBlankText(),
          claim: nonEmptyText(),
        }),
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

export function checkRequest(
  request: object,
): Result<unknown, Problem<'invalid-request' | 'input-too-deep'>> {
  if (isMapping(request) && nestsTooDeep({ ...request, signal: undefined })) return err(TOO_DEEP);
  return parseFields(requestSchemas().request, request, { invalid: 'invalid-request' });
}

export function checkEvidence(move: MoveRequest): Result<unknown, Problem<'evidence-malformed'>> {
  return parseFields(requestSchemas().evidence, move, { invalid: 'evidence-malformed' });
}
