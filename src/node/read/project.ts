import type { ResultAsync } from 'neverthrow';
import { isSameJson } from '../../collection/differences.js';
import type { Mission } from '../../mission/mission.js';
import { once } from '../../schema/once.js';
import type { ProjectFacts } from '../../view/project.js';
import { NO_BRANCHES } from '../git/branches.js';
import type { ReadOptions } from '../locate/address.js';
import { withRepository, type Repository } from '../repository/repository.js';
import type { ReadError } from './mission.js';
import { listMissions, type ListCache, type Listing, type UnreadableMission } from './missions.js';

/** The missions of a Spec Kitty project. */
export interface Project extends ProjectFacts {
  /** The branch that is checked out in the folder that was given. Null with none, and for a revision. */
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

/** What a project keeps of a mission. The watcher keeps more beside it. */
export interface Whole {
  readonly mission: Mission;
}

/** A mission that was read again, but is the same, stays the same object. */
export function keeperOf(previous: Project | undefined): (mission: Mission) => Whole {
  const missions = Array.isArray(previous?.missions) ? (previous.missions as Mission[]) : [];
  const earlier = once(() => new Map(missions.map((mission) => [mission.directory, mission])));
  return (mission) => {
    const before = earlier().get(mission.directory);
    return { mission: before && isSameJson(before, mission) ? before : mission };
  };
}

export async function projectOf(
  repository: Repository,
  { from, missions, diagnostics, cache }: Listing<Whole>,
): Promise<Project> {
  const { worktrees } =
    typeof from === 'object' ? NO_BRANCHES : await repository.branches().unwrapOr(NO_BRANCHES);
  const project = {
    ...(await repository.facts(from)),
    branch: worktrees.find(({ path }) => path === repository.git?.checkout.path)?.branch ?? null,
    missions: missions.map(({ mission }) => mission),
    diagnostics,
  };
  return Object.defineProperty(project, 'cache', { value: cache });
}

/**
 * Reads every mission under `<root>/kitty-specs`, and those that live on branches of their own. One
 * bad mission never hides the others. It holds one file open at a time, and lets the event loop run
 * between missions.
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
  const earlier = previous?.cache as ListCache<Whole> | undefined;
  return withRepository(root, (repository) =>
    listMissions(repository, { from, keep: keeperOf(previous), earlier }).map((listing) =>
      projectOf(repository, listing),
    ),
  );
}
