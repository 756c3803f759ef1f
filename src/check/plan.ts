import { uniqueBy } from '../collection/group.js';
import { Lane } from '../lane/lane.js';
import { isOnBoard } from '../mission/board.js';
import { dependencyGraphOf } from '../mission/dependency-graph.js';
import { LANES_FILE, TASKS_FILE, TASKS_FOLDER } from '../mission/layout.js';
import { isStarted } from '../mission/lifecycle.js';
import type { Mission } from '../mission/mission.js';
import { compareText } from '../text/text.js';
import { listedDependencies } from '../work-package/listed-dependencies.js';
import { errorIf, isOpen, type Fault } from './finding.js';

export function checkDependencies(mission: Mission): Fault[] {
  const byId = new Map(mission.workPackages.map((wp) => [wp.id, wp]));
  return dependencyGraphOf(mission).problems.map(({ code, message, wpId }) => ({
    code,
    severity: errorIf(isOpen(mission, byId.get(wpId))),
    message,
    remedy: 'Correct "dependencies" in the frontmatter.',
    file: byId.get(wpId)?.file ?? TASKS_FOLDER,
    wpId,
  }));
}

export function checkFiles(mission: Mission): Fault[] {
  return mission.workPackages
    .filter((wp) => wp.fileState === 'absent' && isOnBoard(wp) && wp.lane !== Lane.Canceled)
    .map((wp) => ({
      code: 'wp-file-missing',
      severity: 'warning',
      message: `${wp.id} is ${wp.lane} in the log, but has no file.`,
      remedy: 'Restore its file, or cancel it.',
      file: TASKS_FOLDER,
      wpId: wp.id,
    }));
}

export function checkTasksDocument({ workPackages }: Mission, markdown: string): Fault[] {
  const sections = listedDependencies(markdown);
  return workPackages.flatMap(({ id: wpId, metadata, dependencies }): Fault | [] => {
    const listed = sections.get(wpId);
    const spell = (ids: readonly string[]) =>
      [...new Set(ids)].sort(compareText).join(', ') || 'nothing';
    if (!listed?.ids || !metadata || spell(listed.ids) === spell(dependencies)) return [];
    return {
      code: 'tasks-dependencies-differ',
      severity: 'warning',
      message: `${wpId} depends on ${spell(listed.ids)} here, but on ${spell(dependencies)} in its own file, which decides.`,
      remedy: 'Correct whichever is wrong.',
      file: TASKS_FILE,
      line: listed.line,
      wpId,
    };
  });
}

const UNDER_WAY = {
  state: 'under way',
  remedy: 'Fetch or push the branch. If its work is lost, move the work package back to planned.',
};
const APPROVED = {
  state: 'approved',
  remedy:
    'If a pull request has merged it, record that with markMerged. Otherwise fetch the branch.',
};

/** Work that is not merged needs its workspace's branch, and the one that this is merged into. */
export function checkBranches(mission: Mission, branches: readonly string[]): Fault[] {
  if (!isOpen(mission) || !mission.workspacePlan) return [];
  const { workspaces } = mission.workspacePlan;
  const homes = new Map(workspaces.flatMap((one) => one.wpIds.map((id) => [id, one])));
  const needed = mission.workPackages
    .filter(({ lane, state }) => isStarted(lane) && !state.isTerminal)
    .toSorted((a, b) => Number(a.state.isMergeReady) - Number(b.state.isMergeReady))
    .flatMap((wp) => {
      const home = homes.get(wp.id);
      return home ? [home.branch, home.parent].map((branch) => ({ wp, branch })) : [];
    });
  return uniqueBy(needed, ({ branch }) => branch)
    .filter(({ branch }) => !branches.includes(branch))
    .map(({ wp, branch }) => {
      const { state, remedy } = wp.state.isMergeReady ? APPROVED : UNDER_WAY;
      const message = `${wp.id} is ${state}, but there is no branch ${branch}.`;
      return {
        code: 'branch-missing',
        severity: 'warning',
        message,
        remedy,
        file: LANES_FILE,
        wpId: wp.id,
      };
    });
}
