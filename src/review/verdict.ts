import { err, ok, type Result } from 'neverthrow';
import type { ReviewResult, Verdict } from '../lane/context.js';
import { Lane } from '../lane/lane.js';
import { isMadeUp } from '../log/made-up.js';
import type { TransitionRow } from '../log/rows.js';
import type { Problem } from '../problem/problem.js';

const VERDICTS: ReadonlyMap<string, Verdict> = new Map([
  ['approved', 'approved'],
  ['arbiter_override', 'approved'],
  ['approved_after_orchestrator_fix', 'approved'],
  ['rejected', 'changes_requested'],
  ['changes_requested', 'changes_requested'],
]);

/**
 * The latest review in a work package's applied transitions: from `review_result`, else from
 * `evidence.review`. Null when it last left review without one, and undefined when it never had one.
 */
export function latestReview(
  rows: readonly TransitionRow[],
): ReviewResult<string> | null | undefined {
  let latest: ReviewResult<string> | null | undefined;
  for (const row of rows) {
    const { reviewResult, evidence } = row;
    // A released review has a result only because Spec Kitty needs one.
    if (row.from === Lane.InReview && row.to === Lane.ForReview) continue;
    if (reviewResult) latest = reviewResult;
    else if (row.from === Lane.InReview) latest = evidence?.review ?? null;
    // A merge or a migration makes its evidence up, so that never overrules a real verdict.
    else if (evidence && (!latest || !(row.actor === 'merge' || isMadeUp(row))))
      latest = evidence.review;
  }
  return latest;
}

/** Converts the verdict of a review file, such as `rejected`, to the log's vocabulary. */
export function parseVerdict(input: unknown): Result<Verdict, Problem<'verdict-unknown'>> {
  const verdict = typeof input === 'string' && VERDICTS.get(input.trim().toLowerCase());
  return verdict
    ? ok(verdict)
    : err({
        code: 'verdict-unknown',
        message: `A verdict is one of: ${[...VERDICTS.keys()].join(', ')}.`,
      });
}
