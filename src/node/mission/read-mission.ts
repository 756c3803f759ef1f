import { err, ok, Result, type ResultAsync } from 'neverthrow';
import type { FileText } from '../../format/file-text.js';
import { DATA_LIMIT } from '../../format/limits.js';
import { EMPTY_LOG, type DamagedLog } from '../../log/parse-log.js';
import { assembleMission } from '../../mission/build.js';
import { LANES_FILE, LOG_FILE, META_FILE, TASKS_FOLDER } from '../../mission/layout.js';
import type { Mission } from '../../mission/mission.js';
import { inFile, type Problem } from '../../problem/problem.js';
import { isWPFileName, laneOfFolder, parseWPPath } from '../../work-package/file-name.js';
import { textOrProblem, type FileResult } from '../files/content.js';
import type { RevisionError } from '../git/revision.js';
import { chooseOpener, withMission, type ReadOptions } from './address.js';
import type { StoredLog } from './copy.js';
import type { Folder } from './folder.js';
import type { OpenError, OpenMission } from './open.js';

/** Why a mission's own files cannot be read. A damaged log's error has `badLines` and `salvaged`. */
export type LoadError = DamagedLog | OpenError;

/** Why a mission or project cannot be read. */
export type ReadError = LoadError | RevisionError | Problem<'invalid-request'>;

export interface LoadedMission extends OpenMission {
  readonly mission: Mission;
  readonly log: StoredLog | null;
}

/** The frontmatter of each work package's file, by its path within the mission's folder. */
export function readTaskFiles(folder: Folder): FileResult<Record<string, FileText>> {
  const texts: Record<string, FileText> = {};
  const read = (path: string) => {
    const head = folder.head(path);
    const text = head.isOk() ? head.value : head.error;
    if (text !== null) texts[path] = text;
  };
  return folder.list(TASKS_FOLDER).andThen((entries) => {
    for (const entry of entries) {
      const path = `${TASKS_FOLDER}/${entry.name}`;
      if (isWPFileName(entry.name)) read(path);
      else if (!entry.isFile() && !entry.name.startsWith('WP') && laneOfFolder(entry.name)) {
        const below = folder.walk(path);
        if (below.isErr()) return err(below.error);
        for (const file of below.value) if (parseWPPath(`${path}/${file}`)) read(`${path}/${file}`);
      }
    }
    return ok(texts);
  });
}

export function loadMission(
  open: OpenMission,
  stored = open.home.log.place.log,
): Result<LoadedMission, LoadError> {
  const { directory, meta, home } = open;
  const { folder } = home.plan.place;
  return Result.combine([folder.list(''), readTaskFiles(folder), stored]).map(
    ([entries, files, log]) => {
      for (const { name } of entries) if (name.endsWith('.md')) files[name] = '';
      if (entries.some(({ name }) => name === LANES_FILE))
        files[LANES_FILE] = textOrProblem(folder.text(LANES_FILE, DATA_LIMIT));
      // A coordination branch decides the lanes even before it has a log.
      const empty = home.log === home.plan ? null : { file: LOG_FILE, rows: EMPTY_LOG };
      const diagnostics = home.diagnostics.map((problem) =>
        inFile(folder.nameOf(META_FILE), problem),
      );
      const otherMilestones =
        empty && home.plan.log.kind === 'present' ? home.plan.log.rows.milestones : [];
      const mission = assembleMission({
        directory,
        otherMilestones,
        meta,
        files,
        source: home.source,
        log: log ?? empty,
        diagnostics,
      });
      return { mission, log, ...open };
    },
  );
}

/**
 * Reads the mission in a folder such as `kitty-specs/001-lantern`, with its live log wherever that
 * is. It needs no git repository, and writes nothing.
 *
 * @example
 * ```ts
 * import { readMission } from 'worklanes/node';
 *
 * const mission = await readMission('kitty-specs/001-garden-shed');
 * if (mission.isErr()) throw new Error(mission.error.message);
 * console.log(mission.value.workPackages[0]?.lane); // done
 * ```
 */
export function readMission(
  directory: string,
  options?: ReadOptions,
): ResultAsync<Mission, ReadError> {
  return withMission<Mission, ReadError>(
    directory,
    (open) => loadMission(open).map(({ mission }) => mission),
    (site) => chooseOpener(site, options?.from),
  );
}
