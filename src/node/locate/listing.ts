import { join } from 'node:path';
import { err, ok, okAsync, Result, safeTry, type ResultAsync } from 'neverthrow';
import { MISSIONS_FOLDER } from '../../mission/layout.js';
import type { FileCode, Problem } from '../../problem/problem.js';
import { pacer } from '../files/pacing.js';
import { folderNotFound, type FolderNotFound } from '../files/paths.js';
import type { GitError } from '../git/run.js';
import { readTree } from '../git/trees.js';
import { treePath, type Repository } from '../repository/repository.js';
import type { From } from '../repository/settings.js';

type Listed<T> = ResultAsync<T[], GitError | Problem<FileCode>>;

/** The project's folder in each checkout whose missions belong on the board. */
function rootsOf({ git, root, mainRoot, prefix, checkouts }: Repository, from: From): string[] {
  if (from !== 'live') return [root];
  const others = !git || git.isMainRecorded ? [] : checkouts();
  return [...new Set([mainRoot, root, ...others.map(({ path }) => join(path, prefix))])];
}

function listFolders(repository: Repository, from: From, path: string): Listed<string> {
  if (typeof from === 'object') {
    return readTree(repository.objects, from.commit, treePath(repository, path)).map((entries) =>
      (entries ?? []).flatMap(({ kind, name }) => (kind === 'folder' ? name : [])),
    );
  }
  const list = (root: string) => repository.files.list(join(root, MISSIONS_FOLDER, path));
  return Result.combine(rootsOf(repository, from).map(list)).asyncAndThen((listings) =>
    okAsync([...new Set(listings.flat().flatMap((entry) => (entry.isFile() ? [] : entry.name)))]),
  );
}

/**
 * A project's missions, each as `open` gives it from its path within `kitty-specs`. A folder that
 * gives undefined is searched one level down, for such as `archive/001-lantern`.
 */
export function walkMissions<T>(
  repository: Repository,
  from: From,
  open: (path: string) => PromiseLike<T | undefined> | T | undefined,
): Listed<T> {
  const list = (path: string) =>
    listFolders(repository, from, path).map((all) => all.filter((name) => !name.startsWith('.')));
  const pause = pacer();
  const found: T[] = [];
  const visit = async (path: string) => {
    await pause();
    const item = await open(path);
    if (item !== undefined) found.push(item);
    return item !== undefined;
  };
  return safeTry(async function* () {
    for (const name of yield* list('')) {
      if (await visit(name)) continue;
      for (const inner of await list(name).unwrapOr([])) await visit(`${name}/${inner}`);
    }
    return ok(found);
  });
}

/** A folder with no missions may be a new project, or a wrong path. */
export function checkIsProject(repository: Repository, from: From): Result<void, FolderNotFound> {
  const isProject = rootsOf(repository, from).some((root) =>
    [MISSIONS_FOLDER, '.kittify'].some((name) => repository.files.isFolder(join(root, name))),
  );
  return isProject ? ok() : err(folderNotFound(join(repository.root, MISSIONS_FOLDER)));
}
