import { basename } from 'node:path';
import { err, ok, safeTry, type ResultAsync } from 'neverthrow';
import { uniqueBy } from '../../collection/group.js';
import { findMission, type HandleError } from '../../mission/handle.js';
import { parseMissionMeta, type MissionIdentity } from '../../mission/identity.js';
import { isSafeSegment } from '../../text/segment.js';
import { readMeta } from '../mission/copy.js';
import { folderOnDisk } from '../mission/folder.js';
import { findAnchor } from '../mission/main-copy.js';
import { openLive, type OpenError, type OpenMission } from '../mission/open.js';
import type { Survey } from '../mission/survey.js';
import { foldersOnDisk, listOwnBranchMissions, liveRoots, walkMissions } from './listing.js';
import { folderNotFound } from './site.js';

/** A mission by name only. `path` is within `kitty-specs`. */
export type NamedMission = MissionIdentity & { readonly path: string; readonly directory: string };

/** Reads only each mission's `meta.json`. One that cannot be read goes by its folder's name. */
function listMissions(survey: Survey): ResultAsync<NamedMission[], OpenError> {
  const nameInCheckout = async (path: string) => {
    const { directory } = (await findAnchor(survey, path)).unwrapOr(undefined) ?? {};
    if (directory === undefined) return undefined;
    const folder = basename(directory);
    const meta = readMeta(folderOnDisk(survey.files, directory), folder).orElse(() =>
      parseMissionMeta(undefined, folder),
    );
    return meta.match(
      ({ identity }) => ({ ...identity, path, directory }),
      () => undefined,
    );
  };
  return walkMissions(foldersOnDisk(survey, liveRoots(survey)), nameInCheckout).map(
    async (found) => {
      for (const path of (await listOwnBranchMissions(survey, found, undefined)).folders) {
        const open = await openLive(survey, path).unwrapOr(undefined);
        if (open) found.push({ ...open.meta.identity, path, directory: open.directory });
      }
      return uniqueBy(found, ({ directory }) => directory);
    },
  );
}

/** Opens the mission that a handle names, as `findMission` reads it. A slug that one mission has will do too. */
export function openByHandle(
  survey: Survey,
  handle: string,
): ResultAsync<OpenMission, OpenError | HandleError<NamedMission>> {
  return safeTry<OpenMission, OpenError | HandleError<NamedMission>>(async function* () {
    const byFolder = isSafeSegment(handle) && (yield* openLive(survey, handle));
    if (byFolder) return ok(byFolder);
    const missions = yield* listMissions(survey);
    const { path, directory } = yield* findMission(missions, handle).orElse((error) => {
      const [only, ...others] = missions.filter(({ slug }) => slug === handle);
      return only && others.length === 0 ? ok(only) : err(error);
    });
    const open = yield* openLive(survey, path);
    return open ? ok(open) : err(folderNotFound(directory));
  });
}
