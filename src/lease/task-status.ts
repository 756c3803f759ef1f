import { err, ok, type Result } from 'neverthrow';
import type * as z from 'zod/mini';
import { parseMarkdown, type FrontmatterCode } from '../format/frontmatter.js';
import type { Problem } from '../problem/problem.js';
import type { Brand } from '../schema/brand.js';
import { brandedSchema, textForms } from '../schema/branded-schema.js';
import { isBlank } from '../text/text.js';

/** A task's status, such as `open/ready` or `closed/done`. The set is open: newer tools add to it. */
export type TaskStatus = string & Brand<'TaskStatus'>;

/** Reads a status, ignoring case and surrounding space. */
export function parseTaskStatus(
  input: unknown,
): Result<TaskStatus, Problem<'task-status-invalid'>> {
  return isBlank(input)
    ? err({ code: 'task-status-invalid', message: 'A task status is text such as "open/ready".' })
    : ok((input as string).trim().toLowerCase() as TaskStatus);
}

/** {@link parseTaskStatus} as a zod schema. */
export const taskStatusSchema: z.ZodMiniType<TaskStatus> = /* @__PURE__ */ brandedSchema(
  parseTaskStatus,
  textForms,
);

/** What the probe needs from a task's file. */
export interface TaskFile {
  readonly taskStatus: TaskStatus | null;
  readonly readinessVerifiedAt: string | null;
}

/** Reads the frontmatter of a task's file. The status is `status`, else `state`. */
export function parseTaskFile(markdown: unknown): Result<TaskFile, Problem<FrontmatterCode>> {
  return parseMarkdown(typeof markdown === 'string' ? markdown.trimStart() : markdown).map(
    ({ frontmatter }) => {
      const { status, state, readiness_verified_at: verifiedAt } = frontmatter;
      return {
        taskStatus: parseTaskStatus(status)
          .orElse(() => parseTaskStatus(state))
          .unwrapOr(null),
        readinessVerifiedAt: isBlank(verifiedAt) ? null : (verifiedAt as string),
      };
    },
  );
}
