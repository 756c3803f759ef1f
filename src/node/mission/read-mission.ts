import { join, sep } from 'node:path';
import { err, ok, type Result, type ResultAsync } from 'neverthrow';
import type { InputCode } from '../../input/limits.js';
import type { FileCode, Problem } from '../../input/problem.js';
import type { FileText } from '../../input/text.js';
import type { LogError } from '../../log/parse-log.js';
import { assembleMission } from '../../mission/build.js';
import type { MissionMeta } from '../../mission/identity.js';
import type { Mission } from '../../mission/mission.js';
import { isWPFileName, laneOfFolder, parseWPPath } from '../../work-package/file-name.js';
import type { FileResult, Files } from '../files/files.js';
import type { GitError } from '../git/run.js';
import { locateMission, readMeta, type MissionPlace } from './locate.js';
import {
  findLogHome,
  readBranches,
  readLiveLog,
  type Branches,
  type LiveLog,
  type LogHome,
} from './log-home.js';

/** Why a mission cannot be read. A damaged log's error has `badLines` and `salvaged`. */
export type ReadError =
  LogError | GitError | Problem<'folder-not-found' | 'meta-unreadable' | FileCode | InputCode>;

/** A mission whose identity is known, but whose log and tasks are not read yet. */
export interface OpenMission extends MissionPlace {
  readonly files: Files;
  readonly meta: MissionMeta;
  readonly home: LogHome;
}

export interface LoadedMission extends OpenMission {
  readonly mission: Mission;
  readonly log: LiveLog;
}

export function openMission(place: MissionPlace, files: Files): Result<OpenMission, ReadError> {
  return readMeta(place, files).andThen((meta) =>
    findLogHome(place, meta.identity, files).map((home) => ({ ...place, files, meta, home })),
  );
}

/** The frontmatter of each work package's file, by its path within the mission's folder. */
export function readTaskFiles(
  directory: string,
  files: Files,
): FileResult<Record<string, FileText>> {
  const texts: Record<string, FileText> = {};
  const read = (path: string) => {
    const text = files.head(directory + sep + path.replaceAll('/', sep)).match(
      (head) => head,
      (problem) => problem,
    );
    if (text !== null) texts[path] = text;
  };
  return files.list(join(directory, 'tasks')).andThen((entries) => {
    for (const entry of entries) {
      if (isWPFileName(entry.name)) read(`tasks/${entry.name}`);
      else if (!entry.isFile() && !entry.name.startsWith('WP') && laneOfFolder(entry.name)) {
        const below = files.walk(join(directory, 'tasks', entry.name));
        if (below.isErr()) return err(below.error);
        below.value
          .map((path) => `tasks/${entry.name}/${path}`)
          .filter(parseWPPath)
          .forEach(read);
      }
    }
    return ok(texts);
  });
}

export function loadMission(
  open: OpenMission,
  branches: Branches | null,
): Result<LoadedMission, ReadError> {
  const { directory, files, meta, home } = open;
  const entries = files.list(directory);
  if (entries.isErr()) return err(entries.error);
  const texts = readTaskFiles(directory, files);
  if (texts.isErr()) return err(texts.error);
  for (const { name } of entries.value) if (name.endsWith('.md')) texts.value[name] = '';
  return readLiveLog(directory, home, branches, files).andThen((log) =>
    assembleMission({
      directory,
      meta,
      files: texts.value,
      log:
        log.text === null && !log.isCoordinated ? null : { file: log.file, text: log.text ?? '' },
      diagnostics: log.diagnostics,
    }).map((mission) => ({ ...open, mission, log })),
  );
}

export function loadMissionAt(place: MissionPlace): ResultAsync<LoadedMission, ReadError> {
  return openMission(place, place.site.newFiles()).asyncAndThen((open) =>
    readBranches(place.site, [open.home]).andThen((branches) => loadMission(open, branches)),
  );
}

/**
 * Reads the mission in a folder such as `kitty-specs/001-lantern`, with its live log wherever that
 * is. It needs no git repository, and writes nothing.
 */
export function readMission(directory: string): ResultAsync<Mission, ReadError> {
  return locateMission(directory)
    .asyncAndThen(loadMissionAt)
    .map(({ mission }) => mission);
}
