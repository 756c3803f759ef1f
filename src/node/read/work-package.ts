import { uptime } from 'node:os';
import { join } from 'node:path';
import { err, ok, okAsync, safeTry, type ResultAsync } from 'neverthrow';
import { MARKDOWN_LIMIT } from '../../format/limits.js';
import { Lane } from '../../lane/lane.js';
import type { WPStatus } from '../../log/status.js';
import { TASKS_FILE } from '../../mission/layout.js';
import { workPackageOf, wpNotFound, type Mission, type WPNotFound } from '../../mission/mission.js';
import type { WorkPackage } from '../../mission/work-package.js';
import { workspaceOf } from '../../mission/workspace.js';
import { detailOf, type WorkPackageDetail, type WorktreeFacts } from '../../view/detail.js';
import { readWPFile } from '../../work-package/metadata.js';
import { lastCommitTime } from '../git/history.js';
import type { GitError } from '../git/run.js';
import { homeAt, resolveFrom, withProjectOf, type ReadOptions } from '../locate/address.js';
import type { Repository } from '../repository/repository.js';
import { loadMission, type ReadError } from './mission.js';
import { readCycles } from './reviews.js';

/** Signal 0 sends nothing. It only asks whether the process is there. */
function isRunning({ shellPid: pid, shellPidCreatedAt: createdAt }: Partial<WPStatus>): boolean {
  // A process from before this machine started has gone, whatever has its id now.
  const isGone = Number(createdAt ?? NaN) < Date.now() / 1000 - uptime();
  if (isGone || !/^[1-9]\d*$/.test(String(pid))) return false;
  try {
    return process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function worktreeFacts(
  { root, mainRoot, files, branches }: Repository,
  mission: Mission,
  wp: WorkPackage,
): ResultAsync<WorktreeFacts, GitError> {
  const workspace = workspaceOf(mission, wp.id);
  const facts = { isHolderAlive: isRunning({ ...wp.status }), nowMs: Date.now() };
  if (!workspace) return okAsync({ ...facts, exists: false, lastCommitMs: null });
  const { branch, parent, toMerge, path } = workspace;
  return branches().andThen(({ worktrees, tipOf }) => {
    const isCheckedOut = worktrees.some((worktree) => worktree.branch === branch);
    const exists = isCheckedOut || files.isFolder(join(mainRoot, path));
    const tip = tipOf(branch);
    // `toMerge` may name a commit as well as branches.
    const names = [parent, ...toMerge, mission.targetBranch ?? ''];
    const inherited = [...toMerge, ...names.flatMap((name) => tipOf(name)?.ref ?? [])];
    return (
      tip && wp.lane === Lane.InProgress ? lastCommitTime(root, tip.ref, inherited) : okAsync(null)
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
  return withProjectOf(directory, (repository, path) =>
    safeTry(async function* () {
      const home = yield* homeAt(repository, path, yield* resolveFrom(repository, options?.from));
      const mission = yield* loadMission(home);
      const wp = workPackageOf(mission, wpId);
      if (!wp) return err(wpNotFound(mission, wpId));
      const read = (file: string) => home.plan.folder.text(file, MARKDOWN_LIMIT).unwrapOr(null);
      return ok(
        detailOf(mission, wp, {
          body: readWPFile(wp.file && read(wp.file), wp.id).unwrapOr(null)?.body ?? null,
          tasksDocument: read(TASKS_FILE) ?? '',
          reviews: yield* readCycles(home, wp.id),
          worktree: yield* worktreeFacts(repository, mission, wp),
        }),
      );
    }),
  );
}
