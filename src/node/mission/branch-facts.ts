import { join } from 'node:path';
import { err, ok, safeTry, type Result, type ResultAsync } from 'neverthrow';
import { LOG_LIMIT } from '../../format/limits.js';
import {
  copyOf,
  surplus,
  type BranchFacts,
  type BranchState,
  type CopyLog,
  type MissionBranch,
  type Tip,
} from '../../home/facts.js';
import type { MissionIdentity } from '../../mission/identity.js';
import { MISSIONS_FOLDER } from '../../mission/layout.js';
import type { FileCode, Problem } from '../../problem/problem.js';
import { unreadable } from '../files/content.js';
import type { Files } from '../files/files.js';
import type { GitError } from '../git/run.js';
import { readCheckedOutCopy, readCopy, type Place } from './copy.js';
import { folderInCommit, folderOnDisk, type Folder } from './folder.js';
import { treePath, type Survey } from './survey.js';

type Gathered<T> = Result<T, GitError | Problem<FileCode>>;

/** Loads the first of the paths that a branch has. A branch that git cannot read is never an empty one. */
export function readOnBranch(
  { read }: Survey,
  { ref, commit }: Tip,
  paths: readonly string[],
): ResultAsync<Folder | null, GitError | Problem<FileCode>> {
  const label = ref.replace(/^refs\/\w+\//, '');
  return safeTry<Folder | null, GitError | Problem<FileCode>>(async function* () {
    const isReadable = /^[\da-f]+$/.test(commit) && (yield* read(`${commit}^{tree}`, LOG_LIMIT));
    if (!isReadable) return err(unreadable(label, 'git finds the branch broken'));
    for (const path of paths) {
      const folder = yield* folderInCommit(read, { commit, label }, path);
      if (folder) return ok(folder);
    }
    return ok(null);
  });
}

function firstPresent(files: Files, directories: readonly string[]): Gathered<string | undefined> {
  for (const directory of directories) {
    const target = files.locate(directory);
    if (target.isErr()) return err(target.error);
    if (target.value.stats) return ok(directory);
  }
  return ok(undefined);
}

function gatherUnder(
  survey: Survey,
  { folder, coordination, targetBranch }: MissionIdentity,
  branch: MissionBranch,
  name: string,
): ResultAsync<BranchFacts<Place>, GitError | Problem<FileCode>> {
  const { site, files } = survey;

  // Spec Kitty leaves out the project's own path when the project is not at the top of the repository.
  const paths = [...new Set([treePath(site, name), `${MISSIONS_FOLDER}/${name}`])];

  return safeTry<BranchFacts<Place>, GitError | Problem<FileCode>>(async function* () {
    const { worktrees, tipOf } = yield* survey.branches();
    const target = worktrees.find((worktree) => targetBranch && worktree.branch === targetBranch);
    const root = target && !site.repository?.main ? join(target.path, site.prefix) : site.mainRoot;
    const usual = join(root, '.worktrees', `${coordination?.folder ?? folder}-coord`);
    const holder = worktrees.find((worktree) => worktree.branch === branch.name);
    const worktree = holder?.path ?? usual;
    const present = yield* firstPresent(
      files,
      paths.map((path) => join(worktree, path)),
    );
    const directory = present ?? join(worktree, treePath(site, name));
    const facts = (state: BranchState<Place>) => ok({ ...branch, state, worktree, directory });

    const onDisk = holder && (yield* await readCheckedOutCopy(survey, holder, directory));
    if (onDisk && onDisk.log.kind !== 'absent') return facts({ kind: 'checked-out', copy: onDisk });
    const tip = tipOf(branch.name);
    const committed = tip && (yield* readOnBranch(survey, tip, paths));
    const copy = committed ? readCopy(committed, directory) : null;
    if (onDisk) {
      const isLacking = present === undefined || copy?.log.kind !== 'absent';
      if (tip && copy && isLacking) return facts({ kind: 'incomplete', tip, copy });
      return facts(
        present === undefined ? { kind: 'empty' } : { kind: 'checked-out', copy: onDisk },
      );
    }
    const isWorktree = worktrees.some(({ path }) => path === usual);
    const occupant = isWorktree ? 'worktree' : files.has(usual) ? 'folder' : 'nothing';
    if (tip) return facts({ kind: 'parked', tip, copy, occupant });
    const leftover = present === undefined ? null : readCopy(folderOnDisk(files, present), present);
    return facts({ kind: 'gone', copy: leftover, occupant });
  });
}

/**
 * Finds how a mission's branch stands, and reads the mission's copy there. A coordination branch
 * keeps `shed` as `shed-<mid8>`. A plain `shed` on it is as old as the branch, unless its log has
 * transitions that the main checkout's lacks.
 */
export function gatherBranch(
  survey: Survey,
  identity: MissionIdentity,
  branch: MissionBranch,
  mainLog: CopyLog | undefined,
): ResultAsync<BranchFacts<Place>, GitError | Problem<FileCode>> {
  const { folder, coordination } = identity;
  const name = branch.holdsPlan ? folder : (coordination?.folder ?? folder);
  return gatherUnder(survey, identity, branch, name).andThen((usual) =>
    name === folder || copyOf(usual)
      ? ok(usual)
      : gatherUnder(survey, identity, branch, folder).map((plain) =>
          surplus(copyOf(plain)?.log, mainLog) > 0 ? plain : usual,
        ),
  );
}
