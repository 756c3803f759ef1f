import { join, posix } from 'node:path';
import { err, ok, okAsync, type Result, type ResultAsync } from 'neverthrow';
import { MISSIONS_FOLDER } from '../../mission/layout.js';
import { inFile, type Problem } from '../../problem/problem.js';
import { once } from '../../schema/once.js';
import type { ProjectFacts } from '../../view/project.js';
import { Boundary } from '../files/boundary.js';
import { Files } from '../files/files.js';
import { realFolder, relativePath, type FolderNotFound } from '../files/paths.js';
import { NO_BRANCHES, readBranches, type Branches } from '../git/branches.js';
import { checkoutsOf, findGitDirectory, type Checkout } from '../git/directory.js';
import type { GitDirectory } from '../git/directory.js';
import { withObjects, type ReadObject } from '../git/objects.js';
import type { GitError } from '../git/run.js';
import { readProjectFacts, type From } from './settings.js';

/** A project, with its checkouts and branches. Each part is gathered once, and only if it is needed. */
export interface Repository {
  /** The project's folder, as a real path. */
  readonly root: string;
  /** The same folder in the main checkout. It differs from `root` in a linked worktree. */
  readonly mainRoot: string;
  /** The project's folder from the top of a checkout, with `/` between steps. Usually empty. */
  readonly prefix: string;
  /** Null for a project that git does not track. */
  readonly git: GitDirectory | null;
  readonly objects: ReadObject;
  /** Reads inside the checkouts and the git directory, and nowhere else. */
  readonly files: Files;
  readonly checkouts: () => readonly Checkout[];
  readonly branches: () => ResultAsync<Branches, GitError>;
  readonly facts: (from: From) => Promise<ProjectFacts>;
}

/** The same repository with nothing gathered yet, for a writer that has waited for its turn. */
export function afresh(
  known: Omit<Repository, 'files' | 'checkouts' | 'branches' | 'facts'>,
): Repository {
  const { root, git } = known;
  const checkouts = once(() => (git ? checkoutsOf(git) : []));
  const roots = git ? [git.checkout.path, (git.main ?? git.checkout).path, git.path] : [root];
  const files = new Files(new Boundary(roots, () => checkouts().map(({ path }) => path)));
  const facts = new Map<From, Promise<ProjectFacts>>();
  return {
    ...known,
    checkouts,
    files,
    facts(from) {
      const read = facts.get(from) ?? readProjectFacts({ ...known, files }, from);
      facts.set(from, read);
      return read;
    },
    branches: once(() => (git ? readBranches(git, checkouts()) : okAsync(NO_BRANCHES))),
  };
}

/** Opens the project at a path for as long as `work` runs. Every public function calls this once. */
export function withRepository<T, E>(
  path: string,
  work: (repository: Repository) => Result<T, E> | PromiseLike<Result<T, E>>,
): ResultAsync<T, E | FolderNotFound> {
  return realFolder(path).asyncAndThen((root) => {
    const git = findGitDirectory(root);
    const prefix = git ? relativePath(git.checkout.path, root) : '';
    const mainRoot = git?.main ? join(git.main.path, prefix) : root;
    return withObjects(root, async (objects) =>
      work(afresh({ root, mainRoot, prefix, git, objects })),
    );
  });
}

export function gitOf({
  git,
  root,
}: Repository): Result<GitDirectory, Problem<'not-a-git-repository'>> {
  const message = 'This is not in a git repository. Run "git init", or check the path.';
  return git ? ok(git) : err(inFile(root, { code: 'not-a-git-repository', message }));
}

/** A mission's folder from the top of a checkout or commit. `path` is within `kitty-specs`. */
export function treePath({ prefix }: Repository, path: string): string {
  return posix.join(prefix, MISSIONS_FOLDER, path);
}
