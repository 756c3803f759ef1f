import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { err, ok, type Result } from 'neverthrow';
import { inFile, messageOf, type Problem } from '../../problem/problem.js';

export type FolderNotFound = Problem<'folder-not-found'>;

/** The way from a folder to a path, with `/` between steps on every system, as git spells it. */
export function relativePath(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, '/');
}

/** A path as a person typed it, where `~/` is their home. */
export function resolveTyped(base: string, path: string): string {
  return resolve(base, path.replace(/^~(?=[\\/])/, homedir));
}

export function folderNotFound(path: unknown, cause = 'no such folder'): FolderNotFound {
  const message = `Cannot open it (${cause}). Check the path.`;
  return inFile(String(path), { code: 'folder-not-found', message });
}

export function realFolder(path: string): Result<string, FolderNotFound> {
  try {
    const real = realpathSync.native(resolve(path));
    return statSync(real).isDirectory()
      ? ok(real)
      : err(folderNotFound(path, 'it is not a folder'));
  } catch (error) {
    return err(folderNotFound(path, messageOf(error)));
  }
}

/** A path without the links among its folders, so that two spellings of one file are equal. */
export function realFile(path: string): string {
  return join(realFolder(dirname(path)).unwrapOr(dirname(path)), basename(path));
}
