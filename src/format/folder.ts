import type { Result } from 'neverthrow';
import type { FileCode, Problem } from '../problem/problem.js';
import type { Limit } from './limits.js';

export type FileResult<T> = Result<T, Problem<FileCode>>;

/** A name in a folder. Anything but a plain file may turn out to be a folder. */
export interface Entry {
  readonly name: string;
  isFile(): boolean;
  isSymbolicLink(): boolean;
}

/**
 * Files that are read on demand, for the rules that choose the next file by the last. Paths are
 * within the folder, with `/` between steps.
 */
export interface Folder {
  /** What to call a file in a message: its absolute path, or `<revision>:<path>`. */
  nameOf(path: string): string;
  isFolder(path: string): boolean;
  /** Empty when there is no such folder. */
  list(path: string): FileResult<readonly Entry[]>;
  /** The files at any depth. */
  walk(path: string): FileResult<string[]>;
  /** Null when the file is missing. */
  text(path: string, limit: Limit): FileResult<string | null>;
  /** A Markdown file, at least to the end of its frontmatter. */
  head(path: string): FileResult<string | null>;
}
