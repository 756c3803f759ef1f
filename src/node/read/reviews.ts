import { err, errAsync, ok, okAsync, Result, ResultAsync } from 'neverthrow';
import type { FileResult, Folder } from '../../format/folder.js';
import { uniqueBy } from '../../collection/group.js';
import { MARKDOWN_LIMIT } from '../../format/limits.js';
import { appliedTransitions } from '../../log/history.js';
import { isNumberedId } from '../../log/wp-id.js';
import { TASKS_FOLDER } from '../../mission/layout.js';
import { workPackageOf, wpNotFound, type Mission, type WPNotFound } from '../../mission/mission.js';
import { readRoster } from '../../mission/roster.js';
import { openFeedbackReference, standingFeedback } from '../../review/fix-mode.js';
import type { Feedback, Lead, UnresolvedFeedback } from '../../review/fix-mode.js';
import { listCycle, type ListedCycle } from '../../review/listing.js';
import { cycleFilesOf } from '../../review/numbering.js';
import { pointerParts } from '../../review/pointer.js';
import { classifyReference } from '../../review/reference.js';
import { belongsTo, parseWPPath } from '../../work-package/file-name.js';
import { textOrProblem } from '../files/content.js';
import { homeAt, withProjectOf } from '../locate/address.js';
import { artifactFolders, type MissionHome } from '../locate/home.js';
import type { Repository } from '../repository/repository.js';
import { loadMission, readTaskFiles, type LoadError } from './mission.js';
import { resolvePointer, resolveReference } from './references.js';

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
  const inFolder = (within: string) =>
    folder.list(within).map((entries) =>
      cycleFilesOf(entries.map(({ name }) => name)).map(({ name, cycleNumber }) => {
        return { folder, path: `${within}/${name}`, cycleNumber };
      }),
    );
  return folder.list(TASKS_FOLDER).andThen((entries) => {
    const own = entries.filter((entry) => !entry.isFile() && belongsTo(entry.name, id));
    return Result.combine(own.map(({ name }) => inFolder(`${TASKS_FOLDER}/${name}`)));
  });
}

export function readCycles(home: MissionHome, wpId: string): FileResult<ListedCycle[]> {
  return folderIdOf(home.plan.folder, wpId)
    .andThen((id) => Result.combine(artifactFolders(home).map((one) => cycleFilesIn(one, id))))
    .map((lists) =>
      uniqueBy(lists.flat(2), ({ path }) => path)
        .sort((a, b) => (a.cycleNumber ?? 0) - (b.cycleNumber ?? 0))
        .map(({ folder, path, cycleNumber }) => {
          const text = textOrProblem(folder.text(path, MARKDOWN_LIMIT));
          return listCycle(folder.nameOf(path), cycleNumber, text);
        }),
    );
}

/** A work package's review files, the latest last. A bad file is listed with its diagnostics. */
export function listReviewCycles(
  directory: string,
  wpId: string,
): ResultAsync<ListedCycle[], LoadError | WPNotFound> {
  const checkKnown = (mission: Mission) =>
    workPackageOf(mission, wpId) ? ok() : err(wpNotFound(mission, wpId));
  return withProjectOf(directory, homeAt).andThen((home) =>
    readCycles(home, typeof wpId === 'string' ? wpId : '').andThrough((cycles) =>
      cycles.length > 0 ? ok() : loadMission(home).andThen(checkKnown),
    ),
  );
}

/** Gathers what a reference leads to, for `standingFeedback` to judge. */
async function leadOf(
  repository: Repository,
  home: MissionHome,
  wpId: string,
  text: string,
): Promise<FileResult<Lead>> {
  const reference = classifyReference(text);
  if (reference.isErr()) return ok({ kind: 'review', review: err(reference.error) });
  if (reference.value.kind === 'canonical') {
    const { pointer } = reference.value;
    const review = await resolvePointer(repository, pointer, home).map((found) =>
      listCycle(found.file, pointerParts(pointer).cycleNumber, found.text),
    );
    return ok({ kind: 'review', review });
  }
  const { path, reason, diagnostics } = await resolveReference(repository, reference.value);
  return readCycles(home, wpId).map((cycles) => ({
    kind: 'file',
    path: path === null ? err(reason) : ok(path),
    latest: cycles.at(-1),
    diagnostics,
  }));
}

export function findFeedback(
  repository: Repository,
  home: MissionHome,
  mission: Mission,
  wpId: string,
): ResultAsync<Feedback | null, FeedbackError> {
  if (!workPackageOf(mission, wpId)) return errAsync(wpNotFound(mission, wpId));
  const reference = openFeedbackReference(appliedTransitions(mission.log, wpId));
  if (reference === null) return okAsync(null);
  return new ResultAsync(leadOf(repository, home, wpId, reference)).andThen((lead) =>
    standingFeedback(wpId, reference, lead),
  );
}

/**
 * The feedback that a work package was last sent back with. Null when there is none, or the work
 * has been approved since.
 */
export function readFeedback(
  directory: string,
  wpId: string,
): ResultAsync<Feedback | null, FeedbackError> {
  return withProjectOf(directory, (repository, path) =>
    homeAt(repository, path).andThen((home) =>
      loadMission(home).asyncAndThen((mission) => findFeedback(repository, home, mission, wpId)),
    ),
  );
}
