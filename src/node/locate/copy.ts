import { join } from 'node:path';
import { ok, okAsync, type Result, type ResultAsync } from 'neverthrow';
import type { Folder } from '../../format/folder.js';
import { DATA_LIMIT, LOG_LIMIT, type InputCode } from '../../format/limits.js';
import { hasLog, type CopyFacts } from '../../home/facts.js';
import { parseEventLog, type LogError } from '../../log/parse-log.js';
import type { EventLog } from '../../log/rows.js';
import { parseMissionMeta, type MissionMeta } from '../../mission/identity.js';
import { LOG_FILE, META_FILE } from '../../mission/layout.js';
import { inFile, type FileCode, type Problem } from '../../problem/problem.js';
import { relativePath } from '../files/paths.js';
import { headOf, type Checkout } from '../git/directory.js';
import type { GitError } from '../git/run.js';
import { folderInCommit, folderOnDisk } from '../repository/folder.js';
import type { Repository } from '../repository/repository.js';

/** A log as it is stored. Its text keeps any byte-order mark, so it encodes to the file's exact bytes. */
export interface StoredLog {
  readonly file: string;
  readonly text: string;
  readonly rows: EventLog;
}

/** A mission's folder in one checkout or commit, with its log read. */
export interface Copy extends CopyFacts {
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

export function readCopy(folder: Folder, directory: string): Copy {
  const log = folder
    .text(LOG_FILE, LOG_LIMIT)
    .andThen((text) => (text === null ? ok(null) : parseStoredLog(folder.nameOf(LOG_FILE), text)));
  return { folder, directory, log };
}

/** Reads the copy in a checkout. A log that a sparse checkout leaves out comes from its `HEAD`. */
export function readCheckedOutCopy(
  { git, files, objects }: Repository,
  checkout: Checkout | null | undefined,
  directory: string,
): ResultAsync<Copy, GitError> {
  const copy = readCopy(folderOnDisk(files, directory), directory);
  if (hasLog(copy) || !git || !checkout) return okAsync(copy);
  if (!files.has(join(checkout.gitFolder, 'info', 'sparse-checkout'))) return okAsync(copy);
  // Nothing on disk shows that this HEAD has moved.
  files.distrust(directory);
  const path = relativePath(checkout.path, directory);
  return objects(headOf(git, checkout), DATA_LIMIT).andThen((head) =>
    (head ? folderInCommit(objects, { commit: head.id, label: 'HEAD' }, path) : okAsync(null)).map(
      (committed) => {
        const tracked = committed && readCopy(committed, directory);
        if (!head || !tracked || !hasLog(tracked)) return copy;
        const { folder } = files.isFolder(directory) ? copy : tracked;
        return { ...tracked, folder, sparse: { checkout: checkout.path, commit: head.id } };
      },
    ),
  );
}
