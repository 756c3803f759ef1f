import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { ok, safeTry, type Result } from 'neverthrow';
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
  /** The changes that came, went or had any file edited, by the ids that `readChange` takes. */
  readonly changed: readonly string[];
  /** The capabilities whose main spec came, went or was edited. */
  readonly changedSpecs: readonly string[];
}

/** `stamps` has, by path, a text that changes whenever that file is written. */
interface Entry {
  readonly card?: ReturnType<typeof cardOf>;
  readonly stamps: ReadonlyMap<string, string>;
}

interface State {
  readonly board: OpenSpecBoard;
  readonly changes: ReadonlyMap<string, Entry>;
  readonly specs: Entry['stamps'];
}

const SPECS_FOLDER = 'openspec/specs';

function stampsUnder({ root, files }: Repository, folder: string): Entry['stamps'] {
  const names = files.walk(join(root, folder)).unwrapOr([]);
  // Editors and writers keep their drafts in hidden files.
  const shown = names.filter((name) => !/(?:^|\/)\.(?!openspec\.yaml$)/.test(name));
  return new Map(shown.map((name) => [name, files.stampOf(join(root, folder, name))]));
}

const OPENSPEC: Format<State, Cache<Entry>, OpenSpecError> = {
  read: (repository, earlier, isUntouched) =>
    safeTry(async function* () {
      const { project, settings } = yield* openProject(repository);
      const { through, cache } = cacheFor(
        repository,
        settings.signature,
        earlier?.cache,
        isUntouched,
      );
      const [changes, pause] = [new Map<string, Entry>(), pacer()];
      for (const entry of yield* listChanges(project)) {
        await pause();
        const read = (tracked: Repository) => ({
          card: cardOf(folderOnDisk(tracked.files, tracked.root), settings, entry),
          stamps: stampsUnder(tracked, entry.directory),
        });
        changes.set(entry.key, await through(entry.worktree ?? entry.directory, read));
      }
      const specs = await through(SPECS_FOLDER, (tracked) => ({
        stamps: stampsUnder(tracked, SPECS_FOLDER),
      }));
      const board = boardOf(
        settings,
        [...changes.values()].flatMap(({ card }) => card ?? []),
      );
      return ok({ value: { board, changes, specs: specs.stamps }, cache });
    }),
  hasLost: (before, after) =>
    after.specs.size < before.specs.size || hasShrunk(before.board.changes, after.board.changes),
};

function differingKeys<T>(now: ReadonlyMap<string, T>, before = now): string[] {
  const gone = [...before.keys()].filter((key) => !now.has(key));
  return [
    ...[...now.keys()].filter((key) => !isDeepStrictEqual(before.get(key), now.get(key))),
    ...gone,
  ];
}

/**
 * Gives an OpenSpec project's board as it is, and then again whenever a change or a main spec is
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
  options?: { readonly signal?: AbortSignal | undefined },
): AsyncGenerator<Result<OpenSpecUpdate, OpenSpecError>, void, undefined> {
  for await (const item of follow(root, OPENSPEC, options?.signal)) {
    yield item.map(({ now, before }) => ({
      board: now.board,
      changed: differingKeys(now.changes, before?.changes),
      changedSpecs: differingKeys(now.specs, before?.specs).flatMap(
        (file) => /^(.+)\/spec\.md$/.exec(file)?.[1] ?? [],
      ),
    }));
  }
}
