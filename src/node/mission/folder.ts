import { posix, sep } from 'node:path';
import { err, ok, okAsync, ResultAsync } from 'neverthrow';
import { LOG_LIMIT, MARKDOWN_LIMIT, tooLarge, type Limit } from '../../format/limits.js';
import { MISSION_ENTRIES, TASKS_FOLDER } from '../../mission/layout.js';
import { inFile } from '../../problem/problem.js';
import { compareText } from '../../text/text.js';
import { decode, unreadable, type FileResult } from '../files/content.js';
import type { Files } from '../files/files.js';
import { readTree, type GitObject, type ReadObject, type TreeEntry } from '../git/objects.js';
import type { GitError } from '../git/run.js';

/** A name in a folder. Anything but a plain file may turn out to be a folder. */
export interface Entry {
  readonly name: string;
  isFile(): boolean;
}

/** One copy of a mission's folder, on disk or in a commit. Paths are within it, with `/` between steps. */
export interface Folder {
  /** What to call a file in a message: its absolute path, or `<revision>:<path>`. */
  nameOf(path: string): string;
  /** Empty when there is no such folder. */
  list(path: string): FileResult<readonly Entry[]>;
  /** The files at any depth. */
  walk(path: string): FileResult<string[]>;
  /** Null when the file is missing. */
  text(path: string, limit: Limit): FileResult<string | null>;
  /** A Markdown file, at least to the end of its frontmatter. */
  head(path: string): FileResult<string | null>;
}

export function folderOnDisk(files: Files, directory: string): Folder {
  const nameOf = (path: string) =>
    path === '' ? directory : directory + sep + path.replaceAll('/', sep);
  return {
    nameOf,
    list: (path) => files.list(nameOf(path)),
    walk: (path) => files.walk(nameOf(path)),
    text: (path, limit) => files.text(nameOf(path), limit),
    head: (path) => files.head(nameOf(path)),
  };
}

export function isMissionFolder(entries: readonly Pick<Entry, 'name'>[]): boolean {
  return entries.some(({ name }) => MISSION_ENTRIES.includes(name));
}

/** The files of a commit that a reader may go on to ask for. Of the others, only names are loaded. */
const READ_FILES =
  /^(?:meta\.json|lanes\.json|status\.json|status\.events\.jsonl|tasks\.md|retrospective\.yaml|tasks\/.*\.md)$/i;

/** A commit, and what to call it in a message. */
export interface Revision {
  readonly commit: string;
  readonly label: string;
}

/** Loads a folder of a commit. Null when the commit has none there. */
export function folderInCommit(
  read: ReadObject,
  { commit, label }: Revision,
  top: string,
): ResultAsync<Folder | null, GitError> {
  const trees = new Map<string, readonly TreeEntry[]>();
  const blobs = new Map<string, GitObject | null>();
  const within = (folder: string, name: string) => (folder === '' ? name : `${folder}/${name}`);
  const loadEntry = (path: string, { kind, id }: TreeEntry): ResultAsync<unknown, GitError> => {
    if (kind === 'folder' && path.split('/')[0] === TASKS_FOLDER) return loadTree(path, id);
    if (!READ_FILES.test(path)) return okAsync();
    return (kind === 'file' ? read(id, LOG_LIMIT) : okAsync(null)).map((blob) =>
      blobs.set(path, blob),
    );
  };
  const loadTree = (path: string, name: string): ResultAsync<unknown, GitError> =>
    readTree(read, name).andThen((entries) => {
      if (!entries) return okAsync();
      trees.set(
        path,
        entries.sort((a, b) => compareText(a.name, b.name)),
      );
      return ResultAsync.combine(
        entries.map((entry) => loadEntry(within(path, entry.name), entry)),
      );
    });

  const nameOf = (path: string) => `${label}:${posix.join(top, path)}`;
  const walk = (path: string): string[] =>
    (trees.get(path) ?? []).flatMap(({ name, kind }) =>
      kind === 'folder' ? walk(within(path, name)).map((file) => `${name}/${file}`) : name,
    );
  const text = (path: string, limit: Limit): FileResult<string | null> => {
    const blob = blobs.get(path);
    if (blob === undefined) return ok(null);
    if (blob === null) return err(unreadable(nameOf(path), 'git has no regular file for it'));
    return blob.content && blob.content.length <= limit.bytes
      ? decode(nameOf(path), blob.content)
      : err(inFile(nameOf(path), tooLarge(limit)));
  };
  const folder: Folder = {
    nameOf,
    list: (path) =>
      ok(
        (trees.get(path) ?? []).map(({ name, kind }) => ({
          name,
          isFile: () => kind !== 'folder',
        })),
      ),
    walk: (path) => ok(walk(path)),
    text,
    head: (path) => text(path, MARKDOWN_LIMIT),
  };
  return loadTree('', `${commit}:${top}`).map(() => (trees.has('') ? folder : null));
}
