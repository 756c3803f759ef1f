import type { Result } from 'neverthrow';
import { uniqueBy } from '../../collection/group.js';
import { changesBetween, type BoardChange } from '../../view/changes.js';
import { hasLost, tornRowGrace } from '../../view/transient.js';
import { loadDigest, type Digest } from '../files/digest.js';
import type { ReadFrom, ReadOptions } from '../locate/address.js';
import type { ReadError } from '../read/mission.js';
import { listMissions, type ListCache } from '../read/missions.js';
import { keeperOf, projectOf, type Project } from '../read/project.js';
import { follow, type Format } from './follow.js';
import { editsBetween, textsOf, type Watched } from './texts.js';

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

interface State {
  readonly project: Project;
  /** By the mission's directory. */
  readonly watched: ReadonlyMap<string, Watched>;
}

const hasFewerTexts = (before: State, after: State) =>
  [...before.watched].some(
    ([key, { texts }]) => (after.watched.get(key)?.texts.size ?? 0) < texts.size,
  );

function formatOf(
  from: ReadFrom | undefined,
  digest: Digest,
): Format<State, ListCache<Watched>, ReadError> {
  const withGrace = tornRowGrace();
  return {
    read(repository, earlier, isUntouched) {
      const whole = keeperOf(earlier?.value.project);
      return listMissions(repository, {
        from,
        keep: (mission, home) => ({ ...whole(mission), texts: textsOf(home, digest) }),
        earlier: earlier?.cache,
        isUntouched,
      }).map(async (listing) => {
        const watched = new Map(listing.missions.map((one) => [one.mission.directory, one]));
        const project = await projectOf(repository, listing);
        return { value: { project, watched }, cache: listing.cache };
      });
    },
    hasLost: (before, after) =>
      hasLost(before.project, after.project) || hasFewerTexts(before, after),
    toShow(shown, read) {
      const project = withGrace(shown.project, read.project, performance.now());
      if (project === read.project) return read;
      const isShown = new Set(project.missions.map(({ directory }) => directory));
      const watched = [...shown.watched, ...read.watched].filter(([key]) => isShown.has(key));
      return { project, watched: new Map(watched) };
    },
  };
}

/** An edit adds a change only for a work package or a mission that has none yet. */
function changesOf(before: State, now: State): BoardChange[] {
  const subjectOf = (change: BoardChange) =>
    JSON.stringify([change.mission, 'wpId' in change ? change.wpId : change.kind]);
  const changes = changesBetween(before.project, now.project);
  const told = new Set(changes.map(subjectOf));
  const edits = [...now.watched].flatMap(([key, is]) => {
    const was = before.watched.get(key);
    return was && was !== is ? editsBetween(was, is) : [];
  });
  return [...changes, ...uniqueBy(edits, subjectOf).filter((edit) => !told.has(subjectOf(edit)))];
}

/**
 * Gives the project as it is, and then again whenever it changes, in any worktree or branch. An
 * edit to a prompt, `tasks.md` or a review file counts too. It reads when you ask for the next item,
 * so a slow loop gets the latest state and no backlog. An error in the first read ends it; after a
 * later one it goes on.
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
  for await (const item of follow(root, formatOf(from, await loadDigest()), signal)) {
    yield item.map(({ now, before }) => ({
      project: now.project,
      changes: before ? changesOf(before, now) : [],
    }));
  }
}
