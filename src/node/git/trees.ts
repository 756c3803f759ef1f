import { posix } from 'node:path';
import { err, errAsync, ok, okAsync, type ResultAsync } from 'neverthrow';
import { LOG_LIMIT } from '../../format/limits.js';
import { quote } from '../../problem/problem.js';
import type { GitObject, ReadObject } from './objects.js';
import type { GitError } from './run.js';

/** An entry of a tree. A submodule counts as a link. */
export interface TreeEntry {
  readonly name: string;
  readonly kind: 'file' | 'folder' | 'link';
  readonly id: string;
}

type Found<T> = ResultAsync<T | null, GitError>;

function notFetched(commit: string, path: string): GitError {
  const message = `Git has not fetched ${quote(path || '.')} of commit ${commit}. Use a clone made without --filter.`;
  return { code: 'git-failed', message };
}

function entriesOf(tree: GitObject | null): TreeEntry[] | null {
  if (tree?.type !== 'tree' || !tree.content) return null;
  const { content } = tree;
  const entries: TreeEntry[] = [];
  for (let start = 0; start < content.length;) {
    const nameStart = content.indexOf(' ', start) + 1;
    const idStart = content.indexOf(0, nameStart) + 1;
    const mode = content.toString('latin1', start, nameStart - 1);
    start = idStart + tree.id.length / 2;
    entries.push({
      name: content.toString('utf8', nameStart, idStart - 1),
      kind: mode.startsWith('100') ? 'file' : mode === '40000' ? 'folder' : 'link',
      id: content.toString('hex', idStart, start),
    });
  }
  return entries;
}

/**
 * Null when the commit has nothing at the path. Git gives one answer for that and for what a partial
 * clone has not fetched, so the folder above tells them apart. `id` saves git the search.
 */
function readAt(read: ReadObject, commit: string, path: string, id?: string): Found<GitObject> {
  return read(id ?? `${commit}:${path}`, LOG_LIMIT).andThen((object) => {
    if (object) return okAsync(object);
    if (path === '') return errAsync(notFetched(commit, path));
    const { dir, base } = posix.parse(path);
    return readTree(read, commit, dir).andThen((siblings) =>
      siblings?.some(({ name, kind }) => name === base && kind !== 'link')
        ? err(notFetched(commit, path))
        : ok(null),
    );
  });
}

/** The entries of a commit's folder. Null when it has no folder there. */
export function readTree(
  read: ReadObject,
  commit: string,
  path: string,
  id?: string,
): Found<TreeEntry[]> {
  return readAt(read, commit, path, id).map(entriesOf);
}

/** The text of a commit's file. Null when it has no file there. */
export function readText(read: ReadObject, commit: string, path: string): Found<string> {
  return readAt(read, commit, path).map((object) =>
    object?.type === 'blob' ? (object.content?.toString() ?? null) : null,
  );
}
