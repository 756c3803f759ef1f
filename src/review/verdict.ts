import { err, ok, type Result } from 'neverthrow';
import type { Problem } from '../input/problem.js';
import type { Verdict } from '../lane/context.js';

const VERDICTS: ReadonlyMap<string, Verdict> = new Map([
  ['approved', 'approved'],
  ['arbiter_override', 'approved'],
  ['approved_after_orchestrator_fix', 'approved'],
  ['rejected', 'changes_requested'],
  ['changes_requested', 'changes_requested'],
]);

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
