import { err, errAsync, ok, okAsync, Result, ResultAsync } from 'neverthrow';
import { uniqueBy } from '../../collection/group.js';
import { MARKDOWN_LIMIT } from '../../format/limits.js';
import { appliedTransitions } from '../../log/history.js';
import { isNumberedId } from '../../log/wp-id.js';
import { TASKS_FOLDER } from '../../mission/layout.js';
import { workPackageOf, wpNotFound, type WPNotFound } from '../../mission/mission.js';
import { readRoster } from '../../mission/roster.js';
import type { FileCode, Problem } from '../../problem/problem.js';
import {
  openFeedbackReference,
  standingFeedback,
  type Feedback,
  type Lead,
  type UnresolvedFeedback,
} from '../../review/fix-mode.js';
import { listCycle, type ListedCycle } from '../../review/listing.js';
import { cycleFilesOf } from '../../review/numbering.js';
import { pointerParts } from '../../review/pointer.js';
import { classifyReference, type Reference } from '../../review/reference.js';
import { belongsTo, parseWPPath } from '../../work-package/file-name.js';
import { textOrProblem, type FileResult } from '../files/content.js';
import { withMission } from '../mission/address.js';
import type { Folder } from '../mission/folder.js';
import { artifactFolders, type OpenMission } from '../mission/open.js';
import {
  loadMission,
  readTaskFiles,
  type LoadedMission,
  type LoadError,
} from '../mission/read-mission.js';
import type { Survey } from '../mission/survey.js';
import { resolvePointer, resolveReference } from './resolve.js';

/** Why a work package's feedback cannot be given. */
export type FeedbackError = LoadError | WPNotFound | UnresolvedFeedback;

/** A migrated id such as a ULID shows only inside the file, whose name gives the folder's. */
function folderIdOf(folder: Folder, wpId: string): FileResult<string> {
  if (isNumberedId(wpId)) return ok(wpId);
  return readTaskFiles(folder).map((texts) => {
    const entry = readRoster(texts, () => undefined).find(({ id }) => id === wpId);
    return parseWPPath(entry?.file ?? '')?.slug ?? wpId;
  });
}

/** The review files in one copy of a mission's folder. */
function cycleFilesIn(folder: Folder, id: string) {
  const inFolder = (path: string) =>
    folder.list(path).map((entries) =>
      cycleFilesOf(entries.map(({ name }) => name)).map(({ name, cycleNumber }) => ({
        folder,
        path: `${path}/${name}`,
        cycleNumber,
      })),
    );
  return folder
    .list(TASKS_FOLDER)
    .map((entries) => entries.filter((entry) => !entry.isFile() && belongsTo(entry.name, id)))
    .andThen((entries) =>
      Result.combine(entries.map(({ name }) => inFolder(`${TASKS_FOLDER}/${name}`))),
    )
    .map((lists) => lists.flat());
}

export function readCycles(open: OpenMission, wpId: string): FileResult<ListedCycle[]> {
  return folderIdOf(open.home.plan.place.folder, wpId)
    .andThen((id) =>
      Result.combine(artifactFolders(open).map((folder) => cycleFilesIn(folder, id))),
    )
    .map((lists) =>
      uniqueBy(lists.flat(), ({ path }) => path)
        .sort((a, b) => (a.cycleNumber ?? 0) - (b.cycleNumber ?? 0))
        .map(({ folder, path, cycleNumber }) =>
          listCycle(
            folder.nameOf(path),
            cycleNumber,
            textOrProblem(folder.text(path, MARKDOWN_LIMIT)),
          ),
        ),
    );
}

/** A work package's review files, the latest last. A bad file is listed with its diagnostics. */
export function listReviewCycles(
  directory: string,
  wpId: string,
): ResultAsync<ListedCycle[], LoadError | WPNotFound> {
  return withMission(directory, (open) =>
    readCycles(open, typeof wpId === 'string' ? wpId : '').andThen((cycles) =>
      cycles.length > 0
        ? ok(cycles)
        : loadMission(open).andThen(({ mission }) =>
            workPackageOf(mission, wpId) ? ok([]) : err(wpNotFound(mission, wpId)),
          ),
    ),
  );
}

/** Gathers what a reference leads to, for `standingFeedback` to judge. */
async function leadOf(
  loaded: LoadedMission,
  survey: Survey,
  wpId: string,
  reference: Reference,
): Promise<Result<Lead, Problem<FileCode>>> {
  if (reference.kind !== 'canonical') {
    const { path, reason, diagnostics } = await resolveReference(survey, reference);
    return readCycles(loaded, wpId).map((cycles) => ({
      kind: 'file',
      path: path === null ? err(reason) : ok(path),
      latest: cycles.at(-1),
      diagnostics,
    }));
  }
  const { cycleNumber } = pointerParts(reference.pointer);
  const review = await resolvePointer(survey, reference.pointer, loaded).map(({ file, text }) =>
    listCycle(file, cycleNumber, text),
  );
  return ok({ kind: 'review', review });
}

export function findFeedback(
  loaded: LoadedMission,
  survey: Survey,
  wpId: string,
): ResultAsync<Feedback | null, FeedbackError> {
  const { mission } = loaded;
  if (!workPackageOf(mission, wpId)) return errAsync(wpNotFound(mission, wpId));
  const reference = openFeedbackReference(appliedTransitions(mission.log, wpId));
  if (reference === null) return okAsync(null);
  return classifyReference(reference)
    .match<ResultAsync<Lead, Problem<FileCode>>>(
      (read) => new ResultAsync(leadOf(loaded, survey, wpId, read)),
      (problem) => okAsync<Lead>({ kind: 'review', review: err(problem) }),
    )
    .andThen((lead) => standingFeedback(wpId, reference, lead));
}

/**
 * The feedback that a work package was last sent back with. Null when there is none, or the work
 * has been approved since.
 */
export function readFeedback(
  directory: string,
  wpId: string,
): ResultAsync<Feedback | null, FeedbackError> {
  return withMission(directory, (open, survey) =>
    loadMission(open).asyncAndThen((loaded) => findFeedback(loaded, survey, wpId)),
  );
}
