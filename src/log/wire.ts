import * as z from 'zod/mini';
import { Lane, LANES } from '../lane/lane.js';
import { compiledWhenBusy } from '../schema/compiled.js';
import { nonEmptyText } from '../schema/fields.js';
import { isMapping, type Mapping } from '../schema/mapping.js';
import { once } from '../schema/once.js';
import type { AnnotationDelta } from './rows.js';

// The rows as the log spells them. These schemas only check, and `decode-row` converts.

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

/** `{}` counts as absent. */
function unlessEmpty(value: unknown, key: string): unknown {
  return isMapping(value) && value[key] === undefined && Object.keys(value).length === 0
    ? null
    : (value ?? null);
}

/** A transition with null for each key that it leaves out, and its slug under today's key. */
export function withAllKeys(row: Mapping): Record<keyof WireTransition, unknown> {
  return {
    event_id: row.event_id,
    wp_id: row.wp_id,
    at: row.at,
    actor: row.actor,
    from_lane: row.from_lane,
    to_lane: row.to_lane,
    force: row.force,
    execution_mode: row.execution_mode,
    mission_slug: row.mission_slug || (row.feature_slug ?? null),
    mission_id: row.mission_id ?? null,
    reason: row.reason ?? null,
    reason_source: row.reason_source ?? null,
    summary: row.summary ?? null,
    review_ref: row.review_ref ?? null,
    review_result: unlessEmpty(row.review_result, 'verdict'),
    evidence: unlessEmpty(row.evidence, 'review'),
    policy_metadata: row.policy_metadata ?? null,
  };
}

function buildSchemas() {
  const text = z.string();
  const optionalText = z.nullish(text);
  const optionalTexts = z.nullish(z.array(text));
  const textOrNull = z.nullable(text);
  const actor = z.union(
    [
      text,
      z
        .strictObject({
          role: textOrNull,
          profile: textOrNull,
          tool: textOrNull,
          model: textOrNull,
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

  const transition = z.object({
    event_id: text,
    wp_id: nonEmptyText(),
    at: text,
    actor,
    from_lane: lane,
    to_lane: lane,
    force: z.boolean(),
    execution_mode: text,
    mission_slug: textOrNull,
    mission_id: textOrNull,
    reason: textOrNull,
    reason_source: textOrNull,
    summary: textOrNull,
    review_ref: textOrNull,
    review_result: z.nullable(z.object({ ...verdict, feedback_path: optionalText })),
    evidence: z.nullable(
      z.object({
        review: z.object(verdict),
        repos: z.nullish(
          z.array(
            z.object({ repo: text, branch: text, commit: text, files_touched: optionalTexts }),
          ),
        ),
        verification: z.nullish(z.array(z.object({ command: text, result: text, summary: text }))),
      }),
    ),
    policy_metadata: z.nullable(
      z.object({
        agent: optionalText,
        shell_pid: z.nullish(z.union([z.number(), text], 'a number or text')),
        shell_pid_created_at: z.nullish(z.union([text, z.number()], 'text or a number')),
      }),
    ),
  });

  const envelope = z.object({
    event_id: text.check(z.regex(/^[0-9A-HJKMNP-TV-Z]{26}$/, 'an upper-case ULID')),
    wp_id: nonEmptyText(),
    at: text,
    actor,
  });
  const delta = z.object({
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
  });

  return { transition, annotation: z.extend(envelope, { delta }) };
}

export const rowShapes = /* @__PURE__ */ once(buildSchemas);

export const transitionRowSchema = /* @__PURE__ */ compiledWhenBusy(() => rowShapes().transition);
export const annotationSchema = /* @__PURE__ */ compiledWhenBusy(() => rowShapes().annotation);

export type WireTransition = z.output<ReturnType<typeof buildSchemas>['transition']>;
export type WireAnnotation = z.output<ReturnType<typeof buildSchemas>['annotation']>;
