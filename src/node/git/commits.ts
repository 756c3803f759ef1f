import { okAsync, ResultAsync } from 'neverthrow';
import { LOG_LIMIT } from '../../format/limits.js';
import { readTree, type ReadObject } from './objects.js';
import type { GitError } from './run.js';

/** What a write needs to know of a commit. */
export interface CommitInfo {
  readonly id: string;
  readonly parents: readonly string[];
}

/** Null when the name is no commit's, as `HEAD` is before the first. */
export function readCommit(
  read: ReadObject,
  name: string,
): ResultAsync<CommitInfo | null, GitError> {
  return read(name, LOG_LIMIT).map((object) => {
    if (object?.type !== 'commit') return null;
    const header = object.content?.toString('latin1').split('\n\n', 1)[0] ?? '';
    return {
      id: object.id,
      parents: Array.from(header.matchAll(/^parent (\w+)$/gm), ([, id = '']) => id),
    };
  });
}

/** A file's text in a commit. Null when it has none there. */
export function textInCommit(
  read: ReadObject,
  commit: string | undefined,
  path: string,
): ResultAsync<string | null, GitError> {
  if (commit === undefined) return okAsync(null);
  return read(`${commit}:${path}`, LOG_LIMIT).map((object) =>
    object?.type === 'blob' ? (object.content?.toString() ?? null) : null,
  );
}

/** The paths of the files that differ between two trees. */
export function changedPaths(
  read: ReadObject,
  trees: readonly [before: string | undefined, after: string | undefined],
  folder = '',
): ResultAsync<string[], GitError> {
  const list = (tree: string | undefined) =>
    (tree === undefined ? okAsync(null) : readTree(read, tree)).map(
      (entries) => new Map(entries?.map((entry) => [entry.name, entry])),
    );
  return ResultAsync.combine([list(trees[0]), list(trees[1])]).andThen(([before, after]) => {
    const names = [...new Set([...before.keys(), ...after.keys()])].filter(
      (name) => before.get(name)?.id !== after.get(name)?.id,
    );
    const within = names.map((name) => {
      const sides = [before.get(name), after.get(name)];
      const [old, now] = sides.map((entry) => (entry?.kind === 'folder' ? entry.id : undefined));
      const own = sides.some((entry) => entry && entry.kind !== 'folder') ? [folder + name] : [];
      return changedPaths(read, [old, now], `${folder}${name}/`).map((paths) => [...own, ...paths]);
    });
    return ResultAsync.combine(within).map((lists) => lists.flat());
  });
}
