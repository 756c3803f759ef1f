import { basename, dirname, join } from 'node:path';
import { okAsync, type ResultAsync } from 'neverthrow';
import type { StrayCause } from '../../home/facts.js';
import { chooseStandIn } from '../../home/stand-in.js';
import { mid8Of, withoutMid8 } from '../../mission/identity.js';
import { META_FILE, MISSIONS_FOLDER } from '../../mission/layout.js';
import type { Files } from '../files/files.js';
import type { Branches } from '../git/branches.js';
import type { Checkout } from '../git/directory.js';
import type { GitError } from '../git/run.js';
import { folderOnDisk, isMissionFolder } from '../repository/folder.js';
import { treePath, type Repository } from '../repository/repository.js';
import { readMeta } from './copy.js';

/** Where the main checkout has a mission, or the checkout that stands for it. */
interface InMain {
  readonly checkout: Checkout | null | undefined;
  readonly directory: string;
  readonly stray?: StrayCause;
}

export const metaOnDisk = (files: Files, directory: string) =>
  readMeta(folderOnDisk(files, directory), basename(directory));

/**
 * The mission's folder in one checkout. A coordination branch may keep `shed` as `shed-<mid8>`,
 * with no `meta.json`, and both are one mission.
 */
function folderIn(files: Files, missions: string, path: string): string | undefined {
  const directory = join(missions, path);
  const entries = files.list(directory);
  if (entries.isErr() || entries.value.some(({ name }) => name === META_FILE)) return directory;
  const short = join(missions, withoutMid8(path));
  const meta = short === directory ? null : metaOnDisk(files, short).unwrapOr(null);
  if (meta && path.endsWith(`-${mid8Of(meta.identity) ?? ''}`)) return short;
  return isMissionFolder(entries.value) ? directory : undefined;
}

function chooseWorktree(repository: Repository, branches: Branches, path: string) {
  const { git, files } = repository;
  const holders = branches.worktrees.flatMap((checkout) => {
    const directory = folderIn(files, join(checkout.path, treePath(repository, '')), path);
    return directory === undefined ? [] : [{ checkout, directory }];
  });
  const described = holders.filter(({ directory }) => files.has(join(directory, META_FILE)));
  const candidates = described.length > 0 ? described : holders;
  const own =
    candidates.find(({ checkout }) => checkout.path === git?.checkout.path) ?? candidates[0];
  if (!own || !git) return undefined;
  const target = metaOnDisk(files, own.directory).unwrapOr(null)?.identity.targetBranch ?? null;
  const parent = git.main ? join(git.main.path, '.worktrees') : dirname(git.path);
  const placeForTarget =
    target && branches.tipOf(target) ? join(parent, target.replace(/[^\w.-]/g, '-')) : null;
  const facts = { folder: path, targetBranch: target, mainPath: git.main?.path ?? null };
  return chooseStandIn(own, candidates, { ...git, ...facts, placeForTarget });
}

/** `path` is within `kitty-specs`. Undefined when no checkout has the mission. */
export function findInMain(
  repository: Repository,
  path: string,
): ResultAsync<InMain | undefined, GitError> {
  const { git, files, mainRoot } = repository;
  const isRecorded = !git || git.isMainRecorded;
  const directory = isRecorded ? folderIn(files, join(mainRoot, MISSIONS_FOLDER), path) : undefined;
  return directory === undefined
    ? repository.branches().map((branches) => chooseWorktree(repository, branches, path))
    : okAsync({ checkout: git?.main, directory });
}
