import { err, ok, type Result } from 'neverthrow';
import * as z from 'zod/mini';
import { isDisplayLane, parseLane } from '../lane/lane.js';
import type { Problem } from '../problem/problem.js';
import { compiledWhenBusy } from '../schema/compiled.js';
import { integer, nonBlankText, nonEmptyText, parseFields } from '../schema/fields.js';
import type { Mapping } from '../schema/mapping.js';
import { once } from '../schema/once.js';

/** Keys that must hold text, and that the library does not interpret. */
const OTHER_TEXT_KEYS = [
  ...['branch_strategy', 'created_at', 'scope', 'subtitle', 'phases', 'estimated_duration'],
  ...['mission_id', 'mission_slug', 'mission_number', 'feature_slug', 'wp_code'],
  ...['assignee', 'shell_pid_created_at', 'status', 'activity_log', 'approved_by'],
  ...['review_status', 'reviewed_by', 'review_feedback', 'review_feedback_file'],
  ...['reviewer_agent', 'reviewer_shell_pid'],
];

function buildFields() {
  const text = z.nullish(z.string());
  const list = z.nullish(z.array(z.string()));
  const listOrCommas = z.nullish(z.union([z.array(z.string()), z.string()], 'a list of text'));
  const anyList = z.nullish(z.custom<unknown[]>(Array.isArray, 'a list'));
  const isLaneName = (name: string) =>
    name === '' || parseLane(name).map(isDisplayLane).unwrapOr(false);
  return z.object({
    work_package_id: nonEmptyText(),
    title: z.nullish(nonBlankText()),
    work_package_title: text,
    description: text,
    dependencies: listOrCommas,
    requirement_refs: listOrCommas,
    tracker_refs: listOrCommas,
    subtasks: z.nullish(z.union([z.array(z.unknown()), z.string()], 'a list')),
    history: anyList,
    owned_files: list,
    create_intent: list,
    tags: list,
    execution_mode: text,
    authoritative_surface: text,
    planning_base_branch: text,
    merge_target_branch: text,
    base_branch: text,
    base_commit: z.nullish(
      z
        .string()
        .check(z.regex(/^(?:[0-9a-f]{7,64}|unknown)$/i, 'a commit hash of 7 to 64 hex digits')),
    ),
    agent_profile: text,
    role: text,
    model: text,
    phase: text,
    task_type: text,
    priority: text,
    shell_pid: z.nullish(z.union([z.literal(''), integer()], 'a whole number')),
    lane: z.nullish(z.string().check(z.refine(isLaneName, 'the name of a displayed lane'))),
    ...(Object.fromEntries(OTHER_TEXT_KEYS.map((key) => [key, text])) as object),
  });
}

const wpFields = /* @__PURE__ */ once(buildFields);
const wpSchema = /* @__PURE__ */ compiledWhenBusy(wpFields);

export type WPFields = z.input<ReturnType<typeof buildFields>>;

/** Why a key of a work package's file is wrong. */
export type WPFieldCode = 'wp-field-missing' | 'wp-field-invalid';

/** Without these, nobody can tell whether the work may start or be submitted. */
const DECIDING_KEYS = ['work_package_id', 'dependencies', 'subtasks'];

/**
 * Checks the frontmatter of a work package's file, key by key. An unknown key is allowed. A wrong
 * value refuses the file only if its key decides something, and is otherwise left out as an objection.
 */
export function checkWPFields(
  frontmatter: Mapping,
): Result<{ fields: WPFields; objections: Problem<WPFieldCode>[] }, Problem<WPFieldCode>> {
  if (z.validate(wpSchema(), frontmatter)) return ok({ fields: frontmatter, objections: [] });
  const byKey = new Map<string, z.ZodMiniType>(Object.entries(wpFields().shape));
  const objections: Problem<WPFieldCode>[] = [];
  let fields = frontmatter;
  for (const key of 'work_package_id' in frontmatter
    ? Object.keys(frontmatter)
    : ['work_package_id']) {
    const schema = byKey.get(key);
    if (!schema || z.validate(schema, frontmatter[key])) continue;
    const checked = parseFields(z.object({ [key]: schema }), frontmatter, {
      missing: 'wp-field-missing',
      invalid: 'wp-field-invalid',
    });
    if (checked.isOk()) continue;
    if (DECIDING_KEYS.includes(key)) return err(checked.error);
    objections.push(checked.error);
    fields = { ...fields, [key]: null };
  }
  return ok({ fields: fields as WPFields, objections });
}
