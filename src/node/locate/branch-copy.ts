import { join } from 'node:path';
import { err, ok, Result, safeTry, type ResultAsync } from 'neverthrow';
import type { Folder } from '../../format/folder.js';
import { LOG_LIMIT } from '../../format/limits.js';
import { hasLog, rowsOf, surplus } from '../../home/facts.js';
import type { BranchFacts, BranchState, MissionBranch } from '../../home/facts.js';
import type { MissionIdentity } from '../../mission/identity.js';
import { MISSIONS_FOLDER } from '../../mission/layout.js';
import type { FileCode, Problem } from '../../problem/problem.js';
import { unreadable } from '../files/content.js';
import type { Tip } from '../git/branches.js';
import type { GitError } from '../git/run.js';
import { folderInCommit, folderOnDisk } from '../repository/folder.js';
import { treePath, type Repository } from '../repository/repository.js';
import { readCheckedOutCopy, readCopy, type Copy } from './copy.js';

type Gathered<T> = ResultAsync<T, GitError | Problem<FileCode>>;

/** Loads the first of the paths that a branch has. A branch that git cannot read is never an empty one. */
export function readOnBranch(
  { objects }: Repository,
  { ref, commit }: Tip,
  paths: readonly string[],
): Gathered<Folder | null> {
  const label = ref.replace(/^refs\/\w+\//, '');
  return safeTry(async function* () {
    const isSound = /^[\da-f]+$/.test(commit) && (yield* objects(`${commit}^{tree}`, LOG_LIMIT));
    if (!isSound) return err(unreadable(label, 'git finds the branch broken'));
    for (const path of paths) {
      const folder = yield* folderInCommit(objects, { commit, label }, path);
      if (folder) return ok(folder);
    }
    return ok(null);
  });
}

function gatherUnder(
  repository: Repository,
  { folder, coordination, targetBranch }: MissionIdentity,
  branch: MissionBranch,
  name: string,
): Gathered<BranchFacts<Copy>> {
  const { git, files, prefix, mainRoot } = repository;
  // Spec Kitty leaves out the project's own path when the project is not at the top of the repository.
  const paths = [...new Set([treePath(repository, name), `${MISSIONS_FOLDER}/${name}`])];
  return safeTry(async function* () {
    const { worktrees, tipOf } = yield* repository.branches();
    const target = worktrees.find((worktree) => targetBranch && worktree.branch === targetBranch);
    const root = target && !git?.main ? join(target.path, prefix) : mainRoot;
    const usual = join(root, '.worktrees', `${coordination?.folder ?? folder}-coord`);
    const holder = worktrees.find((worktree) => worktree.branch === branch.name);
    const worktree = holder?.path ?? usual;
    const places = paths.map((path) => join(worktree, path));
    const located = yield* Result.combine(places.map((place) => files.locate(place)));
    const present = places.find((_, index) => located[index]?.stats);
    const directory = present ?? join(worktree, treePath(repository, name));
    const facts = (state: BranchState<Copy>) => ok({ ...branch, ...state, worktree, directory });

    const onDisk = holder && (yield* readCheckedOutCopy(repository, holder, directory));
    if (onDisk && hasLog(onDisk)) return facts({ kind: 'checked-out', copy: onDisk });
    const tip = tipOf(branch.name);
    const committed = tip && (yield* readOnBranch(repository, tip, paths));
    const copy = committed ? readCopy(committed, directory) : null;
    if (onDisk && tip && copy && (!present || hasLog(copy)))
      return facts({ kind: 'incomplete', tip, copy });
    if (onDisk) return facts({ kind: 'checked-out', copy: present ? onDisk : null });
    const isWorktree = worktrees.some(({ path }) => path === usual);
    const occupant = isWorktree ? 'worktree' : files.has(usual) ? 'folder' : 'nothing';
    if (tip) return facts({ kind: 'parked', tip, copy, occupant });
    const leftover = present ? readCopy(folderOnDisk(files, present), present) : null;
    return facts({ kind: 'gone', copy: leftover });
  });
}

/**
 * Finds how a mission's branch stands, and reads the mission's copy there. A coordination branch
 * keeps `shed` as `shed-<mid8>`. A plain `shed` on it is as old as the branch, unless its log has
 * transitions that the main checkout's lacks.
 */
export function gatherBranch(
  repository: Repository,
  identity: MissionIdentity,
  branch: MissionBranch,
  main: Copy | null,
): Gathered<BranchFacts<Copy>> {
  const { folder, coordination } = identity;
  const name = branch.holdsPlan ? folder : (coordination?.folder ?? folder);
  return gatherUnder(repository, identity, branch, name).andThen((usual) =>
    name === folder || usual.copy
      ? ok(usual)
      : gatherUnder(repository, identity, branch, folder).map((plain) =>
          surplus(rowsOf(plain.copy), rowsOf(main)) > 0 ? plain : usual,
        ),
  );
}
