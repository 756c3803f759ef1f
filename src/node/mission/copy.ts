import { join } from 'node:path';
import { ok, okAsync, type Result } from 'neverthrow';
import { DATA_LIMIT, LOG_LIMIT, type InputCode } from '../../format/limits.js';
import type { CheckedOutCopy, Copy, CopyLog } from '../../home/facts.js';
import { parseEventLog, type LogError } from '../../log/parse-log.js';
import type { EventLog } from '../../log/rows.js';
import { parseMissionMeta, type MissionMeta } from '../../mission/identity.js';
import { LOG_FILE, META_FILE } from '../../mission/layout.js';
import { inFile, type FileCode, type Problem } from '../../problem/problem.js';
import { relativePath } from '../files/relative-path.js';
import { headOf, type Checkout } from '../git/repository.js';
import type { GitError } from '../git/run.js';
import { folderInCommit, folderOnDisk, type Folder } from './folder.js';
import type { Survey } from './survey.js';

/** A log as it is stored. Its text keeps any byte-order mark, so it encodes to the file's exact bytes. */
export interface StoredLog {
  readonly file: string;
  readonly text: string;
  readonly rows: EventLog;
}

/** A copy of a mission's folder, with its log read. The log is null when it has none. */
export interface Place {
  readonly folder: Folder;
  readonly log: Result<StoredLog | null, LogError | Problem<FileCode>>;
}

/** Why a mission's `meta.json` cannot be read. */
export type MetaError = Problem<'meta-unreadable' | InputCode | FileCode>;

export function readMeta(folder: Folder, name: string): Result<MissionMeta, MetaError> {
  return folder
    .text(META_FILE, DATA_LIMIT)
    .andThen((text) => parseMissionMeta(text, name))
    .mapErr((problem) => inFile(folder.nameOf(META_FILE), problem));
}

export function parseStoredLog(file: string, text: string): Result<StoredLog, LogError> {
  return parseEventLog(text)
    .map((rows) => ({ file, text, rows }))
    .mapErr((error) => inFile(file, error));
}

export function readCopy(folder: Folder, directory: string): Copy<Place> {
  const log = folder
    .text(LOG_FILE, LOG_LIMIT)
    .andThen((text) => (text === null ? ok(null) : parseStoredLog(folder.nameOf(LOG_FILE), text)));
  return {
    place: { folder, log },
    directory,
    log: log.match<CopyLog>(
      (stored) => (stored ? { kind: 'present', rows: stored.rows } : { kind: 'absent' }),
      () => ({ kind: 'unreadable' }),
    ),
  };
}

/** Reads the copy in a checkout. A log that a sparse checkout leaves out comes from its `HEAD`. */
export async function readCheckedOutCopy(
  { site, files, read }: Survey,
  checkout: Checkout | null,
  directory: string,
): Promise<Result<CheckedOutCopy<Place>, GitError>> {
  const top = checkout?.path ?? site.root;
  const copy = {
    checkout: top,
    sparseCommit: null,
    ...readCopy(folderOnDisk(files, directory), directory),
  };
  if (copy.log.kind !== 'absent' || !checkout || !site.repository) return ok(copy);
  if (!files.has(join(checkout.gitFolder, 'info', 'sparse-checkout'))) return ok(copy);
  // Nothing on disk shows that this HEAD has moved.
  files.distrust(directory);
  const path = relativePath(top, directory);
  return read(headOf(site.repository, checkout), DATA_LIMIT).andThen((head) =>
    (head ? folderInCommit(read, { commit: head.id, label: 'HEAD' }, path) : okAsync(null)).map(
      (folder) => {
        const tracked = folder && readCopy(folder, directory);
        if (!head || !tracked || tracked.log.kind === 'absent') return copy;
        const place = files.isFolder(directory)
          ? { ...tracked.place, folder: copy.place.folder }
          : tracked.place;
        return { ...tracked, place, checkout: top, sparseCommit: head.id };
      },
    ),
  );
}
