import { basename, dirname, resolve } from 'node:path';
import { err, errAsync, okAsync, type Result, type ResultAsync } from 'neverthrow';
import { MISSIONS_FOLDER } from '../../mission/layout.js';
import type { Problem } from '../../problem/problem.js';
import { isMapping } from '../../schema/mapping.js';
import { relativePath } from '../files/relative-path.js';
import { resolveRevision, type RevisionError } from '../git/revision.js';
import { folderNotFound, openSite, realFolder, type Site } from '../project/site.js';
import type { Revision } from './folder.js';
import {
  openFiles,
  openFolder,
  openLive,
  openRevision,
  type Opener,
  type OpenError,
  type OpenMission,
  type ReadFrom,
} from './open.js';
import { withSurvey, type Survey } from './survey.js';

/** A mission as a caller's path names it. Nothing need be there: the mission may live on a branch. */
export interface Address {
  readonly site: Site;
  /** Within `kitty-specs`. Null for a mission that was copied out of its project, and is the site's root. */
  readonly path: string | null;
}

function withinProject(given: string): Result<Address, Problem<'folder-not-found'>> | undefined {
  const missions = [dirname(given), dirname(dirname(given))].find(
    (folder) => basename(folder) === MISSIONS_FOLDER,
  );
  if (missions === undefined) return undefined;
  return openSite(dirname(missions))
    .map((site) => ({ site, path: relativePath(missions, given) }))
    .mapErr(() => folderNotFound(given));
}

export function addressOf(directory: string): Result<Address, Problem<'folder-not-found'>> {
  return (
    withinProject(typeof directory === 'string' ? resolve(directory) : '') ??
    realFolder(directory).andThen(
      (real) =>
        withinProject(real) ??
        openSite(real).map((site) => ({ site: { ...site, mainRoot: site.root }, path: null })),
    )
  );
}

/** How to read. */
export interface ReadOptions {
  /** `live` by default. */
  readonly from?: ReadFrom | undefined;
}

/** The commit that `from` names, or null when it names none. */
export function revisionOf(
  site: Site,
  from: ReadFrom | undefined,
): ResultAsync<Revision | null, RevisionError | Problem<'invalid-request'>> {
  if (from === undefined || from === 'live' || from === 'files') return okAsync(null);
  if (isMapping(from)) return resolveRevision(site, from.revision);
  return errAsync({
    code: 'invalid-request',
    field: 'from',
    message: `"from" must be 'live', 'files' or { revision }.`,
  });
}

export function openerFor(from: ReadFrom | undefined, revision: Revision | null): Opener {
  if (revision) return openRevision(revision);
  return from === 'files' ? openFiles : openLive;
}

export function chooseOpener(site: Site, from: ReadFrom | undefined) {
  return revisionOf(site, from).map((revision) => openerFor(from, revision));
}

/** Opens the mission at a caller's path, and runs `work` while git is still at hand. */
export function withMission<T, E>(
  directory: string,
  work: (open: OpenMission, survey: Survey) => Result<T, E> | ResultAsync<T, E>,
  choose: (site: Site) => ResultAsync<Opener, E> = () => okAsync(openLive),
): ResultAsync<T, E | OpenError> {
  return addressOf(directory).asyncAndThen(({ site, path }) =>
    choose(site).andThen((opener) =>
      withSurvey(site, (survey) =>
        (path === null ? openFolder(survey, site.root) : opener(survey, path)).andThen(
          (open): Result<T, E | OpenError> | ResultAsync<T, E | OpenError> =>
            open
              ? work(open, survey)
              : err(
                  folderNotFound(
                    resolve(directory),
                    `it holds no mission; give a folder under ${MISSIONS_FOLDER}`,
                  ),
                ),
        ),
      ),
    ),
  );
}
