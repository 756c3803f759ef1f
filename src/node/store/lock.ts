import { closeSync, constants, fstatSync, lstatSync, openSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { err, fromThrowable, ok, ResultAsync, type Result } from 'neverthrow';
import { inFile, messageOf, type Problem } from '../../problem/problem.js';
import { isBusyOnWindows } from './replace.js';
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
const TIMEOUT = {
  code: 'lock-timeout',
  message:
    'Another process holds this lock. Try again when it has finished; do not delete the file.',
} as const;
const IDENTITY = { bigint: true, throwIfNoEntry: false } as const;

/** Undefined while Windows is deleting the file for its last holder. */
function openLock(path: string): number | undefined {
  const { O_CREAT, O_NOFOLLOW, O_RDONLY, O_RDWR } = constants;
  const create = () => (statSync(path, IDENTITY)?.isDirectory() ? 0 : O_CREAT);
  if (process.platform !== 'win32') return openSync(path, O_RDONLY | O_NOFOLLOW | create());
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
): Result<void, LockError> {
  for (const path of paths.toSorted()) {
    const taken = fromThrowable(take, messageOf)(path, tryLock, held);
    if (taken.isOk() && taken.value) continue;
    release(held);
    if (taken.isOk()) return err(inFile(path, TIMEOUT));
    const message = `Cannot lock it (${taken.error}). Writing needs a file system with locks.`;
    return err(inFile(path, { code: 'lock-unavailable', message }));
  }
  return ok();
}

function koffiMissing(error: unknown): LockError {
  const message = `Writing needs the optional dependency koffi, which did not load (${messageOf(error)}). Run "npm install koffi". A bundle does not include it, so install it where the bundle runs.`;
  return { code: 'lock-unavailable', message };
}

/** Holds the operating system's lock on each path for as long as `work` runs. */
export async function withLocks<T, E>(
  paths: readonly string[],
  { lockTimeoutMs, signal }: WaitOptions,
  work: () => PromiseLike<Result<T, E>>,
): Promise<Result<T, E | LockError>> {
  const tryLock = await ResultAsync.fromPromise(loadTryLock(), koffiMissing);
  if (tryLock.isErr()) return err(tryLock.error);
  const deadline = performance.now() + (lockTimeoutMs ?? DEFAULT_TIMEOUT_MS);
  const held: number[] = [];
  while (!signal?.aborted) {
    const taken = takeAll(paths, tryLock.value, held);
    if (taken.isOk())
      return Promise.resolve()
        .then(work)
        .finally(() => release(held));
    if (taken.error.code !== 'lock-timeout' || !(performance.now() < deadline))
      return err(taken.error);
    await sleep(2 + Math.random() * 10);
  }
  return err(ABORTED);
}
