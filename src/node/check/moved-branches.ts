import { approvedBranchesOf } from '../../check/approvals.js';
import { MISSIONS_FOLDER } from '../../mission/layout.js';
import type { Mission } from '../../mission/mission.js';
import { NO_BRANCHES } from '../git/branches.js';
import { query } from '../git/run.js';
import type { Repository } from '../repository/repository.js';

const CODE = [':/', `:!${MISSIONS_FOLDER}`, ':!.kittify'];

/** The approved branches that have gained code, or lost a commit that was approved. Merges do not count. */
export async function findMovedBranches(repository: Repository, mission: Mission) {
  const hasCommit = (args: string[]) =>
    query(repository.root, ['rev-list', '--max-count=1', '--ignore-missing', ...args])
      .map(({ stdout }) => stdout.length > 0)
      .unwrapOr(false);
  const moved: string[] = [];
  for (const { branch, commits, sources } of approvedBranchesOf(mission)) {
    const { tipOf } = await repository.branches().unwrapOr(NO_BRANCHES);
    const tip = tipOf(branch)?.commit;
    if (tip === undefined || commits.every((commit) => commit === tip)) continue;
    const known = [...commits, ...sources.map((source) => tipOf(source)?.commit ?? source)];
    const gained = [
      '--no-merges',
      '--full-history',
      tip,
      ...known.map((id) => `^${id}`),
      '--',
      ...CODE,
    ];
    if ((await hasCommit(gained)) || (await hasCommit([...commits, `^${tip}`, '--'])))
      moved.push(branch);
  }
  return moved;
}
