import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { ok, safeTry, type Result } from 'neverthrow';
import { differingKeys } from '../../collection/differences.js';
import { hasShrunk } from '../../openspec/change.js';
import { listChanges } from '../../openspec/listing.js';
import { pacer } from '../files/pacing.js';
import { cacheFor, type Cache } from '../read/cache.js';
import { boardOf, cardOf, openProject } from '../read/openspec.js';
import type { OpenSpecBoard, OpenSpecError } from '../read/openspec.js';
import { folderOnDisk } from '../repository/folder.js';
import type { Repository } from '../repository/repository.js';
import { follow, type Format } from './follow.js';

/** An OpenSpec project as it is now, and what differs from the item before. */
export interface OpenSpecUpdate {
  readonly board: OpenSpecBoard;
  /** The `key` of each change that came, went or had a file edited. */
  readonly changed: readonly string[];
  /** The files that came, went or were edited, from the project's root: main specs and settings too. */
  readonly files: readonly string[];
}

/** How to watch an OpenSpec project. */
export interface WatchOpenSpecOptions {
  /** Ends the watching. So does leaving the loop. */
  readonly signal?: AbortSignal | undefined;
  /** Takes a folder without `openspec` for an empty project, and so waits for `openspec init`. */
  readonly mayBeNew?: boolean | undefined;
}

/** A change, or another name in the `openspec` folder. */
interface Part {
  readonly card?: ReturnType<typeof cardOf>;
  /** By path, a text that changes whenever that file is written. */
  readonly stamps: ReadonlyMap<string, string>;
}

interface State {
  readonly board: OpenSpecBoard;
  readonly changes: ReadonlyMap<string, Part>;
  readonly others: ReadonlyMap<string, Part>;
}

/** Editors and writers keep their drafts in hidden files. */
const HIDDEN = /(?:^|\/)\.(?!openspec\.yaml$|worktrees\/)/;

function stampsAt({ root, files }: Repository, paths: readonly string[]): Part['stamps'] {
  const under = (path: string) =>
    files.isFolder(join(root, path))
      ? files
          .walk(join(root, path))
          .unwrapOr([])
          .map((name) => `${path}/${name}`)
      : path;
  const shown = paths.flatMap(under).filter((path) => !HIDDEN.test(path));
  return new Map(shown.map((path) => [path, files.stampOf(join(root, path))]));
}

const countFiles = ({ others }: State) =>
  [...others.values()].reduce((sum, { stamps }) => sum + stamps.size, 0);

const formatOf = (mayBeNew: boolean): Format<State, Cache<Part>, OpenSpecError> => ({
  read: (repository, earlier, isUntouched) =>
    safeTry(async function* () {
      const { project, settings } = yield* openProject(repository, mayBeNew);
      const { through, cache } = cacheFor(
        repository,
        settings.signature,
        earlier?.cache,
        isUntouched,
      );
      const [changes, others, pause] = [new Map<string, Part>(), new Map<string, Part>(), pacer()];
      for (const entry of yield* listChanges(project)) {
        const { key, directory, worktree } = entry;
        const read = (tracked: Repository) => ({
          card: cardOf(folderOnDisk(tracked.files, tracked.root), settings, entry),
          stamps: stampsAt(tracked, worktree === null ? [directory] : [directory, worktree]),
        });
        changes.set(key, await through(worktree ?? directory, read));
        await pause();
      }
      for (const { name } of yield* project.list('openspec')) {
        const read = (tracked: Repository) => ({ stamps: stampsAt(tracked, [`openspec/${name}`]) });
        if (name !== 'changes') others.set(name, await through(name, read));
      }
      const board = boardOf(
        settings,
        [...changes.values()].flatMap(({ card }) => card ?? []),
      );
      return ok({ value: { board, changes, others }, cache });
    }),
  hasLost: (before, after) =>
    countFiles(after) < countFiles(before) || hasShrunk(before.board.changes, after.board.changes),
});

function updateOf(now: State, before = now): OpenSpecUpdate {
  const filesIn = (part: 'changes' | 'others') =>
    differingKeys(before[part], now[part], isDeepStrictEqual).flatMap((key) =>
      differingKeys(before[part].get(key)?.stamps, now[part].get(key)?.stamps),
    );
  const changed = differingKeys(before.changes, now.changes, isDeepStrictEqual);
  return { board: now.board, changed, files: [...filesIn('changes'), ...filesIn('others')] };
}

/**
 * Gives an OpenSpec project's board as it is, and then again whenever a file of it is
 * edited. It behaves as {@link watchProject} does.
 *
 * @example
 * ```ts
 * import { watchOpenSpec } from 'worklanes/node';
 *
 * for await (const update of watchOpenSpec('.')) {
 *   if (update.isOk()) console.log(update.value.changed); // []
 *   break; // Stay in the loop to get an item for each edit.
 * }
 * ```
 */
export async function* watchOpenSpec(
  root: string,
  options?: WatchOpenSpecOptions,
): AsyncGenerator<Result<OpenSpecUpdate, OpenSpecError>, void, undefined> {
  for await (const item of follow(root, formatOf(options?.mayBeNew === true), options?.signal))
    yield item.map(({ now, before }) => updateOf(now, before));
}
