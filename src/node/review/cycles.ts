import { err, ok, Result, safeTry, type ResultAsync } from 'neverthrow';
import { uniqueBy } from '../../input/collections.js';
import { MARKDOWN_LIMIT } from '../../input/limits.js';
import { quote, type Problem } from '../../input/problem.js';
import { isNumberedId } from '../../log/wp-id.js';
import { TASKS_FOLDER } from '../../mission/layout.js';
import { workPackageOf, wpNotFound } from '../../mission/mission.js';
import { readRoster } from '../../mission/roster.js';
import { openFeedbackReference } from '../../review/fix-mode.js';
import { listCycle, type ListedCycle } from '../../review/listing.js';
import { cycleFilesOf } from '../../review/numbering.js';
import { pointerParts } from '../../review/pointer.js';
import { classifyReference } from '../../review/reference.js';
import { belongsTo, parseWPPath } from '../../work-package/file-name.js';
import { textOrProblem, type FileResult } from '../files/files.js';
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
import { resolvePointer, resolveReference, type ResolvedReference } from './resolve.js';

/** The feedback that an implementer must address. */
export interface Feedback {
  /** The `reviewRef` of the rejection. */
  readonly reference: string;
  /** The file that it leads to. */
  readonly path: string;
  /** The review that a pointer names. For any other reference, the latest review. */
  readonly review: ListedCycle;
  readonly warnings: ResolvedReference['warnings'];
}

type FeedbackError = LoadError | Problem<'wp-not-found' | 'review-feedback-unresolved'>;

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
): ResultAsync<ListedCycle[], LoadError | Problem<'wp-not-found'>> {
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

function findFeedback(
  loaded: LoadedMission,
  survey: Survey,
  wpId: string,
): ResultAsync<Feedback | null, FeedbackError> {
  const { mission } = loaded;
  return safeTry<Feedback | null, FeedbackError>(async function* () {
    if (!workPackageOf(mission, wpId)) return err(wpNotFound(mission, wpId));
    const reference = openFeedbackReference(mission.log, wpId);
    if (reference === null) return ok(null);
    const unresolved = ({ message }: Problem) =>
      ({
        code: 'review-feedback-unresolved',
        message: `${wpId} was sent back with ${quote(reference)}, which leads to no valid review. ${message}`,
      }) as const;
    const read = yield* classifyReference(reference).mapErr(unresolved);
    if (read.kind === 'canonical') {
      const { file, text } = yield* resolvePointer(survey, read.pointer, loaded).mapErr(unresolved);
      const review = listCycle(file, pointerParts(read.pointer).cycleNumber, text);
      return ok({ reference, path: file, review, warnings: [] });
    }
    const review = (yield* readCycles(loaded, wpId)).at(-1);
    if (!review) return ok(null);
    const { path, reason, warnings } = await resolveReference(survey, read);
    if (reason) return err(unresolved(reason));
    return ok(path === null ? null : { reference, path, review, warnings });
  });
}

/** Fix mode: the feedback that still stands against a work package, or null when there is none. */
export function readFeedback(
  directory: string,
  wpId: string,
): ResultAsync<Feedback | null, FeedbackError> {
  return withMission(directory, (open, survey) =>
    loadMission(open).asyncAndThen((loaded) => findFeedback(loaded, survey, wpId)),
  );
}
