import { basename, join } from 'node:path';
import { ok, safeTry } from 'neverthrow';
import { findingIn } from '../../check/finding.js';
import { pairLogs } from '../../check/pair-logs.js';
import { checkNoneGone } from '../../check/rows.js';
import { LOG_LIMIT } from '../../format/limits.js';
import { LOG_FILE, MISSIONS_FOLDER } from '../../mission/layout.js';
import { skippedFiles } from '../git/status.js';
import { readText } from '../git/trees.js';
import { directoryOf } from '../locate/address.js';
import { walkMissions } from '../locate/listing.js';
import { isMissionFolder } from '../repository/folder.js';
import { treePath, type Repository } from '../repository/repository.js';
import { resolveRevision } from '../repository/revision.js';

/** For each mission's path, its log at a revision, and the findings for logs that have gone whole. */
export function compareLogs(repository: Repository, since: string) {
  const { root, files, objects } = repository;
  return safeTry(async function* () {
    const revision = yield* resolveRevision(repository, since);
    const committed = yield* walkMissions(repository, revision, async (path) => {
      const file = treePath(repository, `${path}/${LOG_FILE}`);
      const log = await readText(objects, revision.commit, file);
      return log.isOk() && log.value === null ? undefined : { path, log };
    });
    const earlier = new Map<string, string>();
    for (const { path, log } of committed) earlier.set(path, (yield* log) ?? '');
    const present = yield* walkMissions(repository, 'files', (path) => {
      const directory = directoryOf(repository, path);
      if (!isMissionFolder(files.list(directory).unwrapOr([]))) return undefined;
      return [
        path,
        files.text(join(directory, LOG_FILE), LOG_LIMIT).unwrapOr(null) ?? undefined,
      ] as const;
    });
    const { paired, unpaired } = pairLogs(earlier, new Map(present));
    // A log that a sparse checkout leaves off the disk has not gone.
    const leftOut = unpaired.size === 0 ? [] : yield* skippedFiles(root, MISSIONS_FOLDER);
    const gone = [...unpaired]
      .filter(([path]) => !leftOut.includes(`${MISSIONS_FOLDER}/${path}/${LOG_FILE}`))
      .flatMap(([path, text]) => {
        const mission = { folder: basename(path), directory: directoryOf(repository, path) };
        return checkNoneGone(text, '').map((fault) => findingIn(mission, fault));
      });
    return ok({ paired, gone, version: (await repository.facts(revision)).version });
  });
}
