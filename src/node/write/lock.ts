import { closeSync, constants, fstatSync, lstatSync, openSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { err, fromThrowable, ok, ResultAsync, type Result } from 'neverthrow';
import { inFile, messageOf, type Problem } from '../../problem/problem.js';
import { isBusyOnWindows } from './atomic.js';
import { loadTryLock, type TryLock } from './native-lock.js';
import { ABORTED, type AbortError } from './queue.js';

/** The lock cannot be taken. */
export type LockError = Problem<'lock-timeout' | 'lock-unavailable'> | AbortError;

/** How long a write may wait, and how to cancel it. */
export interface WaitOptions {
  /** How long to wait for other processes to let go of the lock. 30 seconds by default. */
  readonly lockTimeoutMs?: number | undefined;
  /** Cancels a write that waits, or whose commit hook is running, and restores its files. */
  readonly signal?: AbortSignal | undefined;
}

const DEFAULT_TIMEOUT_MS = 30_000;
const IDENTITY = { bigint: true, throwIfNoEntry: false } as const;

/** Undefined while Windows is deleting the file for its last holder. */
function openLock(path: string): number | undefined {
  const { O_CREAT, O_NOFOLLOW, O_RDONLY, O_RDWR } = constants;
  if (process.platform !== 'win32')
    return openSync(
      path,
      O_RDONLY | O_NOFOLLOW | (statSync(path, IDENTITY)?.isDirectory() ? 0 : O_CREAT),
    );
  if (lstatSync(path, IDENTITY)?.isSymbolicLink()) throw new Error('it is a symbolic link');
  try {
    return openSync(path, O_RDWR | O_CREAT);
  } catch (error) {
    if (isBusyOnWindows(error)) return undefined;
    throw error;
  }
}

/**
 * Spec Kitty may unlink the lock file when it lets go, and a lock on an unlinked file excludes
 * nobody. So each attempt opens the path anew, and counts only if the path still names that file.
 */
function take(path: string, tryLock: TryLock, held: number[]): boolean {
  const descriptor = openLock(path);
  if (descriptor === undefined) return false;
  held.push(descriptor);
  const { ino } = fstatSync(descriptor, IDENTITY);
  // Names that differ only in letter case are one file on some systems.
  const isOurs = held.slice(0, -1).some((other) => fstatSync(other, IDENTITY).ino === ino);
  return isOurs || (tryLock(descriptor) && statSync(path, IDENTITY)?.ino === ino);
}

function release(held: number[]): void {
  for (const descriptor of held.splice(0)) fromThrowable(closeSync)(descriptor);
}

/** Takes all or none, so that it never holds one name while the holder of another waits for it. */
function takeAll(
  paths: readonly string[],
  tryLock: TryLock,
  held: number[],
): Result<string | undefined, LockError> {
  for (const path of paths) {
    const taken = fromThrowable(take, (error) =>
      inFile(path, {
        code: 'lock-unavailable',
        message: `Cannot lock it (${messageOf(error)}). Writing needs a file system with locks.`,
      }),
    )(path, tryLock, held);
    if (taken.isOk() && taken.value) continue;
    release(held);
    return taken.map(() => path);
  }
  return ok(undefined);
}

function koffiMissing(error: unknown): LockError {
  return {
    code: 'lock-unavailable',
    message: `Writing needs the optional dependency koffi, which did not load (${messageOf(error)}). Run "npm install koffi". A bundle does not include it, so install it where the bundle runs.`,
  };
}

/** Holds the operating system's lock on each path for as long as `work` runs. */
export function withLocks<T, E>(
  paths: readonly string[],
  { lockTimeoutMs, signal }: WaitOptions,
  work: () => ResultAsync<T, E>,
): ResultAsync<T, E | LockError> {
  return ResultAsync.fromPromise(loadTryLock(), koffiMissing).andThen((tryLock) => {
    const hold = async (): Promise<Result<T, E | LockError>> => {
      const deadline = performance.now() + (lockTimeoutMs ?? DEFAULT_TIMEOUT_MS);
      const held: number[] = [];
      for (;;) {
        if (signal?.aborted) return err(ABORTED);
        const busy = takeAll(paths.toSorted(), tryLock, held);
        if (busy.isErr()) return err(busy.error);
        if (busy.value === undefined) break;
        if (!(performance.now() < deadline)) {
          const message =
            'Another process still holds this lock. Try again when it has finished; do not delete the file.';
          return err(inFile(busy.value, { code: 'lock-timeout', message }));
        }
        await sleep(2 + Math.random() * 10);
      }
      try {
        return await work();
      } finally {
        release(held);
      }
    };
    return new ResultAsync(hold());
  });
}
