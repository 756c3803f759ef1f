import * as z from 'zod/mini';
import { isMapping } from '../input/json.js';
import { nonEmptyText, once } from '../input/schema.js';
import { Lane, LANES } from '../lane/lane.js';
import type { AnnotationDelta } from './rows.js';

// The rows as the log spells them. These schemas only check and never transform, so the reader can
// use zod's compiled validator, which copies nothing.

/** The log's key for each field of a delta. */
export const DELTA_KEYS = {
  releaseRuntimeClaim: 'release_runtime_claim',
  shellPid: 'shell_pid',
  shellPidCreatedAt: 'shell_pid_created_at',
  agent: 'agent',
  assignee: 'assignee',
  role: 'role',
  agentProfile: 'agent_profile',
  agentProfileVersion: 'agent_profile_version',
  model: 'model',
  provider: 'provider',
  subtasks: 'subtasks',
  note: 'note',
  trackerRefs: 'tracker_refs',
  trackerRefsReplace: 'tracker_refs_replace',
  review: 'review',
} as const satisfies Record<keyof AnnotationDelta, string>;

const SUBTASK_WORDS: ReadonlySet<unknown> = new Set([
  ...LANES.filter((lane) => lane !== Lane.Uninitialized),
  'skipped',
  'not_applicable',
]);

function buildSchemas() {
  const text = z.string();
  const optionalText = z.nullish(text);
  const optionalTexts = z.nullish(z.array(text));
  const part = z.nullable(text);
  const actor = z.union(
    [
      text,
      z
        .strictObject({
          role: part,
          profile: part,
          tool: part,
          model: part,
          profile_source: z.nullish(
            z.enum(['invocation', 'flag', 'agent_string', 'wp_frontmatter']),
          ),
        })
        .check(
          z.refine(
            ({ profile, profile_source: source }) =>
              source === undefined || (source === null) === (profile === null),
            'given a profile_source exactly when it has a profile',
          ),
        ),
    ],
    'text, or a mapping of role, profile, tool and model',
  );
  const lane = z.enum(Lane);
  const verdict = { reviewer: text, verdict: text, reference: text };
  const orEmpty = <T extends z.ZodMiniType>(schema: T, expected: string) =>
    z.nullish(z.union([schema, z.strictObject({})], expected));

  const transition = z.object({
    event_id: text,
    wp_id: nonEmptyText(),
    at: text,
    actor,
    from_lane: lane,
    to_lane: lane,
    force: z.boolean(),
    execution_mode: text,
    mission_slug: optionalText,
    feature_slug: optionalText,
    mission_id: optionalText,
    reason: optionalText,
    reason_source: optionalText,
    summary: optionalText,
    review_ref: optionalText,
    review_result: orEmpty(
      z.object({ ...verdict, feedback_path: optionalText }),
      'a mapping of reviewer, verdict and reference',
    ),
    evidence: orEmpty(
      z.object({
        review: z.object(verdict),
        repos: z.nullish(
          z.array(
            z.object({ repo: text, branch: text, commit: text, files_touched: optionalTexts }),
          ),
        ),
        verification: z.nullish(z.array(z.object({ command: text, result: text, summary: text }))),
      }),
      'a mapping with a complete review, and complete repos and verification if it has any',
    ),
    policy_metadata: z.nullish(
      z.object({
        agent: optionalText,
        shell_pid: z.nullish(z.union([z.number(), text], 'a number or text')),
        shell_pid_created_at: z.nullish(z.union([text, z.number()], 'text or a number')),
      }),
    ),
  });

  const annotation = z.object({
    event_id: text.check(z.regex(/^[0-9A-HJKMNP-TV-Z]{26}$/, 'an upper-case ULID')),
    wp_id: nonEmptyText(),
    at: text,
    actor,
    delta: z.object({
      release_runtime_claim: z.nullish(z.boolean()),
      shell_pid: z.nullish(
        z.union(
          [z.int(), text.check(z.regex(/^\s*[+-]?\d{1,15}\s*$/, 'a whole number'))],
          'a whole number',
        ),
      ),
      shell_pid_created_at: optionalText,
      agent: optionalText,
      assignee: optionalText,
      role: optionalText,
      agent_profile: optionalText,
      agent_profile_version: optionalText,
      model: optionalText,
      provider: optionalText,
      // Not z.record, which passes over the legal id `__proto__`.
      subtasks: z.nullish(
        z.custom<Record<string, string>>(
          (value) =>
            isMapping(value) && Object.values(value).every((word) => SUBTASK_WORDS.has(word)),
          `a mapping from subtask id to one of: ${[...SUBTASK_WORDS].join(', ')}`,
        ),
      ),
      note: optionalText,
      tracker_refs: optionalTexts,
      tracker_refs_replace: optionalTexts,
      review: z.nullish(z.object({ at: text, actor: text, wp_id: text, reason: text })),
    }),
  });

  return { transition: z.compile(transition), annotation: z.compile(annotation) };
}

export const wireSchemas = once(buildSchemas);

export type WireTransition = z.output<ReturnType<typeof buildSchemas>['transition']>;
export type WireAnnotation = z.output<ReturnType<typeof buildSchemas>['annotation']>;
