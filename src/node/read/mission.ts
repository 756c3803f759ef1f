import { err, ok, Result, type ResultAsync } from 'neverthrow';
import type { FileResult, Folder } from '../../format/folder.js';
import type { FileText } from '../../format/file-text.js';
import { DATA_LIMIT } from '../../format/limits.js';
import { rowsOf } from '../../home/facts.js';
import { EMPTY_LOG, type DamagedLog } from '../../log/parse-log.js';
import { assembleMission } from '../../mission/build.js';
import { LANES_FILE, LOG_FILE, META_FILE, TASKS_FOLDER } from '../../mission/layout.js';
import type { Mission } from '../../mission/mission.js';
import { inFile, type Problem } from '../../problem/problem.js';
import { isWPFileName, laneOfFolder, parseWPPath } from '../../work-package/file-name.js';
import { textOrProblem } from '../files/content.js';
import { homeAt, resolveFrom, withProjectOf, type ReadOptions } from '../locate/address.js';
import type { MissionHome, OpenError } from '../locate/home.js';
import type { RevisionError } from '../repository/revision.js';

/** Why a mission's own files cannot be read. A damaged log's error has `badLines` and `salvaged`. */
export type LoadError = DamagedLog | OpenError;

/** Why a mission or project cannot be read. */
export type ReadError = LoadError | RevisionError | Problem<'invalid-request'>;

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

/** `stored` is the live log, unless a writer has mended that. */
export function loadMission(home: MissionHome, stored = home.live.log): Result<Mission, LoadError> {
  const { plan, live, meta, source } = home;
  const { folder, directory } = plan;
  return Result.combine([folder.list(''), readTaskFiles(folder), stored]).map(
    ([entries, files, log]) => {
      for (const { name } of entries) if (name.endsWith('.md')) files[name] = '';
      if (entries.some(({ name }) => name === LANES_FILE))
        files[LANES_FILE] = textOrProblem(folder.text(LANES_FILE, DATA_LIMIT));
      const isApart = live !== plan;
      return assembleMission({
        directory,
        meta,
        files,
        source,
        specKittyVersion: home.project.version,
        // A coordination branch decides the lanes even before it has a log.
        log: log ?? (isApart ? { file: LOG_FILE, rows: EMPTY_LOG } : null),
        otherMilestones: isApart ? (rowsOf(plan)?.milestones ?? []) : [],
        diagnostics: home.diagnostics.map((problem) => inFile(folder.nameOf(META_FILE), problem)),
      });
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
  return withProjectOf(directory, (repository, path) =>
    resolveFrom(repository, options?.from)
      .andThen((from) => homeAt(repository, path, from))
      .andThen(loadMission),
  );
}
