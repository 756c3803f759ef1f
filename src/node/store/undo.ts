import { err, ResultAsync, type Result } from 'neverthrow';
import { messageOf, type Problem } from '../../problem/problem.js';

/** A write failed, and so did putting its files back. It may stand, uncommitted. */
export type RestoreError = Problem<'restore-failed'>;

type Step = () => PromiseLike<unknown>;

/** What to do about the changes that a write has made so far. */
export interface Undo {
  /** Runs only if the write fails, before the steps that were added earlier. It throws if it cannot. */
  readonly onFailure: (step: Step) => void;
  /** Runs in any case, after those. */
  readonly atEnd: (step: Step) => void;
}

/** Runs a write that either stands whole, or is taken back. */
export function withUndo<T, E extends Problem>(
  work: (undo: Undo) => PromiseLike<Result<T, E>>,
): ResultAsync<T, E | RestoreError> {
  const [steps, cleanUps]: [Step[], Step[]] = [[], []];
  const run = async (): Promise<Result<T, E | RestoreError>> => {
    const outcome = await work({
      onFailure: (step) => steps.unshift(step),
      atEnd: (step) => cleanUps.unshift(step),
    });
    try {
      if (outcome.isErr()) for (const step of steps) await step();
      return outcome;
    } catch (error) {
      const cause = outcome.isErr() ? outcome.error.code : '';
      const message = `The write failed (${cause}). Restoring the files failed too (${messageOf(error)}), so it may stand. Check with "git status".`;
      return err({ code: 'restore-failed', message });
    } finally {
      for (const step of cleanUps) await step().then(undefined, () => undefined);
    }
  };
  return new ResultAsync(run());
}
