import type { Result } from 'neverthrow';
import { changesBetween, type BoardChange } from '../../view/changes.js';
import { hasLost, tornRowGrace } from '../../view/transient.js';
import type { ReadOptions } from '../locate/address.js';
import type { ReadError } from '../read/mission.js';
import { loadProject, type Project, type ProjectCache } from '../read/project.js';
import { follow, type Format } from './follow.js';

/** A project as it is now, and how it differs from the item before. */
export interface ProjectUpdate {
  readonly project: Project;
  readonly changes: readonly BoardChange[];
}

/** How to watch a project. */
export interface WatchOptions extends ReadOptions {
  /** Ends the watching. So does leaving the loop. */
  readonly signal?: AbortSignal | undefined;
}

/**
 * Gives the project as it is, and then again whenever it changes, in any worktree or branch. It
 * reads when you ask for the next item, so a slow loop gets the latest state and no backlog. An error
 * in the first read ends it; after a later one it goes on.
 *
 * @example
 * ```ts
 * import { watchProject } from 'worklanes/node';
 *
 * for await (const update of watchProject('.')) {
 *   if (update.isOk()) console.log(update.value.project.missions.length); // 2
 *   break; // Stay in the loop to get an item for each change.
 * }
 * ```
 */
export async function* watchProject(
  root: string,
  options?: WatchOptions,
): AsyncGenerator<Result<ProjectUpdate, ReadError>, void, undefined> {
  const { signal, from } = { ...options };
  const withGrace = tornRowGrace();
  const format: Format<Project, ProjectCache, ReadError> = {
    read: (repository, earlier, isUntouched) => loadProject(repository, from, earlier, isUntouched),
    hasLost,
    toShow: (shown, read) => withGrace(shown, read, performance.now()),
  };
  for await (const item of follow(root, format, signal)) {
    yield item.map(({ now, before }) => ({
      project: now,
      changes: before ? changesBetween(before, now) : [],
    }));
  }
}
