import { basename, dirname, join, resolve } from 'node:path';
import { err, errAsync, ok, okAsync, type Result, type ResultAsync } from 'neverthrow';
import { MISSIONS_FOLDER } from '../../mission/layout.js';
import type { Problem } from '../../problem/problem.js';
import { isMapping } from '../../schema/mapping.js';
import { folderNotFound, realFolder, relativePath, type FolderNotFound } from '../files/paths.js';
import { withRepository, type Repository } from '../repository/repository.js';
import { resolveRevision, type RevisionError } from '../repository/revision.js';
import type { From } from '../repository/settings.js';
import { locate, locateFolder, type MissionHome, type OpenError } from './home.js';

/** Which copy of a mission to read. */
export type ReadFrom =
  /** The live one, wherever that is. */
  | 'live'
  /** The folder as it stands, such as the one that a CI job has checked out. */
  | 'files'
  /** What a commit holds. */
  | { readonly revision: string };

/** How to read. */
export interface ReadOptions {
  /** `live` by default. */
  readonly from?: ReadFrom | undefined;
}

export function resolveFrom(
  repository: Repository,
  from: ReadFrom = 'live',
): ResultAsync<From, RevisionError | Problem<'invalid-request'>> {
  if (from === 'live' || from === 'files') return okAsync(from);
  if (isMapping(from)) return resolveRevision(repository, from.revision);
  const message = `"from" must be 'live', 'files' or { revision }.`;
  return errAsync({ code: 'invalid-request', field: 'from', message });
}

/** A mission's path within `kitty-specs`. Null for one that was copied out of its project, and is the root. */
export type MissionPath = string | null;

function splitAtMissions(directory: string) {
  const missions = [dirname(directory), dirname(dirname(directory))].find(
    (folder) => basename(folder) === MISSIONS_FOLDER,
  );
  return missions && { root: dirname(missions), path: relativePath(missions, directory) };
}

/** Opens the project around a mission's folder. Nothing need be there: the mission may live on a branch. */
export function withProjectOf<T, E>(
  directory: string,
  work: (repository: Repository, path: MissionPath) => PromiseLike<Result<T, E>>,
): ResultAsync<T, E | FolderNotFound> {
  const given = typeof directory === 'string' && splitAtMissions(resolve(directory));
  return realFolder(given ? given.root : directory)
    .mapErr((error) => (given ? folderNotFound(resolve(directory)) : error))
    .map((real) => given || splitAtMissions(real) || { root: real, path: null })
    .asyncAndThen(({ root, path }) =>
      withRepository(root, (repository) =>
        work(path === null ? { ...repository, mainRoot: repository.root } : repository, path),
      ),
    );
}

export const directoryOf = ({ root }: Repository, path: MissionPath) =>
  path === null ? root : join(root, MISSIONS_FOLDER, path);

/** Like `locate`, but a path with no mission is an error. */
export function homeAt(
  repository: Repository,
  path: MissionPath,
  from?: From,
): ResultAsync<MissionHome, OpenError> {
  const cause = `it holds no mission; give a folder under ${MISSIONS_FOLDER}`;
  return (
    path === null ? locateFolder(repository, repository.root) : locate(repository, path, from)
  ).andThen((home) =>
    home ? ok(home) : err(folderNotFound(directoryOf(repository, path), cause)),
  );
}
