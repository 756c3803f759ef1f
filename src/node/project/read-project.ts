import { isDeepStrictEqual } from 'node:util';
import { err, ok, safeTry, type Result, type ResultAsync } from 'neverthrow';
import { uniqueBy } from '../../collection/group.js';
import type { Mission } from '../../mission/mission.js';
import { once } from '../../schema/once.js';
import { compareText } from '../../text/text.js';
import type { ProjectFacts } from '../../view/project.js';
import type { Fingerprint } from '../files/fingerprint.js';
import { NO_BRANCHES } from '../git/branches.js';
import { openerFor, revisionOf, type ReadOptions } from '../mission/address.js';
import type { ReadError } from '../mission/read-mission.js';
import { withSurvey, type Survey } from '../mission/survey.js';
import {
  checkIsProject,
  foldersInCommit,
  foldersOnDisk,
  listOwnBranchMissions,
  liveRoots,
  walkMissions,
  type BranchFolders,
} from './listing.js';
import { readerFor, type Reading, type UnreadableMission } from './reading.js';
import { readProjectFacts } from './settings.js';
import { openSite, type Site } from './site.js';

/** The missions of a Spec Kitty project. */
export interface Project extends ProjectFacts {
  /** The branch that is checked out in the folder that was given. */
  readonly branch: string | null;
  /** By folder name, the archived ones last. Each has diagnostics of its own. */
  readonly missions: readonly Mission[];
  /** One for each mission that could not be read. */
  readonly diagnostics: readonly UnreadableMission[];
}

/** How to read a project. */
export interface ReadProjectOptions extends ReadOptions {
  /**
   * The last result, for polling. Only missions whose files changed are read again, and the others
   * come back as the same objects.
   */
  readonly previous?: Project | undefined;
}

/** Kept on the project but out of its JSON. A copy that lacks it is only slower to refresh. */
const MEMORY = Symbol.for('worklanes.memory');

export interface Memory {
  /** Readings hold only for the same folder, in the same repository, read in the same way. */
  readonly scope: string;
  /** By path within `kitty-specs`. */
  readonly readings: ReadonlyMap<string, Reading>;
  readonly branchFolders: BranchFolders | undefined;
  /** What was looked at outside any one mission. */
  readonly fingerprints: readonly Fingerprint[];
  readonly site: Site;
}

export function memoryOf(project: Project | undefined): Memory | undefined {
  return (project as { [MEMORY]?: Memory } | undefined)?.[MEMORY];
}

/** A mission that was read again, but is the same, stays the same object. */
function keeperOf(previous: Project | undefined): (reading: Reading) => Reading {
  const missions = Array.isArray(previous?.missions) ? (previous.missions as Mission[]) : [];
  const earlier = once(() => new Map(missions.map((mission) => [mission.directory, mission])));
  const keep = (mission: Mission) => {
    const before = earlier().get(mission.directory);
    return before && isDeepStrictEqual(before, mission) ? before : mission;
  };
  return (reading) => ({ ...reading, result: reading.result?.map(keep) });
}

export function inListOrder(a: Mission, b: Mission): number {
  return Number(a.archived) - Number(b.archived) || compareText(a.folder, b.folder);
}

function toProject(
  results: readonly Result<Mission, UnreadableMission>[],
  facts: Omit<Project, 'missions' | 'diagnostics'>,
  memory: Memory,
): Project {
  // Two folders can lead to one mission, as a coordination worktree's name for it does.
  const missions = uniqueBy(
    results.flatMap((result) => (result.isOk() ? [result.value] : [])),
    ({ directory }) => directory,
  ).sort(inListOrder);
  const diagnostics = uniqueBy(
    results.flatMap((result) => (result.isErr() ? [result.error] : [])),
    ({ message }) => message,
  );
  return Object.defineProperty({ ...facts, missions, diagnostics }, MEMORY, { value: memory });
}

export function surveyProject(
  survey: Survey,
  { from = 'live', previous }: ReadProjectOptions,
  isUntouched: (reading: Reading) => boolean = () => false,
): ResultAsync<Project, ReadError> {
  const { site, files } = survey;
  return safeTry<Project, ReadError>(async function* () {
    const revision = yield* revisionOf(site, from);
    const scope = JSON.stringify([site.root, site.repository, revision ?? from]);
    const memory = memoryOf(previous)?.scope === scope ? memoryOf(previous) : undefined;
    const reader = readerFor(survey, openerFor(from, revision));
    const keep = keeperOf(previous);
    const readings = new Map<string, Reading>();
    const visit = async (path: string) => {
      const known = memory?.readings.get(path);
      const reading =
        known && (await reader.isFresh(known, isUntouched(known)))
          ? known
          : keep(await reader.read(path));
      readings.set(path, reading);
      return reading.result;
    };

    const roots = from === 'live' ? liveRoots(survey) : [site.root];
    const results = yield* walkMissions(
      revision ? foldersInCommit(survey, revision) : foldersOnDisk(survey, roots),
      visit,
    );
    const known = results.map((result) =>
      result.isOk() ? result.value : { folder: result.error.folder, id: null },
    );
    const elsewhere =
      from === 'live'
        ? await listOwnBranchMissions(survey, known, memory?.branchFolders)
        : undefined;
    for (const folder of elsewhere?.folders ?? []) {
      const result = await visit(folder);
      if (result) results.push(result);
    }
    results.push(...(elsewhere?.errors ?? []).map((error) => err(error)));

    if (results.length === 0) yield* checkIsProject(survey, roots);
    const facts = await readProjectFacts(
      survey,
      from === 'live' ? site.mainRoot : site.root,
      revision,
    );
    const { worktrees } = revision ? NO_BRANCHES : await survey.branches().unwrapOr(NO_BRANCHES);
    const branch =
      worktrees.find(({ path }) => path === site.repository?.checkout.path)?.branch ?? null;
    const { fingerprints } = files;
    return ok(
      toProject(
        results,
        { ...facts, branch },
        { scope, readings, branchFolders: elsewhere?.byBranch, fingerprints, site },
      ),
    );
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
  return openSite(root).asyncAndThen((site) =>
    withSurvey(site, (survey) => surveyProject(survey, { ...options })),
  );
}
