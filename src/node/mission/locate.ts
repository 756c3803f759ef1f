import { basename, dirname, join, resolve } from 'node:path';
import { err, ok, Result } from 'neverthrow';
import { DATA_LIMIT, type InputCode } from '../../input/limits.js';
import { inFile, type FileCode, type Problem } from '../../input/problem.js';
import { parseMissionMeta, type MissionMeta } from '../../mission/identity.js';
import { LOG_FILE, META_FILE } from '../../mission/mission.js';
import type { FileResult, Files } from '../files/files.js';
import { folderNotFound, openSite, realFolder, type Site } from '../project/site.js';

export const MISSIONS_FOLDER = 'kitty-specs';

/** A mission's folder, with the project around it. */
export interface MissionPlace {
  readonly site: Site;
  readonly directory: string;
}

export type LocateError = Problem<'folder-not-found' | FileCode>;

/** A lane worktree's copy of a mission is stale, so the main checkout's wins whenever it has one. */
export function missionDirectory(site: Site, files: Files, folder: string): string {
  const here = join(site.root, MISSIONS_FOLDER, folder);
  if (site.root === site.mainRoot) return here;
  // A coordination worktree may add the start of the mission's id to the folder's name.
  const names = site.root.endsWith('-coord')
    ? [folder, folder.replace(/-[\dA-Z]{8}$/, '')]
    : [folder];
  return (
    names
      .map((name) => join(site.mainRoot, MISSIONS_FOLDER, name))
      .find((path) => files.isFolder(path)) ?? here
  );
}

/** The folders of a project's missions. */
export function missionDirectories(site: Site, files: Files): FileResult<string[]> {
  const roots = [...new Set([site.mainRoot, site.root])];
  return Result.combine(roots.map((root) => files.list(join(root, MISSIONS_FOLDER)))).map(
    (listings) => {
      const folders = listings
        .flat()
        .filter((entry) => !entry.isFile() && !entry.name.startsWith('.'));
      return [...new Set(folders.map(({ name }) => missionDirectory(site, files, name)))];
    },
  );
}

/** A mission that was copied out of its project is its own root. */
function locateLoneMission(directory: string): Result<MissionPlace, LocateError> {
  if (basename(dirname(directory)) === MISSIONS_FOLDER) return locateMission(directory);
  return openSite(directory).andThen((site) => {
    const files = site.newFiles();
    return [META_FILE, LOG_FILE, 'tasks'].some((name) => files.has(join(directory, name)))
      ? ok({ site: { ...site, mainRoot: site.root }, directory })
      : err(
          folderNotFound(directory, `it holds no mission; give a folder under ${MISSIONS_FOLDER}`),
        );
  });
}

export function locateMission(path: string): Result<MissionPlace, LocateError> {
  const given = typeof path === 'string' ? resolve(path) : '';
  if (basename(dirname(given)) !== MISSIONS_FOLDER)
    return realFolder(path).andThen(locateLoneMission);
  return openSite(dirname(dirname(given)))
    .mapErr(() => folderNotFound(given))
    .andThen((site) => {
      const files = site.newFiles();
      const directory = missionDirectory(site, files, basename(given));
      return files
        .locate(directory)
        .andThen(({ stats }) =>
          stats?.isDirectory() ? ok({ site, directory }) : err(folderNotFound(given)),
        );
    });
}

/** Only the main checkout's `meta.json` can send a reader to a coordination branch. */
export function readMeta(
  { site, directory }: MissionPlace,
  files: Files,
): Result<MissionMeta, Problem<'meta-unreadable' | InputCode | FileCode>> {
  const file = join(directory, META_FILE);
  const isInMain = site.root === site.mainRoot || dirname(dirname(directory)) === site.mainRoot;
  return files
    .text(file, DATA_LIMIT)
    .andThen((text) => parseMissionMeta(text, basename(directory)))
    .map((meta) =>
      isInMain ? meta : { ...meta, identity: { ...meta.identity, coordination: null } },
    )
    .mapErr((problem) => inFile(file, problem));
}
