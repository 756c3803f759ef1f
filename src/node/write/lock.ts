import { closeSync, constants, fstatSync, openSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { err, ok, ResultAsync, type Result } from 'neverthrow';
import { once } from '../../input/once.js';
import { inFile, messageOf, type Problem } from '../../input/problem.js';

/** The lock cannot be taken. */
export type LockError = Problem<'lock-timeout' | 'lock-unavailable'>;

export const DEFAULT_LOCK_TIMEOUT_MS = 30_000;

const EXCLUSIVE_WITHOUT_WAITING = 2 | 4;

/** A blocking flock would occupy a thread of Node's small file system pool, so this one never waits. */
const loadFlock = /* @__PURE__ */ once(async () => {
  const { default: koffi } = await import('koffi');
  const flock = koffi.load(null).func('int flock(int, int)') as (
    descriptor: number,
    operation: number,
  ) => number;
  const { EAGAIN, EINTR } = koffi.os.errno;
  return (descriptor: number): boolean => {
    if (flock(descriptor, EXCLUSIVE_WITHOUT_WAITING) === 0) return true;
    const code = koffi.errno();
    if (code === EAGAIN || code === EINTR) return false;
    throw new Error(`flock failed with errno ${code}`);
  };
});

/**
 * Spec Kitty may unlink the lock file when it lets go, and a lock on an unlinked file excludes
 * nobody. So each attempt opens the path anew, and counts only if the path still names that file.
 */
function attempt(path: string, flock: (descriptor: number) => boolean): number | undefined {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const descriptor = openSync(
    path,
    constants.O_RDONLY | constants.O_NOFOLLOW | (isFolder ? 0 : constants.O_CREAT),
  );
  let isHeld = false;
  try {
    const identity = { bigint: true, throwIfNoEntry: false } as const;
    isHeld =
      flock(descriptor) && statSync(path, identity)?.ino === fstatSync(descriptor, identity).ino;
    return isHeld ? descriptor : undefined;
  } finally {
    if (!isHeld) closeSync(descriptor);
  }
}

async function acquire(path: string, deadline: number): Promise<Result<number, LockError>> {
  try {
    const flock = await loadFlock();
    for (;;) {
      const descriptor = attempt(path, flock);
      if (descriptor !== undefined) return ok(descriptor);
      if (!(performance.now() < deadline)) {
        return err({
          code: 'lock-timeout',
          message:
            'Another process still holds this lock. Try again when it has finished; do not delete the file.',
        });
      }
      await sleep(2 + Math.random() * 10);
    }
  } catch (error) {
    const message = `Cannot lock (${messageOf(error)}). Writing needs the optional dependency koffi, and a file system with flock(2).`;
    return err({ code: 'lock-unavailable', message });
  }
}

/** Holds `flock(2)` on each path, taken in the given order, for as long as `work` runs. */
export function withLocks<T, E>(
  paths: readonly string[],
  timeoutMs: number,
  work: () => ResultAsync<T, E>,
): ResultAsync<T, E | LockError> {
  const hold = async (): Promise<Result<T, E | LockError>> => {
    const deadline = performance.now() + timeoutMs;
    const descriptors: number[] = [];
    try {
      for (const path of paths) {
        const acquired = await acquire(path, deadline);
        if (acquired.isErr()) return err(inFile(path, acquired.error));
        descriptors.push(acquired.value);
      }
      return await work();
    } finally {
      for (const descriptor of descriptors) closeSync(descriptor);
    }
  };
  return new ResultAsync(hold());
}
