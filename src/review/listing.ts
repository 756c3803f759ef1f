import type { FileText } from '../format/file-text.js';
import { parseMarkdown } from '../format/frontmatter.js';
import type { Verdict } from '../lane/context.js';
import { inFile, type FileCode, type Problem } from '../problem/problem.js';
import { isBlank } from '../text/text.js';
import {
  checkReviewTime,
  hasCycleHeader,
  normaliseBody,
  parseReviewCycle,
  type ReviewCycle,
  type ReviewCycleCode,
} from './cycle.js';
import { parseVerdict } from './verdict.js';

/** One review file of a work package, valid or not. */
export type ListedCycle = {
  readonly file: string;
  /** From the file's name. Null for a name such as `review-cycle-final.md`. */
  readonly cycleNumber: number | null;
  readonly diagnostics: readonly Problem<
    ReviewCycleCode | FileCode | 'review-nested-header' | 'review-verdict-differs'
  >[];
} & (
  | { readonly isValid: true; readonly cycle: ReviewCycle; readonly body: string }
  /** The diagnostics say why. `body` is the feedback, as far as it can still be told. */
  | { readonly isValid: false; readonly cycle: null; readonly body: string | null }
);

const NESTED_HEADER = {
  code: 'review-nested-header',
  message: 'The feedback is itself a review file: an earlier cycle was passed as feedback.',
} as const;

export function listCycle(file: string, cycleNumber: number | null, text: FileText): ListedCycle {
  if (typeof text !== 'string')
    return { file, cycleNumber, isValid: false, cycle: null, body: null, diagnostics: [text] };
  return parseReviewCycle(text).match<ListedCycle>(
    (cycle) => {
      const diagnostics = [
        ...(hasCycleHeader(cycle.body) ? [NESTED_HEADER] : []),
        ...checkReviewTime(cycle).match(
          () => [],
          (problem) => [problem],
        ),
      ].map((problem) => inFile(file, problem));
      return { file, cycleNumber, isValid: true, cycle, body: cycle.body, diagnostics };
    },
    (problem) => {
      const body = normaliseBody(parseMarkdown(text).unwrapOr({ body: text }).body);
      return {
        file,
        cycleNumber,
        isValid: false,
        cycle: null,
        body: isBlank(body) ? null : body,
        diagnostics: [inFile(file, problem)],
      };
    },
  );
}

/** Adds a diagnostic if the file's own verdict contradicts the log's. */
export function checkedAgainst(review: ListedCycle, verdict: Verdict | null): ListedCycle {
  const own = parseVerdict(review.cycle?.verdict).unwrapOr(verdict);
  if (verdict === null || own === verdict) return review;
  const message = `The file says ${own}, but the row that cites it says ${verdict}, and the log decides. Check that the row cites the right file.`;
  const problem = inFile(review.file, { code: 'review-verdict-differs', message } as const);
  return { ...review, diagnostics: [...review.diagnostics, problem] };
}
