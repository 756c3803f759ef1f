import * as z from 'zod/mini';
import { integer, nonBlankText, nonEmptyText, once } from '../input/schema.js';
import { isDisplayLane, parseLane } from '../lane/lane.js';

/** Keys that must hold text, and that the library does not interpret. */
const OTHER_TEXT_KEYS = [
  ...['branch_strategy', 'created_at', 'scope', 'subtitle', 'phases', 'estimated_duration'],
  ...['mission_id', 'mission_slug', 'mission_number', 'feature_slug', 'wp_code'],
  ...['assignee', 'shell_pid_created_at', 'status', 'activity_log', 'approved_by'],
  ...['review_status', 'reviewed_by', 'review_feedback', 'review_feedback_file'],
  ...['reviewer_agent', 'reviewer_shell_pid'],
];

/** Reads `a, b` and `[a, b]`, as people write a list inside quotes. */
function splitList(text: string): string[] {
  return text
    .replace(/^\s*\[(.*)\]\s*$/s, '$1')
    .split(',')
    .map((item) => item.trim().replace(/^(["'])(.*)\1$/, '$2'))
    .filter((item) => item !== '');
}

function buildFields() {
  const text = z.nullish(z.string());
  const list = z.nullish(z.array(z.string()));
  const listOrCommas = z.pipe(
    z.transform((value) => (typeof value === 'string' ? splitList(value) : value)),
    list,
  );
  const anyList = z.nullish(z.array(z.unknown()));
  const isLaneName = (name: string) =>
    name === '' || parseLane(name).map(isDisplayLane).unwrapOr(false);
  return z.object({
    work_package_id: nonEmptyText(),
    title: z.nullish(nonBlankText()),
    work_package_title: text,
    description: text,
    dependencies: z.optional(listOrCommas),
    requirement_refs: z.optional(listOrCommas),
    tracker_refs: z.optional(listOrCommas),
    subtasks: anyList,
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
    agent: z.optional(z.unknown()),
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

/** The frontmatter of a work package's file. Keys that it does not name are allowed. */
export const wpFields = once(buildFields);

export type WPFields = z.output<ReturnType<typeof buildFields>>;
