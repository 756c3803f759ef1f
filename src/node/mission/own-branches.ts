import { join } from 'node:path';
import { ok, safeTry, type ResultAsync } from 'neverthrow';
import type { Tip } from '../../home/facts.js';
import {
  mid8Of,
  withoutMid8,
  withoutNumber,
  type MissionIdentity,
  type MissionMeta,
} from '../../mission/identity.js';
import type { Worktree } from '../git/branches.js';
import { readTree } from '../git/objects.js';
import type { GitError } from '../git/run.js';
import { readOnBranch } from './branch-facts.js';
import { readMeta, type MetaError } from './copy.js';
import { folderOnDisk } from './folder.js';
import { isLaneWorktree, treePath, type Survey } from './survey.js';

// Spec Kitty 4 starts a mission on a branch of its own, so the main checkout does not have it.

const BRANCH_PREFIX = 'kitty/mission-';

/** The names that a mission's branch may have. */
export function branchNamesOf(mission: Pick<MissionIdentity, 'folder' | 'id'>): string[] {
  const suffix = `-${mid8Of(mission) ?? ''}`;
  return [mission.folder, withoutNumber(mission.folder)].flatMap((stem) => [
    BRANCH_PREFIX + stem,
    BRANCH_PREFIX + stem + suffix,
  ]);
}

export function isMissionBranch(name: string): boolean {
  return name.startsWith(BRANCH_PREFIX) && !/-lane-[a-z]+$/.test(name);
}

export function mayBeBranchOf(branch: string, folder: string): boolean {
  const names = branchNamesOf({ folder, id: null });
  return names.includes(branch) || names.includes(withoutMid8(branch));
}

/** A mission that calls a branch its own. */
export interface BranchMission {
  readonly folder: string;
  readonly meta: MissionMeta;
}

/** The missions at the tip of a branch whose `mission_branch` is that branch. */
export function missionsOnBranch(
  survey: Survey,
  branch: string,
  tip: Tip,
): ResultAsync<BranchMission[], GitError | MetaError> {
  const { site, read } = survey;
  return safeTry<BranchMission[], GitError | MetaError>(async function* () {
    yield* readOnBranch(survey, tip, []);
    const entries = yield* readTree(read, `${tip.commit}:${treePath(site, '')}`);
    const stem = withoutMid8(branch.slice(BRANCH_PREFIX.length));
    const found: BranchMission[] = [];
    for (const { name } of entries ?? []) {
      if (!name.includes(stem) || !mayBeBranchOf(branch, name)) continue;
      const folder = yield* readOnBranch(survey, tip, [treePath(site, name)]);
      const meta = folder && (yield* readMeta(folder, name));
      if (meta?.fields.mission_branch === branch) found.push({ folder: name, meta });
    }
    return ok(found);
  });
}

/** The missions in a worktree whose `mission_branch` it has checked out, other than the known ones. */
export function missionsInWorktree(
  { site, files }: Survey,
  worktree: Worktree,
  known: ReadonlySet<string>,
): string[] {
  if (worktree.branch === null || isLaneWorktree(worktree)) return [];
  const missions = join(worktree.path, treePath(site, ''));
  const isOwn = (name: string) =>
    readMeta(folderOnDisk(files, join(missions, name)), name).match(
      ({ fields }) => fields.mission_branch === worktree.branch,
      () => mayBeBranchOf(worktree.branch ?? '', name),
    );
  const entries = files.list(missions).unwrapOr([]);
  return entries
    .filter((entry) => !entry.isFile() && !known.has(entry.name) && isOwn(entry.name))
    .map(({ name }) => name);
}
