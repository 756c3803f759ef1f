import { realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { err, fromThrowable, ok, type Result } from 'neverthrow';
import { inFile, messageOf, type Problem } from '../../problem/problem.js';
import { once } from '../../schema/once.js';
import { Boundary } from '../files/boundary.js';
import { Files } from '../files/files.js';
import { relativePath } from '../files/relative-path.js';
import { checkoutsOf, findRepository, type Checkout, type Repository } from '../git/repository.js';

/** A project's folder, and the repository around it if there is one. */
export interface Site {
  readonly root: string;
  /** The same folder in the main checkout. It differs from `root` in a linked worktree. */
  readonly mainRoot: string;
  readonly repository: Repository | null;
  readonly checkouts: () => readonly Checkout[];
  /** The project's folder from the top of a checkout, with `/` between steps. Usually empty. */
  readonly prefix: string;
  /** A reader that has seen nothing yet, and cannot leave the repository. */
  readonly newFiles: () => Files;
}

export function folderNotFound(
  path: unknown,
  cause = 'no such folder',
): Problem<'folder-not-found'> {
  return inFile(String(path), {
    code: 'folder-not-found',
    message: `Cannot open it (${cause}). Check the path.`,
  });
}

export function realFolder(path: string): Result<string, Problem<'folder-not-found'>> {
  const find = () => {
    const real = realpathSync.native(resolve(path));
    return statSync(real).isDirectory()
      ? ok(real)
      : err(folderNotFound(path, 'it is not a folder'));
  };
  return fromThrowable(find, (error) => folderNotFound(path, messageOf(error)))().andThen(
    (found) => found,
  );
}

export function openSite(path: string): Result<Site, Problem<'folder-not-found'>> {
  return realFolder(path).map((root) => {
    const repository = findRepository(root);
    const checkouts = once(() => (repository ? checkoutsOf(repository) : []));
    const top = repository?.checkout.path ?? root;
    const mainTop = repository?.main?.path ?? top;
    const newBoundary = () =>
      new Boundary([top, mainTop, repository?.gitDirectory ?? top], () =>
        checkouts().map((checkout) => checkout.path),
      );
    const prefix = relativePath(top, root);
    const mainRoot = join(mainTop, prefix);
    return {
      root,
      mainRoot,
      prefix,
      repository,
      checkouts,
      newFiles: () => new Files(newBoundary()),
    };
  });
}

export function repositoryOf({
  repository,
  root,
}: Site): Result<Repository, Problem<'not-a-git-repository'>> {
  return repository
    ? ok(repository)
    : err(
        inFile(root, {
          code: 'not-a-git-repository',
          message: 'This is not in a git repository. Run "git init", or check the path.',
        }),
      );
}
