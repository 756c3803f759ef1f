import type Koffi from 'koffi';
import { once } from '../../schema/once.js';

/** Tries to lock an open file without waiting, and says whether it did. Closing the file unlocks it. */
export type TryLock = (descriptor: number) => boolean;

/** A literal name would make bundlers try to include koffi's binary, even in code that only reads. */
const KOFFI: string = 'koffi';

/** Node's own `require`, inside a webpack bundle. */
declare const __non_webpack_require__: ((name: string) => unknown) | undefined;

const FLOCK_EXCLUSIVE_WITHOUT_WAITING = 2 | 4;
const LOCKFILE_EXCLUSIVE_WITHOUT_WAITING = 2 | 1;
const ERROR_LOCK_VIOLATION = 33;

async function loadKoffi(): Promise<typeof Koffi> {
  // The CommonJS build turns `import` into `require`, where webpack heeds no comment.
  if (typeof __non_webpack_require__ === 'function')
    return __non_webpack_require__(KOFFI) as typeof Koffi;
  const loaded = (await import(/* webpackIgnore: true */ /* @vite-ignore */ KOFFI)) as {
    default: typeof Koffi;
  };
  return loaded.default;
}

function withFlock(koffi: typeof Koffi): TryLock {
  const flock = koffi.load(null).func('int flock(int, int)') as (
    descriptor: number,
    operation: number,
  ) => number;
  const { EAGAIN, EINTR } = koffi.os.errno;
  return (descriptor) => {
    if (flock(descriptor, FLOCK_EXCLUSIVE_WITHOUT_WAITING) === 0) return true;
    const code = koffi.errno();
    if (code === EAGAIN || code === EINTR) return false;
    throw new Error(`flock failed with errno ${code}`);
  };
}

/** Locks the file's first byte, as Python's `filelock` and `msvcrt.locking` do. */
function withLockFileEx(koffi: typeof Koffi): TryLock {
  const kernel = koffi.load('kernel32.dll');
  const handleOf = koffi.load(null).func('intptr_t uv_get_osfhandle(int)');
  const lock = kernel.func(
    'int __stdcall LockFileEx(intptr_t, uint32, uint32, uint32, uint32, void *)',
  );
  const lastError = kernel.func('uint32 __stdcall GetLastError()') as () => number;
  return (descriptor) => {
    if (
      lock(handleOf(descriptor), LOCKFILE_EXCLUSIVE_WITHOUT_WAITING, 0, 1, 0, Buffer.alloc(32)) !==
      0
    )
      return true;
    const code = lastError();
    if (code === ERROR_LOCK_VIOLATION) return false;
    throw new Error(`LockFileEx failed with error ${code}`);
  };
}

/** A blocking lock would occupy a thread of Node's small file system pool, so this one never waits. */
export const loadTryLock = /* @__PURE__ */ once(async (): Promise<TryLock> => {
  const koffi = await loadKoffi();
  return process.platform === 'win32' ? withLockFileEx(koffi) : withFlock(koffi);
});
