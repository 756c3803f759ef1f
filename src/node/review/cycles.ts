import { join } from 'node:path';
import { err, ok, okAsync, Result, type ResultAsync } from 'neverthrow';
import { uniqueBy } from '../../input/collections.js';
import { MARKDOWN_LIMIT } from '../../input/limits.js';
import { quote, type Problem } from '../../input/problem.js';
import { isNumberedId } from '../../log/wp-id.js';
import { workPackageOf, wpNotFound } from '../../mission/mission.js';
import { readRoster } from '../../mission/roster.js';
import { openFeedbackReference } from '../../review/fix-mode.js';
import { listCycle, type ListedCycle } from '../../review/listing.js';
import { cycleFilesOf } from '../../review/numbering.js';
import { classifyReference } from '../../review/reference.js';
import { belongsTo, parseWPPath } from '../../work-package/file-name.js';
import type { FileResult, Files } from '../files/files.js';
import { locateMission, type MissionPlace } from '../mission/locate.js';
import { findArtifactFolders } from '../mission/log-home.js';
import {
  loadMissionAt,
  readTaskFiles,
  type LoadedMission,
  type ReadError,
} from '../mission/read-mission.js';
import { resolveReference, type ResolvedReference } from './resolve.js';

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

type FeedbackError = ReadError | Problem<'wp-not-found' | 'review-feedback-unresolved'>;

function readCycle(files: Files, file: string, cycleNumber: number | null): ListedCycle {
  return listCycle(file, cycleNumber, files.textOrProblem(file, MARKDOWN_LIMIT));
}

/** A migrated id such as a ULID shows only inside the file, whose name gives the folder's. */
function folderIdOf(directory: string, files: Files, wpId: string): FileResult<string> {
  if (isNumberedId(wpId)) return ok(wpId);
  return readTaskFiles(directory, files).map((texts) => {
    const entry = readRoster(texts, () => undefined).find(({ id }) => id === wpId);
    return parseWPPath(entry?.file ?? '')?.slug ?? wpId;
  });
}

/** The review files in one copy of a mission's folder, by path within it. */
function cycleFilesIn(directory: string, files: Files, id: string) {
  const inFolder = (folder: string) =>
    files.list(join(directory, folder)).map((entries) =>
      cycleFilesOf(entries.map(({ name }) => name)).map(({ name, cycleNumber }) => ({
        directory,
        path: join(folder, name),
        cycleNumber,
      })),
    );
  return files
    .list(join(directory, 'tasks'))
    .map((entries) => entries.filter((entry) => !entry.isFile() && belongsTo(entry.name, id)))
    .andThen((folders) => Result.combine(folders.map(({ name }) => inFolder(join('tasks', name)))))
    .map((lists) => lists.flat());
}

function readCycles(place: MissionPlace, files: Files, wpId: string): FileResult<ListedCycle[]> {
  return folderIdOf(place.directory, files, wpId)
    .andThen((id) =>
      Result.combine(
        findArtifactFolders(place, files).map((folder) => cycleFilesIn(folder, files, id)),
      ),
    )
    .map((lists) =>
      uniqueBy(lists.flat(), ({ path }) => path)
        .sort((a, b) => (a.cycleNumber ?? 0) - (b.cycleNumber ?? 0))
        .map(({ directory, path, cycleNumber }) =>
          readCycle(files, join(directory, path), cycleNumber),
        ),
    );
}

/** A work package's review files, the latest last. A bad file is listed with its diagnostics. */
export function listReviewCycles(
  directory: string,
  wpId: string,
): ResultAsync<ListedCycle[], ReadError> {
  return locateMission(directory)
    .andThen((place) =>
      readCycles(place, place.site.newFiles(), typeof wpId === 'string' ? wpId : ''),
    )
    .asyncAndThen((cycles) => okAsync(cycles));
}

function findFeedback(
  { site, files, directory, mission }: LoadedMission,
  wpId: string,
): Result<Feedback | null, FeedbackError> {
  if (!workPackageOf(mission, wpId)) return err(wpNotFound(mission, wpId));
  const reference = openFeedbackReference(mission.log, wpId);
  if (reference === null) return ok(null);
  return readCycles({ site, directory }, files, wpId).andThen(
    (cycles): Result<Feedback | null, FeedbackError> => {
      const resolved = classifyReference(reference)
        .map((read) => resolveReference(site, files, read))
        .unwrapOr(null);
      const latest = cycles.at(-1);
      const isPointer = resolved === null || resolved.kind === 'canonical';
      if (!latest && !isPointer) return ok(null);
      if (!resolved?.path) {
        return err({
          code: 'review-feedback-unresolved',
          message: `${wpId} was sent back with ${quote(reference)}, which leads to no valid review. Restore that file.`,
        });
      }
      const { path, warnings } = resolved;
      const named = () => cycles.find(({ file }) => file === path) ?? readCycle(files, path, null);
      return ok({ reference, path, review: latest && !isPointer ? latest : named(), warnings });
    },
  );
}

/** Fix mode: the feedback that still stands against a work package, or null when there is none. */
export function readFeedback(
  directory: string,
  wpId: string,
): ResultAsync<
  Feedback | null,
  ReadError | Problem<'wp-not-found' | 'review-feedback-unresolved'>
> {
  return locateMission(directory)
    .asyncAndThen(loadMissionAt)
    .andThen((loaded) => findFeedback(loaded, wpId));
}
