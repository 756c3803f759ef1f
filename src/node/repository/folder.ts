import { posix, sep } from 'node:path';
import { err, ok, okAsync, ResultAsync } from 'neverthrow';
import type { Entry, FileResult, Folder } from '../../format/folder.js';
import { LOG_LIMIT, MARKDOWN_LIMIT, tooLarge, type Limit } from '../../format/limits.js';
import { MISSION_ENTRIES, TASKS_FOLDER } from '../../mission/layout.js';
import { inFile } from '../../problem/problem.js';
import { compareText } from '../../text/text.js';
import { decode, unreadable } from '../files/content.js';
import type { Files } from '../files/files.js';
import type { GitObject, ReadObject } from '../git/objects.js';
import type { GitError } from '../git/run.js';
import { readTree, type TreeEntry } from '../git/trees.js';
import type { Revision } from './settings.js';

export function folderOnDisk(files: Files, directory: string): Folder {
  const nameOf = (path: string) =>
    path === '' ? directory : directory + sep + path.replaceAll('/', sep);
  return {
    nameOf,
    isFolder: (path) => files.isFolder(nameOf(path)),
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

const asEntry = ({ name, kind }: TreeEntry): Entry => ({
  name,
  isFile: () => kind !== 'folder',
  isSymbolicLink: () => kind === 'link',
});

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
  const loadTree = (path: string, id?: string): ResultAsync<unknown, GitError> =>
    readTree(read, commit, path === '' ? top : within(top, path), id).andThen((entries) => {
      if (!entries) return okAsync();
      entries.sort((a, b) => compareText(a.name, b.name));
      trees.set(path, entries);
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
    if (blob === null)
      return err(unreadable(nameOf(path), 'git has not fetched it, or it is no regular file'));
    return blob.content && blob.content.length <= limit.bytes
      ? decode(nameOf(path), blob.content)
      : err(inFile(nameOf(path), tooLarge(limit)));
  };
  const folder: Folder = {
    nameOf,
    isFolder: (path) => trees.has(path),
    list: (path) => ok((trees.get(path) ?? []).map(asEntry)),
    walk: (path) => ok(walk(path)),
    text,
    head: (path) => text(path, MARKDOWN_LIMIT),
  };
  return loadTree('').map(() => (trees.has('') ? folder : null));
}
