import { groupBy } from '../collection/group.js';
import { Lane } from '../lane/lane.js';
import { rowsByWP } from '../log/history.js';
import { approvedCommitIn } from '../mission/approval.js';
import { codeBranchOf } from '../mission/checkouts.js';
import { LOG_FILE } from '../mission/layout.js';
import { isStarted } from '../mission/lifecycle.js';
import type { Mission } from '../mission/mission.js';
import { listSome } from '../problem/problem.js';
import { errorIf, isOpen, type Fault } from './finding.js';

/** A branch on which all work that has begun is approved, so that it should hold nothing newer. */
export interface ApprovedBranch {
  readonly branch: string;
  readonly wpIds: readonly string[];
  /** The commits that the reviews approved. */
  readonly commits: readonly string[];
  /** The branches whose commits it may have taken in since. */
  readonly sources: readonly string[];
}

export function approvedBranchesOf(mission: Mission): ApprovedBranch[] {
  const { workPackages, workspacePlan, targetBranch } = mission;
  if (!isOpen(mission) || !workPackages.some(({ lane }) => lane === Lane.Approved)) return [];
  const rowsOf = rowsByWP(mission.log);
  const begun = workPackages.filter(({ lane, claim }) => isStarted(lane) || claim);
  return [...groupBy(begun, ({ id }) => codeBranchOf(mission, id))].flatMap(([branch, wps]) => {
    const wpIds = wps.filter(({ lane }) => lane === Lane.Approved).map(({ id }) => id);
    const commits = wps.flatMap(({ id, state }) => {
      const rows = state.isMergeReady ? rowsOf.get(id) : undefined;
      return (rows && approvedCommitIn(rows)) ?? [];
    });
    if (branch === null || branch === targetBranch) return [];
    if (wpIds.length === 0 || commits.length < wps.length) return [];
    const workspace = workspacePlan?.workspaces.find((one) => one.branch === branch);
    const sources = [targetBranch ?? [], workspace?.parent ?? [], workspace?.toMerge ?? []].flat();
    return { branch, wpIds, commits, sources };
  });
}

export function checkApprovedBranches(mission: Mission, moved: readonly string[]): Fault[] {
  return (moved.length === 0 ? [] : approvedBranchesOf(mission))
    .filter(({ branch }) => moved.includes(branch))
    .map(({ branch, wpIds }) => ({
      code: 'branch-moved',
      severity: errorIf(mission.dialect === '4'),
      message: `${branch} has changed since ${listSome(wpIds)} passed review, so a merge would not take the code that was approved.`,
      remedy: 'Review the work again, or reset the branch to the commit that was approved.',
      file: LOG_FILE,
      ...(wpIds[0] !== undefined && { wpId: wpIds[0] }),
    }));
}
