import { join } from 'node:path';
import { err, ok, safeTry, type ResultAsync } from 'neverthrow';
import type { Change } from '../../openspec/change.js';
import { changeIn } from '../../openspec/change-folder.js';
import { ARCHIVE_FOLDER, CHANGES_FOLDER, nestingOf } from '../../openspec/nesting.js';
import { settingsOf, type SettingsDiagnostic } from '../../openspec/settings.js';
import type { FileCode, Problem } from '../../problem/problem.js';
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

function loadBoard({ root, files }: Repository) {
  const project = folderOnDisk(files, root);
  const foldersIn = (path: string) =>
    project.list(path).map((all) => all.flatMap((entry) => (entry.isFile() ? [] : entry.name)));
  return safeTry(async function* () {
    const { stats } = yield* files.locate(join(root, 'openspec'));
    if (!stats?.isDirectory()) return err(folderNotFound(join(root, 'openspec')));
    const settings = await settingsOf(project);
    const folders = (yield* foldersIn(CHANGES_FOLDER)).filter((name) => name !== ARCHIVE_FOLDER);
    const nestings = await mapInSlices(folders, (name) => nestingOf(project, name));
    const archived = yield* foldersIn(`${CHANGES_FOLDER}/${ARCHIVE_FOLDER}`);
    const paths = [
      ...folders.filter((_, index) => !nestings[index]),
      ...archived.map((name) => `${ARCHIVE_FOLDER}/${name}`),
    ];
    return ok({
      changes: await mapInSlices(paths, (path) => changeIn(project, settings, path)),
      diagnostics: [...settings.diagnostics, ...nestings.filter((found) => found !== undefined)],
    });
  });
}

/** Reads the active and archived changes under `<root>/openspec`. One bad change never hides the others. */
export function readOpenSpecBoard(
  root: string,
): ResultAsync<OpenSpecBoard, Problem<'folder-not-found' | FileCode>> {
  return withRepository(root, loadBoard);
}
