import { basename, join } from 'node:path';
import { ok, ResultAsync, safeTry } from 'neverthrow';
import { branchOf, type MainCopy } from '../../home/facts.js';
import { homeInRevision, homeOf, type Home } from '../../home/home.js';
import { EMPTY_LOG } from '../../log/parse-log.js';
import { withoutNumber, type MissionMeta } from '../../mission/identity.js';
import { MISSIONS_FOLDER } from '../../mission/layout.js';
import { hasLanded } from '../../mission/lifecycle.js';
import type { Problem } from '../../problem/problem.js';
import type { GitError } from '../git/run.js';
import type { Site } from '../project/site.js';
import { gatherBranch } from './branch-facts.js';
import { readCheckedOutCopy, readCopy, readMeta, type MetaError, type Place } from './copy.js';
import { folderInCommit, isMissionFolder, type Folder, type Revision } from './folder.js';
import { findAnchor, type Anchor } from './main-copy.js';
import { mayBeBranchOf, missionsOnBranch } from './own-branches.js';
import { treePath, type Survey } from './survey.js';

/** Which copy of a mission to read. */
export type ReadFrom =
  /** The live one, wherever that is. */
  | 'live'
  /** The folder as it stands, such as the one that a CI job has checked out. */
  | 'files'
  /** What a commit holds. */
  | { readonly revision: string };

/** Why a mission's files cannot be found. */
export type OpenError = GitError | MetaError | Problem<'folder-not-found'>;

/** A mission whose home is known, but whose work package files are not read yet. */
export interface OpenMission {
  readonly site: Site;
  readonly directory: string;
  readonly meta: MissionMeta;
  readonly home: Home<Place>;
}

/** Opens the mission at a path within `kitty-specs`. Undefined when there is none. */
export type Opener = (
  survey: Survey,
  path: string,
) => ResultAsync<OpenMission | undefined, OpenError>;

/** Finds a mission that no checkout has, on the branch that it calls its own. */
function findOnBranches(
  survey: Survey,
  folder: string,
): ResultAsync<MissionMeta | undefined, OpenError> {
  return safeTry<MissionMeta | undefined, OpenError>(async function* () {
    const { names, tipOf } = yield* survey.branches();
    const stem = withoutNumber(folder);
    for (const branch of names.filter(
      (name) => name.includes(stem) && mayBeBranchOf(name, folder),
    )) {
      const tip = tipOf(branch);
      const missions = tip ? yield* missionsOnBranch(survey, branch, tip) : [];
      const found = missions.find((mission) => mission.folder === folder);
      if (found) return ok(found.meta);
    }
    return ok(undefined);
  });
}

function readMainCopy(survey: Survey, { checkout, directory, stray }: Anchor) {
  return new ResultAsync(readCheckedOutCopy(survey, checkout, directory)).map(
    (copy): MainCopy<Place> =>
      stray ? { kind: 'stray', copy, cause: stray } : { kind: 'main', copy },
  );
}

export const openLive: Opener = (survey, path) =>
  safeTry<OpenMission | undefined, OpenError>(async function* () {
    const { site } = survey;
    const anchor = yield* await findAnchor(survey, path);
    const main = anchor ? yield* readMainCopy(survey, anchor) : null;
    const first = main
      ? yield* readMeta(main.copy.place.folder, basename(main.copy.directory))
      : yield* findOnBranches(survey, path);
    if (!first) return ok(undefined);

    const mainLog = main?.copy.log.kind === 'present' ? main.copy.log.rows : EMPTY_LOG;
    const isStrayOwner = main?.kind === 'stray' && !hasLanded(first.fields, mainLog);
    const own = path.includes('/') ? null : branchOf(first, main && !isStrayOwner ? mainLog : null);
    const branch = own && (yield* gatherBranch(survey, first.identity, own, main?.copy.log));
    const home = homeOf({ root: site.mainRoot, main, branch });
    if (!home) return ok(undefined);
    const { directory, place } = home.plan;
    const meta =
      home.plan === main?.copy ? first : yield* readMeta(place.folder, first.identity.folder);
    return ok({ site, directory, meta, home });
  });

/** Opens a folder on disk without following the mission anywhere else. */
export function openFolder(
  survey: Survey,
  directory: string,
): ResultAsync<OpenMission | undefined, OpenError> {
  const { site, files } = survey;
  return safeTry<OpenMission | undefined, OpenError>(async function* () {
    if (!isMissionFolder(yield* files.list(directory))) return ok(undefined);
    const main = yield* readMainCopy(survey, {
      checkout: site.repository?.checkout ?? null,
      directory,
      stray: null,
    });
    const meta = yield* readMeta(main.copy.place.folder, basename(directory));
    const home = homeOf({ root: site.root, main, branch: null });
    return ok(home && { site, directory, meta, home });
  });
}

export const openFiles: Opener = (survey, path) =>
  openFolder(survey, join(survey.site.root, MISSIONS_FOLDER, path));

export function openRevision(revision: Revision): Opener {
  return ({ site, read }, path) =>
    folderInCommit(read, revision, treePath(site, path)).andThen((folder) => {
      if (!folder || !isMissionFolder(folder.list('').unwrapOr([]))) return ok(undefined);
      const directory = join(site.root, MISSIONS_FOLDER, path);
      const copy = readCopy(folder, directory);
      const home = homeInRevision(copy, revision.label, revision.commit);
      return readMeta(folder, basename(directory)).map((meta) => ({ site, directory, meta, home }));
    });
}

/** The copies that may hold a mission's reviews and records: its plan's first. */
export function artifactFolders({ home: { plan, log } }: OpenMission): Folder[] {
  return [...new Set([plan, log])].map(({ place }) => place.folder);
}
