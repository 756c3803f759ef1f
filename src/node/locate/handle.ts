import { basename } from 'node:path';
import { err, ok, okAsync, safeTry, type ResultAsync } from 'neverthrow';
import { uniqueBy } from '../../collection/group.js';
import { findMission, type HandleError } from '../../mission/handle.js';
import { parseMissionMeta, type MissionIdentity } from '../../mission/identity.js';
import { isSafeSegment } from '../../text/segment.js';
import type { Repository } from '../repository/repository.js';
import { homeAt, type MissionPath } from './address.js';
import { locate, type MissionHome, type OpenError } from './home.js';
import { walkMissions } from './listing.js';
import { findInMain, metaOnDisk } from './main-copy.js';
import { listOwnBranchMissions } from './own-branches.js';

type Named = MissionIdentity & { readonly directory: string };

/** What names a mission, without reading its log if a checkout has it. A broken `meta.json` leaves the folder's name. */
export function nameAt(repository: Repository, path: MissionPath): ResultAsync<Named, OpenError> {
  return (path === null ? okAsync(undefined) : nameInMain(repository, path)).andThen((named) =>
    named
      ? ok(named)
      : homeAt(repository, path).map(({ meta, plan }) => ({
          ...meta.identity,
          directory: plan.directory,
        })),
  );
}

function nameInMain(repository: Repository, path: string) {
  return findInMain(repository, path).andThen((found) => {
    if (!found) return ok(undefined);
    const { directory } = found;
    return metaOnDisk(repository.files, directory)
      .orElse(() => parseMissionMeta(undefined, basename(directory)))
      .map(({ identity }) => ({ ...identity, directory, path }));
  });
}

function listNames(repository: Repository) {
  const inMain = (path: string) => nameInMain(repository, path).unwrapOr(undefined);
  return walkMissions(repository, 'live', inMain).map(async (found) => {
    for (const path of (await listOwnBranchMissions(repository, found)).folders)
      await nameAt(repository, path).map((named) => found.push({ ...named, path }));
    return uniqueBy(found, ({ directory }) => directory);
  });
}

/** Finds the mission that a handle names, as `findMission` reads it. A slug that one mission has will do too. */
export function locateByHandle(
  repository: Repository,
  handle: string,
): ResultAsync<{ home: MissionHome; path: string }, OpenError | HandleError<Named>> {
  return safeTry(async function* () {
    const home = isSafeSegment(handle) && (yield* locate(repository, handle));
    if (home) return ok({ home, path: handle });
    const missions = yield* listNames(repository);
    const { path } = yield* findMission(missions, handle).orElse((error) => {
      const [only, ...others] = missions.filter(({ slug }) => slug === handle);
      return only && others.length === 0 ? ok(only) : err(error);
    });
    return ok({ home: yield* homeAt(repository, path), path });
  });
}
