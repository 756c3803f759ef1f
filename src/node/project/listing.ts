import { join } from 'node:path';
import { err, ok, okAsync, Result, safeTry, type ResultAsync } from 'neverthrow';
import type { MissionIdentity } from '../../mission/identity.js';
import { MISSIONS_FOLDER } from '../../mission/layout.js';
import type { FileCode, Problem } from '../../problem/problem.js';
import { pacer } from '../files/pacing.js';
import { NO_BRANCHES } from '../git/branches.js';
import { readTree } from '../git/objects.js';
import type { GitError } from '../git/run.js';
import type { Entry, Revision } from '../mission/folder.js';
import type { OpenError } from '../mission/open.js';
import {
  branchNamesOf,
  isMissionBranch,
  missionsInWorktree,
  missionsOnBranch,
} from '../mission/own-branches.js';
import { treePath, type Survey } from '../mission/survey.js';
import { folderNotFound } from './site.js';

// A mission is listed by its path within `kitty-specs`: `001-lantern`, or `archive/001-lantern`.

const isCandidate = (entry: Entry) => !entry.isFile() && !entry.name.startsWith('.');

/** The folders at one level of `kitty-specs`, in a checkout or a commit. */
export type ListFolders = (path: string) => ResultAsync<string[], GitError | Problem<FileCode>>;

export function foldersOnDisk({ files }: Survey, roots: readonly string[]): ListFolders {
  return (path) =>
    Result.combine(roots.map((root) => files.list(join(root, MISSIONS_FOLDER, path)))).asyncAndThen(
      (listings) =>
        okAsync([
          ...new Set(
            listings
              .flat()
              .filter(isCandidate)
              .map(({ name }) => name),
          ),
        ]),
    );
}

export function foldersInCommit({ site, read }: Survey, { commit }: Revision): ListFolders {
  return (path) =>
    readTree(read, `${commit}:${treePath(site, path)}`).map((entries) =>
      (entries ?? [])
        .filter(({ kind, name }) => kind === 'folder' && !name.startsWith('.'))
        .map(({ name }) => name),
    );
}

/** The project's folder in each checkout whose missions belong on the live board. */
export function liveRoots({ site }: Survey): string[] {
  const { repository, root, mainRoot, prefix } = site;
  const others = !repository || repository.isMainRecorded ? [] : site.checkouts();
  return [...new Set([mainRoot, root, ...others.map(({ path }) => join(path, prefix))])];
}

/** The missions of each branch at the commit where it was last looked at, by `<branch> <commit>`. */
export type BranchFolders = Map<string, readonly string[]>;

/** The folders of the missions that live on branches of their own, besides the known ones. */
export async function listOwnBranchMissions(
  survey: Survey,
  known: readonly Pick<MissionIdentity, 'folder' | 'id'>[],
  remembered: BranchFolders | undefined,
) {
  const errors: (OpenError & { folder: string })[] = [];
  const byBranch: BranchFolders = new Map();
  const branches = (await survey.branches()).orTee((error) =>
    errors.push({ ...error, folder: MISSIONS_FOLDER }),
  );
  const { worktrees, names, tipOf } = branches.unwrapOr(NO_BRANCHES);
  const knownFolders = new Set(known.map(({ folder }) => folder));
  const inWorktrees = worktrees
    .filter(({ path }) => path !== survey.site.repository?.main?.path)
    .flatMap((worktree) => missionsInWorktree(survey, worktree, knownFolders));
  const candidates = names.filter(isMissionBranch);
  const explained = new Set(
    candidates.length === 0
      ? []
      : [...known, ...inWorktrees.map((folder) => ({ folder, id: null }))].flatMap(branchNamesOf),
  );
  for (const branch of candidates) {
    const tip = explained.has(branch) ? undefined : tipOf(branch);
    if (!tip) continue;
    const key = `${branch} ${tip.commit}`;
    const found =
      remembered?.get(key) ??
      (await missionsOnBranch(survey, branch, tip)
        .orTee((error) => errors.push({ ...error, folder: branch }))
        .match(
          (missions) => missions.map(({ folder }) => folder),
          () => undefined,
        ));
    if (found) byBranch.set(key, found);
  }
  const folders = new Set([...inWorktrees, ...[...byBranch.values()].flat()]);
  return { folders: [...folders].filter((folder) => !knownFolders.has(folder)), byBranch, errors };
}

/** A project's missions, each as `open` gives it, in the order of their paths. */
export function walkMissions<T>(
  list: ListFolders,
  open: (path: string) => Promise<T | undefined> | T | undefined,
): ResultAsync<T[], GitError | Problem<FileCode>> {
  return safeTry(async function* () {
    const pause = pacer();
    const found: T[] = [];
    const visit = async (path: string) => {
      await pause();
      const item = await open(path);
      if (item !== undefined) found.push(item);
      return item !== undefined;
    };
    for (const name of yield* list('')) {
      if (await visit(name)) continue;
      for (const inner of await list(name).unwrapOr([])) await visit(`${name}/${inner}`);
    }
    return ok(found);
  });
}

/** A folder with no missions may be a new project, or a wrong path. */
export function checkIsProject(
  { files, site }: Survey,
  roots: readonly string[],
): Result<void, Problem<'folder-not-found'>> {
  const isProject = roots.some((root) =>
    [MISSIONS_FOLDER, '.kittify'].some((name) => files.isFolder(join(root, name))),
  );
  return isProject ? ok() : err(folderNotFound(join(site.root, MISSIONS_FOLDER)));
}
