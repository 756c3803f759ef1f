import { ResultAsync } from 'neverthrow';
import { overviewOf, type Overview } from '../../view/overview.js';
import { loadDigest } from '../files/digest.js';
import type { ReadOptions } from '../locate/address.js';
import { withRepository } from '../repository/repository.js';
import type { ReadError } from './mission.js';
import { listMissions, type UnreadableMission } from './missions.js';
import { isUpToDate, restoreCache, storeCache, type OverviewCache } from './stored-cache.js';

/** A project's missions, as a list shows them. */
export interface Overviews {
  /** In the order of a `Project`'s missions. */
  readonly overviews: readonly Overview[];
  /** One for each mission that could not be read. */
  readonly diagnostics: readonly UnreadableMission[];
  /** JSON, for you to store and to pass to the next call. It is the one you gave, if that still holds. */
  readonly cache: OverviewCache;
}

/** How to read a project's overviews. */
export interface ReadOverviewsOptions extends ReadOptions {
  /** What an earlier call gave. One that is damaged, or from another version or project, is ignored. */
  readonly cache?: unknown;
}

/**
 * Gives `overviewOf` each mission of a project. With the cache of an earlier call, even from another
 * process, it reads only the missions whose files or branches have changed.
 *
 * @example
 * ```ts
 * import { readOverviews } from 'worklanes/node';
 *
 * const first = await readOverviews('.');
 * if (first.isErr()) throw new Error(first.error.message);
 * const next = await readOverviews('.', { cache: first.value.cache });
 * if (next.isOk()) console.log(next.value.overviews[0]?.name); // Garden shed
 * ```
 */
export function readOverviews(
  root: string,
  options?: ReadOverviewsOptions,
): ResultAsync<Overviews, ReadError> {
  const { from, cache: stored } = { ...options };
  return ResultAsync.fromSafePromise(loadDigest()).andThen((digest) =>
    withRepository(root, (repository) => {
      const earlier = restoreCache(stored, digest);
      return listMissions(repository, { from, keep: overviewOf, earlier }).map(
        ({ missions, diagnostics, cache }) => ({
          overviews: missions,
          diagnostics,
          cache:
            earlier && isUpToDate(earlier, cache)
              ? (stored as OverviewCache)
              : storeCache(cache, digest),
        }),
      );
    }),
  );
}
