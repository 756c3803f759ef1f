import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { err, ok, ResultAsync, type Result } from 'neverthrow';
import { once } from '../../input/once.js';
import { inFile } from '../../input/problem.js';
import type { Mission } from '../../mission/mission.js';
import type { Files } from '../files/files.js';
import { isUnchanged, type Fingerprint } from '../files/fingerprint.js';
import { mapInSlices } from '../files/pacing.js';
import { folderNotFound, openSite, type Site } from '../project/site.js';
import { missionDirectories, MISSIONS_FOLDER } from './locate.js';
import { readBranches } from './log-home.js';
import {
  loadMission,
  openMission,
  type LoadedMission,
  type OpenMission,
  type ReadError,
} from './read-mission.js';

/** The missions of a Spec Kitty project. */
export interface Project {
  /** By folder name. Each has diagnostics of its own. */
  readonly missions: readonly Mission[];
  /** One for each mission that could not be read. */
  readonly diagnostics: readonly ReadError[];
}

/** How to read a project. */
export interface ReadProjectOptions {
  /**
   * The last result, for polling. Only missions whose files changed are read again, and the others
   * come back as the same objects.
   */
  readonly previous?: Project | undefined;
}

interface Reading {
  readonly result: Result<Mission, ReadError>;
  readonly fingerprints: readonly Fingerprint[];
  /** For a mission that may be coordinated: which branch each worktree had checked out. */
  readonly worktrees: string | undefined;
}

/** Kept on the project but out of its JSON. A copy that lacks it is only slower to refresh. */
const READINGS = Symbol.for('worklanes.readings');

interface Remembered {
  readonly gitDirectory: string | undefined;
  readonly readings: ReadonlyMap<string, Reading>;
}

async function readMissions(
  site: Site,
  files: Files,
  directories: readonly string[],
  previous: Project | undefined,
): Promise<Project> {
  const gitDirectory = site.repository?.gitDirectory;
  const remembered = (previous as { [READINGS]?: Remembered } | undefined)?.[READINGS];
  const known = remembered?.gitDirectory === gitDirectory ? remembered?.readings : undefined;
  const earlier = new Map(
    (Array.isArray(previous?.missions) ? (previous.missions as Mission[]) : []).map((mission) => [
      mission.directory,
      mission,
    ]),
  );
  const readings = new Map<string, Reading>();
  const worktrees = once(() => ({ text: JSON.stringify(site.worktrees()) }));
  const isFresh = (reading: Reading) =>
    reading.fingerprints.every(isUnchanged) &&
    (reading.worktrees === undefined || reading.worktrees === worktrees().text);
  const record = (
    directory: string,
    { fingerprints }: Files,
    loaded: Result<LoadedMission, ReadError>,
  ) => {
    const before = earlier.get(directory);
    const result = loaded.map(({ mission }) =>
      before && isDeepStrictEqual(before, mission) ? before : mission,
    );
    const isUncoordinated = result.isOk() && result.value.coordination === null;
    readings.set(directory, {
      result,
      fingerprints,
      worktrees: isUncoordinated ? undefined : worktrees().text,
    });
  };

  const onBranches: OpenMission[] = [];
  await mapInSlices(directories, (directory) => {
    const reading = known?.get(directory);
    if (reading && isFresh(reading)) return void readings.set(directory, reading);
    const own = files.fork();
    const open = openMission({ site, directory }, own);
    if (open.isOk() && open.value.home.kind === 'branch') onBranches.push(open.value);
    else
      record(
        directory,
        own,
        open.andThen((mission) => loadMission(mission, null)),
      );
  });
  const branches = await readBranches(
    site,
    onBranches.map(({ home }) => home),
  );
  await mapInSlices(onBranches, (open) => {
    if (branches.isErr()) open.files.distrust(open.directory);
    const named = branches.mapErr((problem) => inFile(open.directory, problem));
    record(
      open.directory,
      open.files,
      named.andThen((found) => loadMission(open, found)),
    );
  });

  const results = directories.flatMap((directory) => readings.get(directory)?.result ?? []);
  const project = {
    missions: results.flatMap((result) => (result.isOk() ? [result.value] : [])),
    diagnostics: results.flatMap((result) => (result.isErr() ? [result.error] : [])),
  };
  return Object.defineProperty(project, READINGS, {
    value: { gitDirectory, readings } satisfies Remembered,
  });
}

/** Reads every mission under `<root>/kitty-specs`. One bad mission never hides the others. */
export function readProject(
  root: string,
  options?: ReadProjectOptions,
): ResultAsync<Project, ReadError> {
  return openSite(root).asyncAndThen((site) => {
    const files = site.newFiles();
    const isProject = () =>
      [MISSIONS_FOLDER, '.kittify'].some((name) => files.isFolder(join(site.root, name)));
    return missionDirectories(site, files)
      .andThen((found) =>
        found.length > 0 || isProject()
          ? ok(found)
          : err(folderNotFound(join(site.root, MISSIONS_FOLDER))),
      )
      .asyncAndThen((directories) =>
        ResultAsync.fromSafePromise(readMissions(site, files, directories, options?.previous)),
      );
  });
}
