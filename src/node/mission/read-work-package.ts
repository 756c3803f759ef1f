import { join } from 'node:path';
import { err, ok, okAsync, safeTry, type ResultAsync } from 'neverthrow';
import { MARKDOWN_LIMIT } from '../../format/limits.js';
import { Lane } from '../../lane/lane.js';
import { TASKS_FILE } from '../../mission/layout.js';
import { workPackageOf, wpNotFound, type Mission, type WPNotFound } from '../../mission/mission.js';
import type { WorkPackage } from '../../mission/work-package.js';
import { workspaceOf, type Workspace } from '../../mission/workspace.js';
import { detailOf, type WorkPackageDetail, type WorktreeFacts } from '../../view/detail.js';
import { readWPFile } from '../../work-package/metadata.js';
import type { Branches } from '../git/branches.js';
import { linesOf, query, type GitError } from '../git/run.js';
import { readCycles } from '../review/cycles.js';
import { chooseOpener, withMission, type ReadOptions } from './address.js';
import { loadMission, type ReadError } from './read-mission.js';
import type { Survey } from './survey.js';

/** Signal 0 sends nothing. It only asks whether the process is there. */
function isRunning(pid: unknown): boolean {
  if (!/^[1-9]\d*$/.test(String(pid))) return false;
  try {
    return process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** When the branch last got a commit that it did not inherit or merge in. */
function lastOwnCommit(
  { site }: Survey,
  { tipOf }: Branches,
  { branch, parent, toMerge }: Workspace,
  target: string | null,
): ResultAsync<number | null, GitError> {
  const inherited = [
    // `toMerge` may name a commit as well as branches.
    ...toMerge,
    ...[parent, ...toMerge, target].flatMap((name) => (name && tipOf(name)?.ref) || []),
  ];
  const args = [
    'rev-list',
    '--max-count=1',
    '--no-merges',
    '--timestamp',
    '--ignore-missing',
    `refs/heads/${branch}`,
    ...inherited.map((revision) => `^${revision}`),
    '--',
  ];
  return query(site.root, args).map(
    (output) => Number.parseInt(linesOf(output)[0] ?? '') * 1000 || null,
  );
}

function worktreeFacts(
  survey: Survey,
  mission: Mission,
  wp: WorkPackage,
): ResultAsync<WorktreeFacts, GitError> {
  const workspace = workspaceOf(mission, wp.id);
  const facts = {
    exists: false,
    isHolderAlive: isRunning(wp.status?.shellPid),
    lastCommitMs: null,
    nowMs: Date.now(),
  };
  if (!workspace) return okAsync(facts);
  return survey.branches().andThen((branches) => {
    const isCheckedOut = branches.worktrees.some(({ branch }) => branch === workspace.branch);
    const exists =
      isCheckedOut || survey.files.isFolder(join(survey.site.mainRoot, workspace.path));
    return (
      isCheckedOut && wp.lane === Lane.InProgress
        ? lastOwnCommit(survey, branches, workspace, mission.targetBranch)
        : okAsync(null)
    ).map((lastCommitMs) => ({ ...facts, exists, lastCommitMs }));
  });
}

/**
 * Reads all there is to show of one work package: its prompt, subtasks, history, reviews and workspace.
 *
 * @example
 * ```ts
 * import { readWorkPackage } from 'worklanes/node';
 *
 * const detail = await readWorkPackage('kitty-specs/001-garden-shed', 'WP02');
 * if (detail.isOk()) console.log(detail.value.implementer); // codex
 * ```
 */
export function readWorkPackage(
  directory: string,
  wpId: string,
  options?: ReadOptions,
): ResultAsync<WorkPackageDetail, ReadError | WPNotFound> {
  return withMission<WorkPackageDetail, ReadError | WPNotFound>(
    directory,
    (open, survey) =>
      safeTry<WorkPackageDetail, ReadError | WPNotFound>(async function* () {
        const { mission } = yield* loadMission(open);
        const wp = workPackageOf(mission, wpId);
        if (!wp) return err(wpNotFound(mission, wpId));
        const { folder } = open.home.plan.place;
        const text = wp.file === null ? null : folder.text(wp.file, MARKDOWN_LIMIT).unwrapOr(null);
        return ok(
          detailOf(mission, wp, {
            body: readWPFile(text).unwrapOr(null)?.body ?? null,
            tasksDocument: folder.text(TASKS_FILE, MARKDOWN_LIMIT).unwrapOr(null) ?? '',
            reviews: yield* readCycles(open, wp.id),
            worktree: yield* worktreeFacts(survey, mission, wp),
          }),
        );
      }),
    (site) => chooseOpener(site, options?.from),
  );
}
