import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { err, ok, safeTry, type Result, type ResultAsync } from 'neverthrow';
import { uniqueBy } from '../../collection/group.js';
import { MISSIONS_FOLDER } from '../../mission/layout.js';
import { inListOrder, type Mission } from '../../mission/mission.js';
import { inFile } from '../../problem/problem.js';
import { once } from '../../schema/once.js';
import type { ProjectFacts } from '../../view/project.js';
import { NO_BRANCHES } from '../git/branches.js';
import { resolveFrom, type ReadFrom, type ReadOptions } from '../locate/address.js';
import { locate } from '../locate/home.js';
import { checkIsProject, walkMissions } from '../locate/listing.js';
import { listOwnBranchMissions, type BranchFolders } from '../locate/own-branches.js';
import { withRepository, type Repository } from '../repository/repository.js';
import type { From } from '../repository/settings.js';
import { cacheFor, type Cache, type IsUntouched } from './cache.js';
import { loadMission, type LoadError, type ReadError } from './mission.js';

/** A mission that could not be read, and the name of its folder. */
export type UnreadableMission = LoadError & { readonly folder: string };

/** The missions of a Spec Kitty project. */
export interface Project extends ProjectFacts {
  /** The branch that is checked out in the folder that was given. */
  readonly branch: string | null;
  /** By folder name, the archived ones last. Each has diagnostics of its own. */
  readonly missions: readonly Mission[];
  /** One for each mission that could not be read. */
  readonly diagnostics: readonly UnreadableMission[];
  /** What `previous` goes by. It is not enumerable, and a copy that lacks it is only slower to refresh. */
  readonly cache?: unknown;
}

/** How to read a project. */
export interface ReadProjectOptions extends ReadOptions {
  /**
   * The last result, for polling. Only missions whose files changed are read again, and the others
   * come back as the same objects.
   */
  readonly previous?: Project | undefined;
}

/** Undefined for a folder that holds no mission. */
type Entry = Result<Mission, UnreadableMission> | undefined;

export type ProjectCache = Cache<Entry> & { readonly branchFolders: BranchFolders | undefined };

async function readEntry(repository: Repository, path: string, from: From): Promise<Entry> {
  const directory = join(repository.mainRoot, MISSIONS_FOLDER, path);
  const home = await locate(repository, path, from);
  if (home.isErr() && home.error.code.startsWith('git-')) repository.files.distrust(directory);
  const located = home.isOk() ? home.value && loadMission(home.value) : err(home.error);
  return located?.mapErr((error) => ({ ...inFile(directory, error), folder: basename(path) }));
}

/** A mission that was read again, but is the same, stays the same object. */
function keeperOf(previous: Project | undefined): (mission: Mission) => Mission {
  const missions = Array.isArray(previous?.missions) ? (previous.missions as Mission[]) : [];
  const earlier = once(() => new Map(missions.map((mission) => [mission.directory, mission])));
  return (mission) => {
    const before = earlier().get(mission.directory);
    return before && isDeepStrictEqual(before, mission) ? before : mission;
  };
}

export function loadProject(
  repository: Repository,
  given: ReadFrom | undefined,
  earlier: { value: Project | undefined; cache: ProjectCache | undefined } | undefined,
  isUntouched?: IsUntouched,
): ResultAsync<{ value: Project; cache: ProjectCache }, ReadError> {
  return safeTry(async function* () {
    const from = yield* resolveFrom(repository, given);
    const facts = await repository.facts(from);
    const how = [from, facts.version];
    const { through, cache: entries } = cacheFor(repository, how, earlier?.cache, isUntouched);
    const keep = keeperOf(earlier?.value);
    const visit = (path: string) =>
      through(path, async (tracked) => (await readEntry(tracked, path, from))?.map(keep));

    const results = yield* walkMissions(repository, from, visit);
    const known = results.map((result) =>
      result.isOk() ? result.value : { folder: result.error.folder, id: null },
    );
    const remembered =
      earlier?.cache?.scope === entries.scope ? earlier.cache.branchFolders : undefined;
    const others =
      from === 'live' ? await listOwnBranchMissions(repository, known, remembered) : undefined;
    for (const folder of others?.folders ?? []) {
      const result = await visit(folder);
      if (result) results.push(result);
    }
    const errors = results.flatMap((result) => (result.isErr() ? [result.error] : []));
    errors.push(...(others?.errors ?? []));
    if (results.length + errors.length === 0) yield* checkIsProject(repository, from);

    const { worktrees } =
      typeof from === 'object' ? NO_BRANCHES : await repository.branches().unwrapOr(NO_BRANCHES);
    const missions = results.flatMap((result) => (result.isOk() ? [result.value] : []));
    const project = {
      ...facts,
      branch: worktrees.find(({ path }) => path === repository.git?.checkout.path)?.branch ?? null,
      // Two folders can lead to one mission, as a coordination worktree's name for it does.
      missions: uniqueBy(missions, ({ directory }) => directory).sort(inListOrder),
      diagnostics: uniqueBy(errors, ({ message }) => message),
    };
    const cache = { ...entries, branchFolders: others?.byBranch };
    return ok({ value: Object.defineProperty(project, 'cache', { value: cache }), cache });
  });
}

/**
 * Reads every mission under `<root>/kitty-specs`, and those that live on branches of their own. One
 * bad mission never hides the others.
 *
 * @example
 * ```ts
 * import { readProject } from 'worklanes/node';
 *
 * const project = await readProject('.');
 * if (project.isErr()) throw new Error(project.error.message);
 * console.log(project.value.missions[1]?.folder); // 002-rain-barrel
 * ```
 */
export function readProject(
  root: string,
  options?: ReadProjectOptions,
): ResultAsync<Project, ReadError> {
  const { from, previous } = { ...options };
  const earlier = { value: previous, cache: previous?.cache as ProjectCache | undefined };
  return withRepository(root, (repository) => loadProject(repository, from, earlier)).map(
    ({ value }) => value,
  );
}
