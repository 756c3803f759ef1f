import { parseMarkdown } from '../input/frontmatter.js';
import { inFile, type FileCode, type Problem } from '../input/problem.js';
import type { FileText } from '../input/text.js';
import {
  checkReviewTime,
  hasCycleHeader,
  normaliseBody,
  parseReviewCycle,
  type ReviewCycle,
  type ReviewCycleCode,
} from './cycle.js';

/** One review file of a work package, valid or not. */
export interface ListedCycle {
  readonly file: string;
  /** From the file's name. Null for a name such as `review-cycle-final.md`. */
  readonly cycleNumber: number | null;
  /** Null when the file is refused. The diagnostics say why. */
  readonly cycle: ReviewCycle | null;
  /** The feedback, as far as it can be told from a refused file too. */
  readonly body: string;
  readonly diagnostics: readonly Problem<ReviewCycleCode | FileCode | 'review-nested-header'>[];
}

const NESTED_HEADER = {
  code: 'review-nested-header',
  message: 'The feedback is itself a review file: an earlier cycle was passed as feedback.',
} as const;

export function listCycle(file: string, cycleNumber: number | null, text: FileText): ListedCycle {
  if (typeof text !== 'string')
    return { file, cycleNumber, cycle: null, body: '', diagnostics: [text] };
  return parseReviewCycle(text).match<ListedCycle>(
    (cycle) => {
      const diagnostics = [
        ...(hasCycleHeader(cycle.body) ? [NESTED_HEADER] : []),
        ...checkReviewTime(cycle).match(
          () => [],
          (problem) => [problem],
        ),
      ].map((problem) => inFile(file, problem));
      return { file, cycleNumber, cycle, body: cycle.body, diagnostics };
    },
    (problem) => {
      const body = normaliseBody(parseMarkdown(text).unwrapOr({ body: text }).body);
      return { file, cycleNumber, cycle: null, body, diagnostics: [inFile(file, problem)] };
    },
  );
}
