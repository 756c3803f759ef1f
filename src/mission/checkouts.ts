import type { Mission } from './mission.js';
import { workspaceOf } from './workspace.js';

/**
 * Whether all of a mission's code is written on one branch, in one checkout. Spec Kitty 3.2 gives
 * even a `single_branch` mission a worktree for each workspace.
 */
export function hasOneCheckout({ topology, dialect, ownBranch, workspacePlan }: Mission): boolean {
  const hasWorktrees = dialect === '3.2' && ownBranch === null && workspacePlan?.workspaces[0];
  return topology === 'single_branch' && !hasWorktrees;
}

export const MAIN_CHECKOUT = 'the main checkout';

/** Names the checkout in which a work package is implemented. Undefined where no file says. */
export function checkoutsIn(mission: Mission): (wpId: string) => string | undefined {
  if (hasOneCheckout(mission)) return () => MAIN_CHECKOUT;
  const { workspaces = [], planningWPIds = [] } = { ...mission.workspacePlan };
  const names = new Map<string, string>(planningWPIds.map((id) => [id, MAIN_CHECKOUT]));
  for (const { wpIds, path } of workspaces) for (const id of wpIds) names.set(id, path);
  return (wpId) => names.get(wpId);
}

/** The branch in which Spec Kitty 4 looks for a work package's code. */
export function codeBranchOf(mission: Mission, wpId: string): string | null {
  if (mission.topology === 'single_branch') return mission.ownBranch ?? mission.targetBranch;
  return workspaceOf(mission, wpId)?.branch ?? null;
}
