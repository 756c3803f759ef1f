import { existsSync, lstatSync, mkdirSync, statSync } from 'node:fs';
import { chmod, chown, copyFile, link, mkdir, rename } from 'node:fs/promises';
import { readFile, rm, rmdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { err, fromThrowable, ok, ResultAsync, type Result } from 'neverthrow';
import { inFile, messageOf, type FileCode, type Problem } from '../../problem/problem.js';
import type { Files } from '../files/files.js';
import type { Undo } from './undo.js';

/** A file could not be written. Everything that the operation had changed was put back. */
export type FileWriteError = Problem<'write-failed' | FileCode>;

/** A file's new content. */
export interface FileChange {
  readonly path: string;
  readonly text: string;
  /** A new file never replaces one that has appeared meanwhile. */
  readonly isNew: boolean;
}

const SHARING_WAIT_MS = 5000;

function writeFailed(path: string, cause: unknown): Problem<'write-failed'> {
  const message = `Cannot be written: ${messageOf(cause)}. Nothing was changed.`;
  return inFile(path, { code: 'write-failed', message });
}

/** The real path to write to. It is inside the boundary, and is not itself a symbolic link. */
export function writablePath(files: Files, path: string): Result<string, FileWriteError> {
  const isLink = fromThrowable(() => lstatSync(path).isSymbolicLink())().unwrapOr(false);
  const cause = 'it is a symbolic link; replace it with the file itself';
  return files
    .locate(path)
    .andThen((real) => (isLink ? err(writeFailed(path, cause)) : ok(real.path)));
}

export function makeFolder(path: string): Result<unknown, FileWriteError> {
  const make = () => mkdirSync(path, { recursive: true });
  return fromThrowable(make, (error) => writeFailed(path, error))();
}

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code ?? '';

/** Windows refuses to replace or reopen a file while another process is reading it. */
export const isBusyOnWindows = (error: unknown) =>
  process.platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(codeOf(error));

async function moveOver(source: string, path: string, waitedMs = 0): Promise<void> {
  try {
    await rename(source, path);
  } catch (error) {
    if (!isBusyOnWindows(error) || waitedMs > SHARING_WAIT_MS) throw error;
    await sleep(10);
    await moveOver(source, path, waitedMs + 10);
  }
}

/** Goes through a draft and a backup in `scratch`. Their names are fixed, so the next write clears what a crash leaves. */
async function replaceVia(scratch: string, { path, text, isNew }: FileChange, undo: Undo) {
  const draft = join(scratch, `.${basename(path)}.worklanes`);
  const backup = `${draft}-old`;
  const clear = () => Promise.all([draft, backup].map((file) => rm(file, { force: true })));
  await clear();
  undo.atEnd(clear);
  const content = Buffer.from(text);
  await writeFile(draft, content, { flag: 'wx', flush: true });
  if (!content.equals(await readFile(draft)))
    throw new Error('it does not read back as it was written');
  if (!isNew) {
    const { mode, uid, gid } = statSync(path);
    if (process.getuid?.() === 0) await chown(draft, uid, gid);
    await chmod(draft, mode);
    // Some disks have no links, and Windows cannot remove one to a file that another process has open.
    if (process.platform === 'win32') await copyFile(path, backup);
    else await link(path, backup).catch(() => copyFile(path, backup));
  } else if (existsSync(path)) throw new Error('another program has just created it');
  await moveOver(draft, path);
  undo.onFailure(() => (isNew ? rm(path, { force: true }) : moveOver(backup, path)));
}

async function makeParents(folder: string, undo: Undo): Promise<void> {
  if (existsSync(folder)) return;
  await makeParents(dirname(folder), undo);
  await mkdir(folder);
  // It stays if it has a file by then.
  undo.atEnd(() => rmdir(folder));
}

/**
 * A reader sees the old content or the new, never a part, and undoing needs no free space. Drafts are
 * kept in `scratch`, out of the sight of git and its hooks, or beside the file if that is on another disk.
 */
export function replaceFile(
  change: FileChange,
  undo: Undo,
  scratch?: string,
): ResultAsync<void, FileWriteError> {
  const beside = dirname(change.path);
  const replace = async () => {
    await makeParents(beside, undo);
    await replaceVia(scratch ?? beside, change, undo).catch((error: unknown) => {
      if (codeOf(error) !== 'EXDEV') throw error;
      return replaceVia(beside, change, undo);
    });
  };
  return ResultAsync.fromPromise(replace(), (error) => writeFailed(change.path, error));
}
