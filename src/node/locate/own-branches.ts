import { join } from 'node:path';
import { ok, safeTry, type ResultAsync } from 'neverthrow';
import { BRANCH_PREFIX, branchNamesOf } from '../../home/branch-names.js';
import { isBranchAmong, mayBeBranchOf } from '../../home/branch-names.js';
import type { MissionIdentity, MissionMeta } from '../../mission/identity.js';
import { MISSIONS_FOLDER } from '../../mission/layout.js';
import { NO_BRANCHES, type Tip } from '../git/branches.js';
import type { GitError } from '../git/run.js';
import { readTree } from '../git/trees.js';
import { treePath, type Repository } from '../repository/repository.js';
import { readOnBranch } from './branch-copy.js';
import { readMeta, type MetaError } from './copy.js';
import { metaOnDisk } from './main-copy.js';

// Spec Kitty 4 starts a mission on a branch of its own, so the main checkout does not have it.

type Found<T> = ResultAsync<T, GitError | MetaError>;

/** The missions at the tip of a branch whose `mission_branch` is that branch. */
function missionsOnBranch(repository: Repository, branch: string, tip: Tip): Found<MissionMeta[]> {
  return safeTry(async function* () {
    yield* readOnBranch(repository, tip, []);
    const missions = yield* readTree(repository.objects, tip.commit, treePath(repository, ''));
    const found: MissionMeta[] = [];
    for (const { name } of missions ?? []) {
      if (!mayBeBranchOf(branch, name)) continue;
      const folder = yield* readOnBranch(repository, tip, [treePath(repository, name)]);
      const meta = folder && (yield* readMeta(folder, name));
      if (meta?.fields.mission_branch === branch) found.push(meta);
    }
    return ok(found);
  });
}

/** Finds a mission that no checkout has, on the branch that it calls its own. */
export function findOnBranches(repository: Repository, folder: string): Found<MissionMeta | null> {
  return safeTry(async function* () {
    const { names, tipOf } = yield* repository.branches();
    for (const branch of names.filter((name) => mayBeBranchOf(name, folder))) {
      const tip = tipOf(branch);
      const missions = tip ? yield* missionsOnBranch(repository, branch, tip) : [];
      const found = missions.find(({ identity }) => identity.folder === folder);
      if (found) return ok(found);
    }
    return ok(null);
  });
}

/** The missions in a worktree whose `mission_branch` it has checked out, other than the known ones. */
function missionsIn(repository: Repository, path: string, branch: string, known: Set<string>) {
  const missions = join(path, treePath(repository, ''));
  const isOwn = (name: string) =>
    metaOnDisk(repository.files, join(missions, name)).match(
      ({ fields }) => fields.mission_branch === branch,
      () => mayBeBranchOf(branch, name),
    );
  return repository.files
    .list(missions)
    .unwrapOr([])
    .filter((entry) => !entry.isFile() && !known.has(entry.name) && isOwn(entry.name))
    .map(({ name }) => name);
}

/** The missions of each branch at the commit where it was last looked at, by `<branch> <commit>`. */
export type BranchFolders = Map<string, readonly string[]>;

/** The folders of the missions that live on branches of their own, besides the known ones. */
export async function listOwnBranchMissions(
  repository: Repository,
  known: readonly Pick<MissionIdentity, 'folder' | 'id'>[],
  remembered?: BranchFolders,
) {
  const errors: ((GitError | MetaError) & { folder: string })[] = [];
  const report = (folder: string) => (error: GitError | MetaError) =>
    errors.push({ ...error, folder });
  const { worktrees, names, tipOf } = await repository
    .branches()
    .orTee(report(MISSIONS_FOLDER))
    .unwrapOr(NO_BRANCHES);
  // A mission's branch sorts before those of its workspaces.
  const candidates = names.filter((name) => name.startsWith(BRANCH_PREFIX)).sort();
  const explained = new Set(candidates.length === 0 ? [] : known.flatMap(branchNamesOf));
  const knownFolders = new Set(known.map(({ folder }) => folder));
  const folders: string[] = [];
  const add = (branch: string, found: readonly string[]) => {
    if (found.length > 0) explained.add(branch);
    folders.push(...found.filter((folder) => !knownFolders.has(folder)));
  };
  for (const { path, branch } of worktrees) {
    if (branch && path !== repository.git?.main?.path && !isBranchAmong(explained, branch))
      add(branch, missionsIn(repository, path, branch, knownFolders));
  }
  const byBranch: BranchFolders = new Map();
  for (const branch of candidates) {
    const tip = isBranchAmong(explained, branch) ? undefined : tipOf(branch);
    if (!tip) continue;
    const key = `${branch} ${tip.commit}`;
    const found =
      remembered?.get(key) ??
      (await missionsOnBranch(repository, branch, tip)
        .map((missions) => missions.map(({ identity }) => identity.folder))
        .orTee(report(branch))
        .unwrapOr(undefined));
    if (found) byBranch.set(key, found);
    add(branch, found ?? []);
  }
  return { folders: [...new Set(folders)], byBranch, errors };
}
