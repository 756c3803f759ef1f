import { basename, join } from 'node:path';
import { err, ok, safeTry, type Result, type ResultAsync } from 'neverthrow';
import { uniqueBy } from '../../collection/group.js';
import { MISSIONS_FOLDER } from '../../mission/layout.js';
import { inListOrder, type Mission } from '../../mission/mission.js';
import { inFile } from '../../problem/problem.js';
import { resolveFrom, type ReadFrom } from '../locate/address.js';
import { locate, type MissionHome } from '../locate/home.js';
import { checkIsProject, walkMissions } from '../locate/listing.js';
import { listOwnBranchMissions, type BranchFolders } from '../locate/own-branches.js';
import type { Repository } from '../repository/repository.js';
import type { From } from '../repository/settings.js';
import { cacheFor, type Cache, type IsUntouched } from './cache.js';
import { loadMission, type LoadError, type ReadError } from './mission.js';

/** A mission that could not be read, and the name of its folder. */
export type UnreadableMission = LoadError & { readonly folder: string };

/** What places a mission in the list, and what the caller keeps of it. */
export interface Listed<Kept> extends Pick<Mission, 'folder' | 'id' | 'directory' | 'archived'> {
  readonly kept: Kept;
}

/** Undefined for a folder that holds no mission. */
type Entry<Kept> = Result<Listed<Kept>, UnreadableMission> | undefined;

export interface ListCache<Kept> extends Cache<Entry<Kept>> {
  readonly branchFolders: BranchFolders | undefined;
}

/** What is kept of each of a project's missions, in the order of the list. */
export interface Listing<Kept> {
  readonly from: From;
  readonly missions: readonly Kept[];
  readonly diagnostics: readonly UnreadableMission[];
  readonly cache: ListCache<Kept>;
}

interface ListRequest<Kept> {
  readonly from: ReadFrom | undefined;
  /** Any file that this reads through `home` counts as one of the mission's. */
  readonly keep: (mission: Mission, home: MissionHome) => Kept;
  readonly earlier: ListCache<Kept> | undefined;
  readonly isUntouched?: IsUntouched | undefined;
}

async function readEntry<Kept>(
  repository: Repository,
  path: string,
  from: From,
  keep: ListRequest<Kept>['keep'],
): Promise<Entry<Kept>> {
  const place = join(repository.mainRoot, MISSIONS_FOLDER, path);
  const load = (home: MissionHome) =>
    loadMission(home).map((mission) => {
      const { folder, id, directory, archived } = mission;
      return { folder, id, directory, archived, kept: keep(mission, home) };
    });
  const home = await locate(repository, path, from);
  if (home.isErr() && home.error.code.startsWith('git-')) repository.files.distrust(place);
  const loaded = home.isOk() ? home.value && load(home.value) : err(home.error);
  return loaded?.mapErr((error) => ({ ...inFile(place, error), folder: basename(path) }));
}

/** Goes through a project's missions, and reads those whose entry in the earlier cache no longer holds. */
export function listMissions<Kept>(
  repository: Repository,
  { from: given, keep, earlier, isUntouched }: ListRequest<Kept>,
): ResultAsync<Listing<Kept>, ReadError> {
  return safeTry(async function* () {
    const from = yield* resolveFrom(repository, given);
    const { version } = await repository.facts(from);
    const { through, cache } = cacheFor(repository, [from, version], earlier, isUntouched);
    const visit = (path: string) =>
      through(path, (tracked) => readEntry(tracked, path, from, keep));

    const results = yield* walkMissions(repository, from, visit);
    const known = results.map((result) =>
      result.isOk() ? result.value : { folder: result.error.folder, id: null },
    );
    const remembered = earlier?.scope === cache.scope ? earlier.branchFolders : undefined;
    const others =
      from === 'live' ? await listOwnBranchMissions(repository, known, remembered) : undefined;
    for (const folder of others?.folders ?? []) {
      const result = await visit(folder);
      if (result) results.push(result);
    }
    const errors = results.flatMap((result) => (result.isErr() ? [result.error] : []));
    errors.push(...(others?.errors ?? []));
    if (results.length + errors.length === 0) yield* checkIsProject(repository, from);

    const listed = results.filter((result) => result.isOk()).map(({ value }) => value);
    return ok({
      from,
      // Two folders can lead to one mission, as a coordination worktree's name for it does.
      missions: uniqueBy(listed, ({ directory }) => directory)
        .sort(inListOrder)
        .map(({ kept }) => kept),
      diagnostics: uniqueBy(errors, ({ message }) => message),
      cache: { ...cache, branchFolders: others?.byBranch },
    });
  });
}
