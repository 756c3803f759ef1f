import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fromThrowable } from 'neverthrow';

// Found from git's own files rather than by running git, so that reading needs no git and a poll
// starts no process.

/** The git repository around a folder. Every path is real: it holds no symbolic link. */
export interface Repository {
  /** The git directory that all its worktrees share. */
  readonly gitDirectory: string;
  /** The top of the worktree that holds the folder. */
  readonly checkout: string;
  readonly mainCheckout: string;
}

/** A worktree, and the branch that it has checked out. */
export interface Worktree {
  readonly path: string;
  readonly branch: string | undefined;
}

const readLine = (file: string) => readFileSync(file, 'utf8').trim();

const openCheckout = fromThrowable((checkout: string): Repository | null => {
  const dotGit = join(checkout, '.git');
  const stats = statSync(dotGit, { throwIfNoEntry: false });
  if (!stats) return null;
  const own = stats.isFile()
    ? resolve(checkout, readLine(dotGit).replace(/^gitdir:\s*/, ''))
    : dotGit;
  if (!existsSync(join(own, 'HEAD'))) return null;
  const isLinked = existsSync(join(own, 'commondir'));
  const gitDirectory = realpathSync.native(
    isLinked ? resolve(own, readLine(join(own, 'commondir'))) : own,
  );
  const hasMain = isLinked && basename(gitDirectory) === '.git';
  return { gitDirectory, checkout, mainCheckout: hasMain ? dirname(gitDirectory) : checkout };
});

/** `folder` must be a real path. */
export function findRepository(folder: string): Repository | null {
  const parent = dirname(folder);
  return openCheckout(folder).unwrapOr(null) ?? (parent === folder ? null : findRepository(parent));
}

const branchIn = (gitFolder: string) =>
  /^ref: refs\/heads\/(.+)/.exec(readLine(join(gitFolder, 'HEAD')))?.[1];

/** The main checkout, and the linked worktrees whose folder still exists. */
export function worktreesOf({ gitDirectory }: Repository): Worktree[] {
  const registry = join(gitDirectory, 'worktrees');
  const linked = fromThrowable(() => readdirSync(registry))()
    .unwrapOr([])
    .map((name) => join(registry, name));
  const open = fromThrowable((gitFolder: string): Worktree => {
    const dotGit =
      gitFolder === gitDirectory
        ? gitDirectory
        : resolve(gitFolder, readLine(join(gitFolder, 'gitdir')));
    return { path: realpathSync.native(dirname(dotGit)), branch: branchIn(gitFolder) };
  });
  const main = basename(gitDirectory) === '.git' ? [gitDirectory] : [];
  return [...main, ...linked].flatMap((gitFolder) => open(gitFolder).unwrapOr(null) ?? []);
}
