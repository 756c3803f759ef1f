import { setTimeout as sleep } from 'node:timers/promises';
import { err, errAsync, ResultAsync, type Result } from 'neverthrow';
import type { Problem } from '../../problem/problem.js';

/** The caller's `signal` canceled the write, and nothing of it is left. */
export type AbortError = Problem<'aborted'>;

export const ABORTED: AbortError = {
  code: 'aborted',
  message: 'The write was canceled, and nothing was written.',
};

/** Other processes poll for the lock, so a long queue steps aside now and then for longer than a poll. */
const MAX_STREAK_MS = 2000;
const REST_MS = 120;

/** Each repository's last write. It resolves to when the run of writes that it ends began. */
const tails = new Map<string, Promise<number>>();

/** Runs this process's writes to one repository in the order of the calls. */
export function inTurn<T, E>(
  key: string,
  signal: AbortSignal | undefined,
  work: () => PromiseLike<Result<T, E>>,
): ResultAsync<T, E | AbortError> {
  if (signal?.aborted) return errAsync(ABORTED);
  return new ResultAsync(
    new Promise<Result<T, E | AbortError>>((settle, fail) => {
      const giveUp = () => settle(err(ABORTED));
      signal?.addEventListener('abort', giveUp, { once: true });
      const tail = (tails.get(key) ?? Promise.resolve(performance.now())).then(
        async (streakStart) => {
          const isOverdue = performance.now() - streakStart > MAX_STREAK_MS;
          if (isOverdue) await sleep(REST_MS);
          const start = isOverdue ? performance.now() : streakStart;
          signal?.removeEventListener('abort', giveUp);
          if (!signal?.aborted) await Promise.resolve().then(work).then(settle, fail);
          if (tails.get(key) === tail) tails.delete(key);
          return start;
        },
      );
      tails.set(key, tail);
    }),
  );
}
