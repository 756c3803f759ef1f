import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fromThrowable } from 'neverthrow';
import { foldersAround } from '../files/fingerprint.js';
import type { Cache, Cached } from '../read/cache.js';
import type { Repository } from '../repository/repository.js';

function foldersUnder(folder: string): string[] {
  const entries = fromThrowable(() => readdirSync(folder, { withFileTypes: true }))().unwrapOr([]);
  const inner = entries.filter((entry) => entry.isDirectory());
  return [folder, ...inner.flatMap(({ name }) => foldersUnder(join(folder, name)))];
}

/** Where git keeps branches, and each worktree's `HEAD`. */
function gitFolders({ git, checkouts }: Repository): string[] {
  if (!git) return [];
  const stores = [git.path, ...checkouts().map(({ gitFolder }) => gitFolder)];
  return [
    ...stores.flatMap((folder) => [folder, join(folder, 'reftable')]),
    join(git.path, 'worktrees'),
    ...foldersUnder(join(git.path, 'refs')),
  ];
}

/** The project's folder in each checkout, and the git directory. Everything that a read looks at is in one. */
export function treesOf({ root, git, prefix, checkouts }: Repository): string[] {
  return [root, ...checkouts().map(({ path }) => join(path, prefix)), ...(git ? [git.path] : [])];
}

/** Knows the folders in which an event could change what was read. */
export function coverage() {
  const known = new WeakMap<object, readonly string[]>();
  const foldersOf = (read: Pick<Cached<unknown>, 'fingerprint'>) => {
    const folders = known.get(read) ?? foldersAround(read.fingerprint);
    known.set(read, folders);
    return folders;
  };
  return {
    all: (repository: Repository, cache: Cache<unknown>) =>
      new Set([
        ...[cache, ...cache.entries.values()].flatMap(foldersOf),
        ...gitFolders(repository),
      ]),
    isUntouched: (entry: Cached<unknown>, touched: ReadonlySet<string>) =>
      !foldersOf(entry).some((folder) => touched.has(folder)),
  };
}
