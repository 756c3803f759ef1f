import { uniqueBy } from '../collection/group.js';
import { dependencyGraphOf } from '../mission/dependency-graph.js';
import { LANES_FILE, TASKS_FILE, TASKS_FOLDER } from '../mission/layout.js';
import { isStarted } from '../mission/lifecycle.js';
import type { Mission } from '../mission/mission.js';
import { compareText } from '../text/text.js';
import { parseTasksDocument } from '../work-package/tasks-document.js';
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

export function checkTasksDocument({ workPackages }: Mission, markdown: string): Fault[] {
  const sections = parseTasksDocument(markdown);
  return workPackages.flatMap(({ id: wpId, metadata, dependencies }): Fault | [] => {
    const listed = sections.get(wpId)?.dependencies;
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

/** Work under way needs its workspace's branch, and the one that this is merged into. */
export function checkBranches(mission: Mission, branches: readonly string[]): Fault[] {
  if (!isOpen(mission) || !mission.workspacePlan) return [];
  const underWay = new Set(
    mission.workPackages
      .filter(({ lane, state }) => isStarted(lane) && !state.isTerminal)
      .map(({ id }) => id),
  );
  const needed = mission.workspacePlan.workspaces.flatMap(({ wpIds, branch, parent }) =>
    wpIds
      .filter((id) => underWay.has(id))
      .flatMap((wpId) => [
        { wpId, branch },
        { wpId, branch: parent },
      ]),
  );
  return uniqueBy(needed, ({ branch }) => branch)
    .filter(({ branch }) => !branches.includes(branch))
    .map(({ wpId, branch }) => ({
      code: 'branch-missing',
      severity: 'warning',
      message: `${wpId} is under way, but there is no branch ${branch}.`,
      remedy:
        'Fetch or push the branch. If its work is lost, move the work package back to planned.',
      file: LANES_FILE,
      wpId,
    }));
}
