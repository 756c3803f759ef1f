import { basename, dirname, join } from 'node:path';
import { ok, type Result } from 'neverthrow';
import type { StrayCause } from '../../home/facts.js';
import { mid8Of, withoutMid8 } from '../../mission/identity.js';
import { META_FILE, MISSIONS_FOLDER } from '../../mission/layout.js';
import type { Files } from '../files/files.js';
import type { Branches } from '../git/branches.js';
import type { Checkout } from '../git/repository.js';
import type { GitError } from '../git/run.js';
import { readMeta } from './copy.js';
import { folderOnDisk, isMissionFolder } from './folder.js';
import { isLaneWorktree, treePath, type Survey } from './survey.js';

/** The folder on disk to start from, and the checkout that it is in. */
export interface Anchor {
  readonly checkout: Checkout | null;
  readonly directory: string;
  /** Null when it is the main checkout's folder, or stands for it. */
  readonly stray: StrayCause | null;
}

/**
 * The mission's folder in one checkout. A coordination branch may keep `shed` as `shed-<mid8>`,
 * with no `meta.json`, and both are one mission.
 */
function folderIn(files: Files, missions: string, path: string): string | undefined {
  const directory = join(missions, path);
  const entries = files.list(directory);
  if (entries.isErr() || entries.value.some(({ name }) => name === META_FILE)) return directory;
  const short = join(missions, withoutMid8(path));
  const meta =
    short === directory
      ? null
      : readMeta(folderOnDisk(files, short), basename(short)).unwrapOr(null);
  if (meta && path.endsWith(`-${mid8Of(meta.identity) ?? ''}`)) return short;
  return isMissionFolder(entries.value) ? directory : undefined;
}

function strayCause({ site }: Survey, { tipOf }: Branches, target: string | null): StrayCause {
  const { main, isBare, gitDirectory } = site.repository ?? {};
  if (!main && !isBare) return { kind: 'main-unrecorded' };
  if (target === null || !tipOf(target)) return { kind: 'no-target' };
  const name = target.replace(/[^\w.-]/g, '-');
  const worktree = join(
    main ? join(main.path, '.worktrees') : dirname(gitDirectory ?? site.root),
    name,
  );
  return { kind: 'target-not-checked-out', branch: target, worktree };
}

/** Chooses among the worktrees that have a mission, by rules that give every caller the same one. */
function chooseAnchor(survey: Survey, branches: Branches, path: string): Anchor | undefined {
  const { site, files } = survey;
  const holders = branches.worktrees.flatMap((checkout) => {
    const directory = folderIn(files, join(checkout.path, treePath(site, '')), path);
    return directory === undefined ? [] : [{ checkout, directory, stray: null }];
  });
  const described = holders.filter(({ directory }) => files.has(join(directory, META_FILE)));
  const candidates = described.length > 0 ? described : holders;
  const own =
    candidates.find(({ checkout }) => checkout.path === site.repository?.checkout.path) ??
    candidates[0];
  if (!own) return undefined;
  const meta = readMeta(folderOnDisk(files, own.directory), basename(own.directory));
  const target = meta.unwrapOr(null)?.identity.targetBranch ?? null;
  const isSole =
    site.repository?.isMainRecorded && candidates.length === 1 && !isLaneWorktree(own.checkout);
  return (
    candidates.find(({ checkout }) => target !== null && checkout.branch === target) ??
    candidates.find(({ checkout }) => checkout.path === site.repository?.main?.path) ??
    (isSole ? own : { ...own, stray: strayCause(survey, branches, target) })
  );
}

/** The main checkout's copy of a mission, else what can stand for it. `path` is within `kitty-specs`. */
export async function findAnchor(
  survey: Survey,
  path: string,
): Promise<Result<Anchor | undefined, GitError>> {
  const { repository, mainRoot } = survey.site;
  if (!repository || repository.isMainRecorded) {
    const directory = folderIn(survey.files, join(mainRoot, MISSIONS_FOLDER), path);
    if (directory !== undefined)
      return ok({ checkout: repository?.main ?? null, directory, stray: null });
  }
  return survey.branches().map((branches) => chooseAnchor(survey, branches, path));
}
