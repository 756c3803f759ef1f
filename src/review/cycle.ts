import { err, ok, type Result } from 'neverthrow';
import * as z from 'zod/mini';
import { parseMarkdown, type FrontmatterCode } from '../format/frontmatter.js';
import { renderYaml } from '../format/yaml.js';
import { wpIdSchema, type WPId } from '../log/wp-id.js';
import { quote, type Problem } from '../problem/problem.js';
import type { Brand, Unbranded } from '../schema/brand.js';
import { brandedSchema, objectForms, type ShapeOf } from '../schema/branded-schema.js';
import { integer, nonBlankText, parseFields } from '../schema/fields.js';
import { isMapping, type Mapping } from '../schema/mapping.js';
import { once } from '../schema/once.js';
import { isSafeSegment, unsafeSegment } from '../text/segment.js';
import { isBlank } from '../text/text.js';
import { toInstant } from '../time/instant.js';

/** A file that a review asks to change. */
export interface AffectedFile {
  readonly path: string;
  /** Such as `10-20`. */
  readonly lineRange?: string | undefined;
}

/** A valid `review-cycle-N.md`: the feedback of one review. */
export interface ReviewCycle extends Brand<'ReviewCycle'> {
  readonly cycleNumber: number;
  readonly wpId: WPId;
  readonly missionSlug: string;
  readonly reviewerAgent: string;
  readonly reviewedAt: string;
  /** As written; newer files have none. The log, not this, decides a work package's verdict. */
  readonly verdict: string | null;
  readonly affectedFiles: readonly AffectedFile[];
  readonly reproductionCommand: string | null;
  /** Set when someone approved the work despite this review, and said why. */
  readonly override: { readonly actor: string; readonly reason: string } | null;
  /** The feedback. Never blank. */
  readonly body: string;
}

/** Why a review file is refused. */
export type ReviewCycleCode =
  FrontmatterCode | 'review-field-invalid' | 'review-body-empty' | 'unsafe-segment';

type CycleResult = Result<ReviewCycle, Problem<ReviewCycleCode>>;

const cycleFields = /* @__PURE__ */ once(() => {
  const text = z.nullish(z.string());
  const affectedFile = z.pipe(
    z.transform((file) => (typeof file === 'string' ? { path: file } : file)),
    z.object({ path: z.string(), line_range: text }),
  );
  return z.object({
    cycle_number: integer(1),
    wp_id: nonBlankText(),
    mission_slug: nonBlankText(),
    reviewer_agent: nonBlankText(),
    reviewed_at: nonBlankText(),
    affected_files: z.nullish(z.array(affectedFile)),
    reproduction_command: text,
    verdict: text,
    review_artifact_override_actor: text,
    review_artifact_override_reason: text,
  });
});

function parseCycleFields(frontmatter: unknown) {
  return parseFields(cycleFields(), frontmatter, { invalid: 'review-field-invalid' }).mapErr(
    (problem) =>
      problem.field ? { ...problem, field: problem.field.replace(/\..*/, '') } : problem,
  );
}

/** Text as a review file gives it back: no byte-order mark, LF line ends, no leading empty line. */
export function normaliseBody(text: string): string {
  return text.replace(/(?<!\r)\r+\n/g, '\n').replace(/^[\uFEFF\n]+/, '');
}

function toCycle(frontmatter: unknown, body: unknown): CycleResult {
  return parseCycleFields(frontmatter).andThen((fields): CycleResult => {
    if (!isSafeSegment(fields.wp_id)) return err(unsafeSegment(fields.wp_id));
    if (!isSafeSegment(fields.mission_slug)) return err(unsafeSegment(fields.mission_slug));
    if (typeof body !== 'string' || isBlank(body)) {
      return err({
        code: 'review-body-empty',
        message: 'The review has no feedback. Write it below the frontmatter.',
      });
    }
    const { review_artifact_override_actor: actor, review_artifact_override_reason: reason } =
      fields;
    const cycle: Unbranded<ReviewCycle> = {
      cycleNumber: fields.cycle_number,
      wpId: fields.wp_id as WPId,
      missionSlug: fields.mission_slug,
      reviewerAgent: fields.reviewer_agent,
      reviewedAt: fields.reviewed_at,
      verdict: fields.verdict ?? null,
      affectedFiles: (fields.affected_files ?? []).map(({ path, line_range: lineRange }) =>
        typeof lineRange === 'string' ? { path, lineRange } : { path },
      ),
      reproductionCommand: fields.reproduction_command ?? null,
      override: actor?.trim() && reason?.trim() ? { actor, reason } : null,
      body: normaliseBody(body),
    };
    return ok(cycle as ReviewCycle);
  });
}

/** Keys in alphabetical order. Takes unchecked data too, which `toCycle` then judges. */
function toFrontmatter(cycle: Partial<Record<keyof ReviewCycle, unknown>>) {
  const { affectedFiles: files = [], override } = cycle;
  const encodeFile = (file: unknown) =>
    isMapping(file) ? { path: file.path, line_range: file.lineRange } : file;
  return {
    affected_files: Array.isArray(files) ? files.map(encodeFile) : files,
    cycle_number: cycle.cycleNumber,
    mission_slug: cycle.missionSlug,
    reproduction_command: cycle.reproductionCommand ?? null,
    review_artifact_override_actor: isMapping(override) ? override.actor : undefined,
    review_artifact_override_reason: isMapping(override) ? override.reason : undefined,
    reviewed_at: cycle.reviewedAt,
    reviewer_agent: cycle.reviewerAgent,
    verdict: cycle.verdict ?? undefined,
    wp_id: cycle.wpId,
  };
}

/** A cycle that was read from a file, after a JSON round trip. */
function restoreCycle(fields: Mapping): CycleResult {
  return toCycle(toFrontmatter(fields), fields.body);
}

export function checkReviewTime({
  reviewedAt,
}: ReviewCycle): Result<void, Problem<'review-field-invalid'>> {
  if (toInstant(reviewedAt)) return ok();
  const message = `"reviewed_at" is ${quote(reviewedAt)}. Write a time, year first, as in 2026-02-01T10:00:00Z.`;
  return err({ code: 'review-field-invalid', field: 'reviewed_at', message });
}

/**
 * Reads the text of a review file in the older or the newer format, or makes a cycle from its
 * fields as an object. A new cycle needs a real time. A file may have any text there, so that its
 * feedback is never lost.
 */
export function parseReviewCycle(input: unknown): Result<ReviewCycle, Problem<ReviewCycleCode>> {
  if (isMapping(input)) return restoreCycle(input).andThrough(checkReviewTime);
  return parseMarkdown(input).andThen(({ frontmatter, body }) => toCycle(frontmatter, body));
}

/** {@link parseReviewCycle} as a zod schema. */
export const reviewCycleSchema: z.ZodMiniType<ReviewCycle> = /* @__PURE__ */ brandedSchema(
  (input) => (isMapping(input) ? restoreCycle(input) : parseReviewCycle(input)),
  () => {
    const text = z.string();
    return objectForms({
      cycleNumber: z.int().check(z.positive()),
      wpId: wpIdSchema,
      missionSlug: text,
      reviewerAgent: text,
      reviewedAt: text,
      verdict: z.nullable(text),
      affectedFiles: z.array(z.object({ path: text, lineRange: z.optional(text) })),
      reproductionCommand: z.nullable(text),
      override: z.nullable(z.object({ actor: text, reason: text })),
      body: text,
    } satisfies ShapeOf<ReviewCycle>);
  },
);

/** The text of a cycle's file. {@link parseReviewCycle} gives the same cycle back. */
export function renderReviewCycle(cycle: ReviewCycle): string {
  const yaml = renderYaml(toFrontmatter(cycle)).replace(
    '\nreproduction_command: null\n',
    '\nreproduction_command:\n',
  );
  return `---\n${yaml}---\n\n${cycle.body}`;
}

/** Whether text opens with the frontmatter of a review file. */
export function hasCycleHeader(text: string): boolean {
  return parseMarkdown(text.trimStart())
    .andThen(({ frontmatter }) => parseCycleFields(frontmatter))
    .isOk();
}
