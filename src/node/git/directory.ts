import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fromThrowable } from 'neverthrow';

// Found from git's own files rather than by running git, so that reading needs no git and a poll
// starts no process.

/** A folder that git has checked files out in. Its path is real: it holds no symbolic link. */
export interface Checkout {
  readonly path: string;
  /** Where git keeps this checkout's `HEAD` and index. */
  readonly gitFolder: string;
}

/** The git directory that all the checkouts of a repository share. */
export interface GitDirectory {
  readonly path: string;
  /** The checkout from which it was found. */
  readonly checkout: Checkout;
  /** Null in a bare repository, and where it cannot be found from a linked worktree. */
  readonly main: Checkout | null;
  /** Whether git names the main checkout, so that every worktree finds the same one. */
  readonly isMainRecorded: boolean;
  readonly isBare: boolean;
}

/** A small file of git's own. Empty when it is missing. */
export function readGitFile(...path: string[]): string {
  return fromThrowable(() => readFileSync(join(...path), 'utf8').trim())().unwrapOr('');
}

/** The checkout whose top is `path`, if it is one. */
const checkoutAt = (path: string): Checkout | null =>
  fromThrowable(() => {
    const dotGit = join(path, '.git');
    const stats = statSync(dotGit, { throwIfNoEntry: false });
    if (!stats) return null;
    const own = stats.isFile()
      ? resolve(path, readGitFile(dotGit).replace(/^gitdir:\s*/, ''))
      : dotGit;
    if (!existsSync(join(own, 'HEAD'))) return null;
    return { path: realpathSync.native(path), gitFolder: realpathSync.native(own) };
  })().unwrapOr(null);

export function checkoutAround(folder: string): Checkout | null {
  const parent = dirname(folder);
  return checkoutAt(folder) ?? (parent === folder ? null : checkoutAround(parent));
}

function coreSetting(path: string, key: string): string | undefined {
  const config = `${readGitFile(path, 'config')}\n${readGitFile(path, 'config.worktree')}`;
  const sections = config.split(/^\s*\[/m).filter((section) => /^core\s*\]/i.test(section));
  const values = [
    ...sections.join('\n').matchAll(new RegExp(`^\\s*${key}\\s*=\\s*(.*\\S)`, 'gim')),
  ];
  return values
    .at(-1)?.[1]
    ?.replace(/^"(.*)"$/, '$1')
    .replace(/\\(["\\])/g, '$1');
}

/** `folder` must be a real path. */
export function findGitDirectory(folder: string): GitDirectory | null {
  const checkout = checkoutAround(folder);
  if (!checkout) return null;
  const { gitFolder } = checkout;
  const path = resolve(gitFolder, readGitFile(gitFolder, 'commondir'));
  if (path === join(checkout.path, '.git'))
    return { path, checkout, main: checkout, isMainRecorded: true, isBare: false };
  const isBare = /^(?:true|yes|on|1)$/i.test(coreSetting(path, 'bare') ?? '');
  const asMain = (candidate: Checkout | null) =>
    !isBare && candidate?.gitFolder === path ? candidate : null;
  const recorded = asMain(checkoutAt(resolve(path, coreSetting(path, 'worktree') ?? '..')));
  // Spec Kitty puts its worktrees inside the main checkout, which shows one that git does not record.
  const main = recorded ?? asMain(checkout) ?? asMain(checkoutAround(dirname(checkout.path)));
  return { path, checkout, main, isMainRecorded: recorded !== null, isBare };
}

/** The main checkout, and the linked worktrees that still exist and still belong to this repository. */
export function checkoutsOf({ path, main }: GitDirectory): Checkout[] {
  const registry = join(path, 'worktrees');
  const names = fromThrowable(() => readdirSync(registry).sort())().unwrapOr([]);
  const linked = names.flatMap((name) => {
    const gitFolder = join(registry, name);
    const checkout = checkoutAt(dirname(resolve(gitFolder, readGitFile(gitFolder, 'gitdir'))));
    return checkout?.gitFolder === gitFolder ? [checkout] : [];
  });
  return main ? [main, ...linked] : linked;
}

/** The name by which git finds this checkout's `HEAD` from any other. */
export function headOf({ path }: GitDirectory, { gitFolder }: Checkout): string {
  return gitFolder === path ? 'main-worktree/HEAD' : `worktrees/${basename(gitFolder)}/HEAD`;
}
