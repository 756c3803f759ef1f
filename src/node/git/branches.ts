import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fromThrowable, okAsync, type Result, type ResultAsync } from 'neverthrow';
import { readGitFile, type Checkout, type GitDirectory } from './directory.js';
import { linesOf, query, type GitError } from './run.js';

/** A checkout, with the branch that it holds. A rebase holds the branch that it will return to. */
export interface Worktree extends Checkout {
  readonly branch: string | null;
}

/** The commit that a branch is at, and the local or remote-tracking ref that says so. */
export interface Tip {
  readonly ref: string;
  readonly commit: string;
}

/** A repository's branches and worktrees at one moment. */
export interface Branches {
  readonly worktrees: readonly Worktree[];
  /** Every branch that is local or remote-tracking, by its own name. */
  readonly names: readonly string[];
  /** The local branch, else its remote-tracking copy. */
  readonly tipOf: (name: string) => Tip | undefined;
  /** The default branch of each remote. */
  readonly remoteDefaults: () => string[];
}

export const NO_BRANCHES: Branches = {
  worktrees: [],
  names: [],
  tipOf: () => undefined,
  remoteDefaults: () => [],
};

const BRANCH_REF = /^refs\/(?:heads|remotes\/[^/]+)\/(.+)$/;

const localName = (ref: string) => /^(?:ref: )?refs\/heads\/(.+)/.exec(ref)?.[1] ?? null;

/** `commitOf` gives `ref: <target>` for a symbolic ref, as its file does. */
function branchesFrom(
  refs: readonly string[],
  commitOf: (ref: string) => string,
  checkouts: readonly Checkout[],
  headOf: (checkout: Checkout) => string,
): Branches {
  const rank = (ref: string) =>
    ['refs/remotes/origin/', 'refs/heads/'].findIndex((start) => ref.startsWith(start));
  const byName = new Map<string, string>();
  for (const ref of refs.toSorted((a, b) => rank(a) - rank(b))) {
    const name = BRANCH_REF.exec(ref)?.[1];
    if (name !== undefined) byName.set(name, ref);
  }
  const rebased = ({ gitFolder }: Checkout) =>
    readGitFile(gitFolder, 'rebase-merge', 'head-name') ||
    readGitFile(gitFolder, 'rebase-apply', 'head-name');
  return {
    worktrees: checkouts.map((checkout) => ({
      ...checkout,
      branch: localName(headOf(checkout)) ?? localName(rebased(checkout)),
    })),
    names: [...byName.keys()],
    remoteDefaults: () =>
      refs
        .filter((ref) => ref.endsWith('/HEAD'))
        .flatMap((ref) => BRANCH_REF.exec(commitOf(ref).replace('ref: ', ''))?.[1] ?? []),
    tipOf: (name) => {
      const ref = byName.get(name);
      return ref === undefined ? undefined : { ref, commit: commitOf(ref) };
    },
  };
}

function readFromFiles(gitDirectory: string, checkouts: readonly Checkout[]): Branches {
  const list = fromThrowable((folder: string): string[] =>
    readdirSync(join(gitDirectory, folder), { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory()
        ? list(`${folder}/${entry.name}`).unwrapOr([])
        : `${folder}/${entry.name}`,
    ),
  ) as (folder: string) => Result<string[], unknown>;
  // Loose refs come first: packing writes the pack before it deletes them, so none slips between.
  const loose = ['refs/heads', 'refs/remotes'].flatMap((folder) => list(folder).unwrapOr([]));
  const readPack = () =>
    new Map(
      Array.from(
        readGitFile(gitDirectory, 'packed-refs').matchAll(
          /^(\w+) (refs\/(?:heads|remotes)\/.+)$/gm,
        ),
        ([, commit = '', ref = '']) => [ref, commit],
      ),
    );
  const packed = readPack();
  const unpacked = new Set(loose.filter((ref) => !ref.endsWith('.lock')));
  return branchesFrom(
    [...packed.keys(), ...unpacked],
    (ref) =>
      (unpacked.has(ref)
        ? readGitFile(gitDirectory, ref) || readPack().get(ref)
        : packed.get(ref)) ?? '',
    checkouts,
    ({ gitFolder }) => readGitFile(gitFolder, 'HEAD'),
  );
}

/** A reftable is binary, and the `HEAD` files beside it are stubs. */
function readFromGit(
  { checkout, path: gitDirectory }: GitDirectory,
  checkouts: readonly Checkout[],
) {
  const format =
    '--format=%(refname)%00%(if)%(symref)%(then)ref: %(symref)%(else)%(objectname)%(end)%00%(worktreepath)';
  return query(checkout.path, ['for-each-ref', format, 'refs/heads', 'refs/remotes']).map(
    (output) => {
      const rows = linesOf(output).map((line) => line.split('\0'));
      const commits = new Map(rows.map(([ref = '', commit = '']) => [ref, commit]));
      const heads = new Map(rows.map(([ref = '', , path = '']) => [path && resolve(path), ref]));
      // Git names a main checkout by its git directory when that is not inside it.
      const headOf = ({ path, gitFolder }: Checkout) =>
        heads.get(path) ?? (gitFolder === gitDirectory ? heads.get(gitDirectory) : undefined) ?? '';
      return branchesFrom([...commits.keys()], (ref) => commits.get(ref) ?? '', checkouts, headOf);
    },
  );
}

/** Runs git only in a reftable repository. */
export function readBranches(
  git: GitDirectory,
  checkouts: readonly Checkout[],
): ResultAsync<Branches, GitError> {
  return existsSync(join(git.path, 'reftable'))
    ? readFromGit(git, checkouts)
    : okAsync(readFromFiles(git.path, checkouts));
}
