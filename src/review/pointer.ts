import { err, ok, type Result } from 'neverthrow';
import type * as z from 'zod/mini';
import { quote, type Problem } from '../problem/problem.js';
import type { Brand } from '../schema/brand.js';
import { brandedSchema, textForms } from '../schema/branded-schema.js';
import { isSafeSegment, unsafeSegment } from '../text/segment.js';

/** A canonical `review-cycle://<mission>/<wp-slug>/review-cycle-N.md`. It need not resolve. */
export type ReviewPointer = string & Brand<'ReviewPointer'>;

/** What a pointer names. */
export interface PointerParts {
  /** The mission's folder, its id, or the id's first 8 characters. */
  readonly mission: string;
  /** The work package's file name without `.md`. */
  readonly wpSlug: string;
  readonly cycleNumber: number;
}

/** Why text is not a canonical pointer. */
export type PointerCode =
  | 'pointer-scheme-invalid'
  | 'pointer-shape-invalid'
  | 'pointer-filename-invalid'
  | 'unsafe-segment';

const SCHEME = 'review-cycle://';
const FORM = `${SCHEME}<mission>/<wp-slug>/review-cycle-N.md`;

export function cycleFileName(cycleNumber: number): string {
  return `review-cycle-${cycleNumber}.md`;
}

export function pointerFromSegments(
  segments: readonly string[],
): Result<ReviewPointer, Problem<PointerCode>> {
  const unsafe = segments.findIndex((segment) => !isSafeSegment(segment));
  if (unsafe !== -1) return err(unsafeSegment(segments[unsafe]));
  const name = segments[2] ?? '';
  if (!/^review-cycle-[1-9]\d{0,14}\.md$/.test(name)) {
    return err({
      code: 'pointer-filename-invalid',
      message: `${quote(name)} must be review-cycle-N.md, with N from 1 and no leading zero.`,
    });
  }
  return ok((SCHEME + segments.join('/')) as ReviewPointer);
}

/** Reads a canonical pointer, ignoring surrounding space. Sentinels and `feedback://` are not pointers. */
export function parseReviewPointer(input: unknown): Result<ReviewPointer, Problem<PointerCode>> {
  const text = typeof input === 'string' ? input.trim() : '';
  if (!text.startsWith(SCHEME)) {
    return err({
      code: 'pointer-scheme-invalid',
      message: `${quote(text)} is not a pointer. Write ${FORM}.`,
    });
  }
  const segments = text.slice(SCHEME.length).split('/', 4);
  return segments.length === 3
    ? pointerFromSegments(segments)
    : err({
        code: 'pointer-shape-invalid',
        message: `${quote(text)} must have three parts: ${FORM}.`,
      });
}

/** {@link parseReviewPointer} as a zod schema. */
export const reviewPointerSchema: z.ZodMiniType<ReviewPointer> = /* @__PURE__ */ brandedSchema(
  parseReviewPointer,
  textForms,
);

/** Makes a pointer, unless a part could lead out of the mission's folder. */
export function buildReviewPointer(
  parts: PointerParts,
): Result<ReviewPointer, Problem<PointerCode>> {
  return pointerFromSegments([parts.mission, parts.wpSlug, cycleFileName(parts.cycleNumber)]);
}

/** Takes a pointer apart. */
export function pointerParts(pointer: ReviewPointer): PointerParts {
  const [mission = '', wpSlug = '', name = ''] = pointer.slice(SCHEME.length).split('/');
  return { mission, wpSlug, cycleNumber: Number(name.replace(/\D/g, '')) };
}

/** The path of a pointer's review file within its mission's folder. */
export function artifactPath({ wpSlug, cycleNumber }: PointerParts): string {
  return `tasks/${wpSlug}/${cycleFileName(cycleNumber)}`;
}
