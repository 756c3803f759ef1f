import { join } from 'node:path';
import { err, ok, safeTry, type ResultAsync } from 'neverthrow';
import type { Folder } from '../../format/folder.js';
import type { Change } from '../../openspec/change.js';
import { detailOf, type ChangeDetail } from '../../openspec/change-detail.js';
import { readChangeFolder } from '../../openspec/change-folder.js';
import { findChange, listChanges, type ChangeIdError } from '../../openspec/listing.js';
import type { ChangeEntry } from '../../openspec/listing.js';
import { nestingOf } from '../../openspec/nesting.js';
import { settingsOf, type Settings, type SettingsDiagnostic } from '../../openspec/settings.js';
import type { FileCode, Problem } from '../../problem/problem.js';
import { mainSpecsOf, specFinder, type CapabilitySpec } from '../../requirement/capabilities.js';
import { mapInSlices } from '../files/pacing.js';
import { folderNotFound } from '../files/paths.js';
import { folderOnDisk } from '../repository/folder.js';
import { withRepository, type Repository } from '../repository/repository.js';

/** The changes of an OpenSpec project. */
export interface OpenSpecBoard {
  /** The active ones, then the archived ones, each by folder name. */
  readonly changes: readonly Change[];
  /** What is wrong in the project's configuration. Each change has diagnostics of its own. */
  readonly diagnostics: readonly (SettingsDiagnostic | Problem<'change-nested'>)[];
}

/** Why an OpenSpec project cannot be read. */
export type OpenSpecError = Problem<'folder-not-found' | FileCode>;

export function openProject({ root, files }: Repository, mayBeNew = false) {
  return safeTry(async function* () {
    const { stats } = yield* files.locate(join(root, 'openspec'));
    if (stats ? !stats.isDirectory() : !mayBeNew)
      return err(folderNotFound(join(root, 'openspec')));
    const project = folderOnDisk(files, root);
    return ok({ project, settings: await settingsOf(project) });
  });
}

/** A folder that only groups other changes gives a diagnostic in place of a card. */
export const cardOf = (project: Folder, settings: Settings, entry: ChangeEntry) =>
  nestingOf(project, entry) ?? readChangeFolder(project, settings, entry).change;

export function boardOf(settings: Settings, cards: ReturnType<typeof cardOf>[]): OpenSpecBoard {
  return {
    changes: cards.filter((card) => 'id' in card),
    diagnostics: [...settings.diagnostics, ...cards.filter((card) => 'code' in card)],
  };
}

/** Reads the active and archived changes under `<root>/openspec`. One bad change never hides the others. */
export function readOpenSpecBoard(root: string): ResultAsync<OpenSpecBoard, OpenSpecError> {
  return withRepository(root, (repository) =>
    openProject(repository).andThen(({ project, settings }) =>
      listChanges(project).asyncMap(async (entries) =>
        boardOf(settings, await mapInSlices(entries, (entry) => cardOf(project, settings, entry))),
      ),
    ),
  );
}

/**
 * Reads all there is to show of one change. The id of an archived one is `archive/<folder>`.
 *
 * @example
 * ```ts
 * import { readChange } from 'worklanes/node';
 *
 * const detail = await readChange('.', 'add-window-box');
 * if (detail.isOk()) console.log(detail.value.applyState); // ready
 * ```
 */
export function readChange(
  root: string,
  id: string,
): ResultAsync<ChangeDetail, OpenSpecError | ChangeIdError> {
  return withRepository(root, openProject).andThen(({ project, settings }) =>
    findChange(project, id, 'all').map((entry) =>
      detailOf(project, readChangeFolder(project, settings, entry), specFinder(project)),
    ),
  );
}

/** The main specs of an OpenSpec project. */
export interface OpenSpecSpecs {
  /** By capability. Each has diagnostics of its own. */
  readonly specs: readonly CapabilitySpec[];
  /** One for each file or folder that could not be read. */
  readonly diagnostics: readonly Problem<FileCode>[];
}

/** Reads every `spec.md` under `<root>/openspec/specs`. One bad file never hides the others. */
export function readSpecs(root: string): ResultAsync<OpenSpecSpecs, OpenSpecError> {
  return withRepository(root, openProject).map(({ project }) => mainSpecsOf(project));
}
