import { posix } from 'node:path';
import { okAsync, type Result, type ResultAsync } from 'neverthrow';
import { MISSIONS_FOLDER } from '../../mission/layout.js';
import { once } from '../../schema/once.js';
import type { Files } from '../files/files.js';
import { NO_BRANCHES, readBranches, type Branches, type Worktree } from '../git/branches.js';
import { withObjects, type ReadObject } from '../git/objects.js';
import type { GitError } from '../git/run.js';
import type { Site } from '../project/site.js';

/** What one call knows of a repository. Each part is gathered once, and only if it is needed. */
export interface Survey {
  readonly site: Site;
  readonly files: Files;
  readonly read: ReadObject;
  readonly branches: () => ResultAsync<Branches, GitError>;
}

export function withSurvey<T, E>(
  site: Site,
  work: (survey: Survey) => PromiseLike<Result<T, E>>,
): ResultAsync<T, E> {
  const { repository } = site;
  const branches = once(() =>
    repository ? readBranches(repository, site.checkouts()) : okAsync(NO_BRANCHES),
  );
  return withObjects(site.root, (read) => work({ site, files: site.newFiles(), read, branches }));
}

/** A mission's folder from the top of a checkout or commit. `path` is within `kitty-specs`. */
export function treePath({ prefix }: Site, path: string): string {
  return posix.join(prefix, MISSIONS_FOLDER, path);
}

/** Whether a worktree is one of those in which Spec Kitty's agents write code. */
export function isLaneWorktree({ path, branch }: Worktree): boolean {
  return /-lane-[a-z]+$/.test(branch?.startsWith('kitty/') ? branch : path);
}
