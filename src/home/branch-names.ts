import { mid8Of, withoutMid8, withoutNumber, type MissionIdentity } from '../mission/identity.js';

// How Spec Kitty names the branches of missions and of their workspaces. A name only says where to
// look: a branch is a mission's own when its `meta.json` says so.

export const BRANCH_PREFIX = 'kitty/mission-';

const WORKSPACE_SUFFIX = /-lane-[a-z]$/;

/** The names that a mission's branch may have. */
export function branchNamesOf(mission: Pick<MissionIdentity, 'folder' | 'id'>): string[] {
  const suffix = `-${mid8Of(mission) ?? ''}`;
  return [mission.folder, withoutNumber(mission.folder)].flatMap((stem) => [
    BRANCH_PREFIX + stem,
    BRANCH_PREFIX + stem + suffix,
  ]);
}

export function mayBeBranchOf(branch: string, folder: string): boolean {
  const stem = withoutMid8(branch.slice(BRANCH_PREFIX.length));
  if (!folder.includes(stem)) return false;
  const names = branchNamesOf({ folder, id: null });
  return names.includes(branch) || names.includes(withoutMid8(branch));
}

/** Whether a branch is one of the known missions' branches, or a workspace of one. */
export function isBranchAmong(known: ReadonlySet<string>, branch: string): boolean {
  return known.has(branch) || known.has(branch.replace(WORKSPACE_SUFFIX, ''));
}

/** Whether agents write code in a worktree, unless it is only named after a mission such as `bike-lane-a`. */
export function isWorkspace(
  { path, branch }: { readonly path: string; readonly branch: string | null },
  missionFolder: string,
): boolean {
  const name = branch?.startsWith(BRANCH_PREFIX) ? branch : path;
  return WORKSPACE_SUFFIX.test(name) && !name.endsWith(withoutNumber(missionFolder));
}
