import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { err, ok, type Result, type ResultAsync } from 'neverthrow';
import type { Problem } from '../../problem/problem.js';
import type { FolderNotFound } from '../files/paths.js';
import type { Cache, IsUntouched } from '../read/cache.js';
import { withRepository, type Repository } from '../repository/repository.js';
import { coverage, treesOf } from './coverage.js';
import { FolderWatch } from './folders.js';

/** One read of a project, and what the next can keep of it. */
interface Read<T, Kept> {
  readonly value: T;
  readonly cache: Kept;
}

/** What the watcher needs to know of a format. */
export interface Format<T, Kept extends Cache<unknown>, E> {
  readonly read: (
    repository: Repository,
    earlier: Read<T, Kept> | undefined,
    isUntouched: IsUntouched | undefined,
  ) => ResultAsync<Read<T, Kept>, E>;
  /** Whether something has gone, which may only be the middle of another process's write. */
  readonly hasLost: (before: T, after: T) => boolean;
  /** What to show of a read. By default, all of it. */
  readonly toShow?: (shown: T, read: T) => T;
}

/** Every file is checked this often, for what no event reports: network mounts, and the targets of links. */
const SWEEP_MS = 2000;
/** A sweep of a very large project takes a while, and must use well under a hundredth of the time. */
const SWEEP_REST_FACTOR = 500;
/** Git and editors remove a file before they write it again. A loss is believed after this long. */
const SETTLE_MS = 50;
/** A loss that follows another starts the wait again, this many times at most. */
const SETTLE_ROUNDS = 5;
/** The pause after events that changed nothing, so that a busy file nearby cannot take a whole core. */
const NOISE_REST_MS = 50;

/** Reads a project, and again each time that its files may have changed, until `folders` is closed. */
async function* reads<T, Kept extends Cache<unknown>, E>(
  root: string,
  format: Format<T, Kept, E>,
  folders: FolderWatch,
): AsyncGenerator<Result<T, E | FolderNotFound>> {
  const covered = coverage();
  let latest: (Read<T, Kept> & { repository: Repository }) | undefined;
  let sweepAt = 0;
  /** Without `touched` this is a sweep, which checks every file. */
  const read = async (touched?: ReadonlySet<string>) => {
    const start = performance.now();
    const result = await withRepository(root, (repository) =>
      format
        .read(repository, latest, touched && ((entry) => covered.isUntouched(entry, touched)))
        .map((found) => (latest = { ...found, repository }).value),
    );
    if (touched) return result;
    const end = performance.now();
    sweepAt = end + Math.max(SWEEP_MS, sweepAt === 0 ? 0 : (end - start) * SWEEP_REST_FACTOR);
    folders.forgetFailures();
    return result;
  };

  let result = await read();
  yield result;
  while (latest) {
    folders.cover(covered.all(latest.repository, latest.cache), treesOf(latest.repository));
    const wait = () => folders.next(Math.min(SWEEP_MS, sweepAt - performance.now()));
    let touched = await wait();
    // Time alone can change what is shown of a read, so the last one is given again meanwhile.
    while (touched?.size === 0 && result.isOk() && performance.now() < sweepAt) {
      yield result;
      touched = await wait();
    }
    if (!touched) return;
    let before = latest.value;
    result = await read(result.isErr() || performance.now() >= sweepAt ? undefined : touched);
    for (let round = 0; round < SETTLE_ROUNDS; round++) {
      if (result.isOk() && !format.hasLost(before, result.value)) break;
      before = latest.value;
      await sleep(SETTLE_MS);
      result = await read();
    }
    yield result;
  }
}

/**
 * Gives a project as it is, and then again whenever it differs from `before`, the last that was
 * given. An error in the first read ends it; after a later one it goes on.
 */
export async function* follow<T, Kept extends Cache<unknown>, E extends Problem>(
  root: string,
  format: Format<T, Kept, E>,
  signal: AbortSignal | undefined,
): AsyncGenerator<Result<{ now: T; before: T | undefined }, E | FolderNotFound>, void, undefined> {
  const folders = new FolderWatch();
  const stop = () => folders.close();
  signal?.addEventListener('abort', stop, { once: true });
  let before: T | undefined;
  /** The message of the last item, if that was an error. */
  let failure: string | undefined;
  try {
    for await (const read of reads(root, format, folders)) {
      if (signal?.aborted) return;
      if (read.isErr()) {
        if (read.error.message === failure) await sleep(NOISE_REST_MS);
        else yield err(read.error);
        failure = read.error.message;
        continue;
      }
      const now = (before && format.toShow?.(before, read.value)) ?? read.value;
      if (failure === undefined && isDeepStrictEqual(before, now)) await sleep(NOISE_REST_MS);
      else yield ok({ now, before });
      [before, failure] = [now, undefined];
    }
  } finally {
    signal?.removeEventListener('abort', stop);
    stop();
  }
}
