import { basename, join } from 'node:path';
import { ok, safeTry, type ResultAsync } from 'neverthrow';
import type { Folder } from '../../format/folder.js';
import { branchOf, rowsOf } from '../../home/facts.js';
import { homeInFolder, homeInRevision, homeOf, type Home } from '../../home/home.js';
import { EMPTY_LOG } from '../../log/parse-log.js';
import type { MissionMeta } from '../../mission/identity.js';
import { MISSIONS_FOLDER } from '../../mission/layout.js';
import { hasLanded } from '../../mission/lifecycle.js';
import type { Problem } from '../../problem/problem.js';
import type { ProjectFacts } from '../../view/project.js';
import type { GitError } from '../git/run.js';
import { folderInCommit, isMissionFolder } from '../repository/folder.js';
import { treePath, type Repository } from '../repository/repository.js';
import type { From } from '../repository/settings.js';
import { gatherBranch } from './branch-copy.js';
import { readCheckedOutCopy, readCopy, readMeta, type Copy, type MetaError } from './copy.js';
import { findInMain } from './main-copy.js';
import { findOnBranches } from './own-branches.js';

/** Why a mission's files cannot be found. */
export type OpenError = GitError | MetaError | Problem<'folder-not-found'>;

/** Where a mission lives, and what its `meta.json` and its project's settings say. */
export interface MissionHome extends Home<Copy> {
  readonly meta: MissionMeta;
  readonly project: ProjectFacts;
}

type Located<Found = Omit<MissionHome, 'project'>> = ResultAsync<Found | undefined, OpenError>;

const withMeta = (home: Home<Copy>) =>
  readMeta(home.plan.folder, basename(home.plan.directory)).map((meta) => ({ ...home, meta }));

function locateLive(repository: Repository, path: string): Located {
  return safeTry(async function* () {
    const { checkout, directory, stray } = { ...(yield* findInMain(repository, path)) };
    const main = directory ? yield* readCheckedOutCopy(repository, checkout, directory) : null;
    const meta = main
      ? yield* readMeta(main.folder, basename(main.directory))
      : yield* findOnBranches(repository, path);
    if (!meta) return ok(undefined);

    const mainLog = rowsOf(main) ?? EMPTY_LOG;
    const isInMain = main && (!stray || hasLanded(meta.fields, mainLog));
    const own = path.includes('/') ? null : branchOf(meta, isInMain ? mainLog : null);
    const branch = own && (yield* gatherBranch(repository, meta.identity, own, main));
    const home = homeOf({ root: repository.mainRoot, main, stray, branch });
    if (!home) return ok(undefined);
    return home.plan === main ? ok({ meta, ...home }) : withMeta(home);
  });
}

function locateOnDisk(repository: Repository, directory: string): Located {
  return safeTry(async function* () {
    if (!isMissionFolder(yield* repository.files.list(directory))) return ok(undefined);
    const copy = yield* readCheckedOutCopy(repository, repository.git?.checkout, directory);
    return withMeta(homeInFolder(copy));
  });
}

function locateFrom(repository: Repository, path: string, from: From): Located {
  if (from === 'live') return locateLive(repository, path);
  const directory = join(repository.root, MISSIONS_FOLDER, path);
  if (from === 'files') return locateOnDisk(repository, directory);
  return folderInCommit(repository.objects, from, treePath(repository, path)).andThen((folder) =>
    folder && isMissionFolder(folder.list('').unwrapOr([]))
      ? withMeta(homeInRevision(readCopy(folder, directory), from.label, from.commit))
      : ok(undefined),
  );
}

const inProject = (located: Located, repository: Repository, from: From): Located<MissionHome> =>
  located.map(async (home) => home && { project: await repository.facts(from), ...home });

/** The home of the mission at a path within `kitty-specs`. Undefined when there is none. */
export const locate = (repository: Repository, path: string, from: From = 'live') =>
  inProject(locateFrom(repository, path, from), repository, from);

/** Takes a folder on disk as it stands, without following the mission anywhere else. */
export const locateFolder = (repository: Repository, directory: string) =>
  inProject(locateOnDisk(repository, directory), repository, 'files');

/** The folders that may hold a mission's reviews and records: its plan's first. */
export function artifactFolders({ plan, live }: MissionHome): Folder[] {
  return [...new Set([plan.folder, live.folder])];
}
