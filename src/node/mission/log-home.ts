import { join, relative, sep } from 'node:path';
import { err, ok, okAsync, type Result, type ResultAsync } from 'neverthrow';
import { LOG_LIMIT } from '../../input/limits.js';
import { inFile, type FileCode, type Problem } from '../../input/problem.js';
import type { MissionIdentity } from '../../mission/identity.js';
import { LOG_FILE, META_FILE } from '../../mission/mission.js';
import { decode, unreadable, type FileResult, type Files } from '../files/files.js';
import { listRefs, readObjects, type GitError, type GitObject } from '../git/run.js';
import type { Site } from '../project/site.js';
import { MISSIONS_FOLDER, readMeta, type MissionPlace } from './locate.js';

/** Where a mission's live log is. Logs are never combined. */
export type LogHome =
  /** In the mission's own folder. */
  | { readonly kind: 'checkout'; readonly directory: string }
  /** In the coordination worktree. */
  | { readonly kind: 'worktree'; readonly directory: string; readonly worktree: string }
  /** On the coordination branch, which has no worktree; or nowhere, if that is gone too. */
  | { readonly kind: 'branch'; readonly branch: string; readonly paths: readonly string[] };

export interface LiveLog {
  readonly file: string;
  /** Null when there is no log. It keeps any byte-order mark, so it encodes to the file's exact bytes. */
  readonly text: string | null;
  /** Whether this log decides even when it is missing, because the mission is coordinated. */
  readonly isCoordinated: boolean;
  readonly diagnostics: readonly Problem<'coordination-branch-deleted'>[];
}

/** Where a coordination branch may keep the mission, from the top of its tree. */
function pathsOnBranch(
  { mainRoot, repository }: Site,
  { folder, slug, coordination }: MissionIdentity,
): string[] {
  const prefixes = new Set([relative(repository?.mainCheckout ?? mainRoot, mainRoot), '']);
  const names = new Set([coordination?.folder ?? folder, folder, slug]);
  return [...prefixes].flatMap((prefix) =>
    [...names].map((name) => join(prefix, MISSIONS_FOLDER, name).replaceAll(sep, '/')),
  );
}

export function defaultWorktree({ mainRoot }: Site, coordinationFolder: string): string {
  return join(mainRoot, '.worktrees', `${coordinationFolder}-coord`);
}

/** Looks at every file that git keeps a branch in, so that a poll notices when it moves. */
function watchBranch({ repository }: Site, files: Files, branch: string): void {
  const stores = ['packed-refs', 'reftable/tables.list', `refs/heads/${branch}`];
  if (repository) for (const store of stores) files.locate(join(repository.gitDirectory, store));
}

function findInWorktree(
  files: Files,
  worktree: string,
  paths: readonly string[],
): FileResult<LogHome | undefined> {
  for (const directory of paths.map((path) => join(worktree, path))) {
    const candidate = files.locate(directory);
    if (candidate.isErr()) return err(candidate.error);
    if (candidate.value.stats) return ok({ kind: 'worktree', directory, worktree });
  }
  return ok(undefined);
}

export function findLogHome(
  { site, directory }: MissionPlace,
  identity: MissionIdentity,
  files: Files,
): FileResult<LogHome> {
  const checkout = { kind: 'checkout', directory } as const;
  if (!identity.coordination) return ok(checkout);
  const { branch, folder } = identity.coordination;
  const paths = pathsOnBranch(site, identity);
  return findInWorktree(files, defaultWorktree(site, folder), paths).andThen(
    (usual): FileResult<LogHome> => {
      if (usual) return ok(usual);
      const worktree = site.worktrees().find((candidate) => candidate.branch === branch);
      if (worktree)
        return findInWorktree(files, worktree.path, paths).map((home) => home ?? checkout);
      watchBranch(site, files, branch);
      return ok({ kind: 'branch', branch, paths });
    },
  );
}

/** The folders that hold a mission's reviews and records: its own, then its coordination worktree's. */
export function artifactFolders(directory: string, home: LogHome | null): string[] {
  return home?.kind === 'worktree' && home.directory !== directory
    ? [directory, home.directory]
    : [directory];
}

/** {@link artifactFolders} for a mission that has not been opened. */
export function findArtifactFolders(place: MissionPlace, files: Files): string[] {
  const home = readMeta(place, files)
    .andThen(({ identity }) => findLogHome(place, identity, files))
    .unwrapOr(null);
  return artifactFolders(place.directory, home);
}

/** The coordination branches that exist, with the files that missions may keep on them. */
export interface Branches {
  readonly tips: ReadonlyMap<string, string | null>;
  readonly objects: ReadonlyMap<string, GitObject>;
}

/** Takes at most three git processes, however many missions there are. */
export function readBranches(
  { repository }: Site,
  homes: readonly LogHome[],
): ResultAsync<Branches, GitError> {
  const onBranch = homes.filter((home) => home.kind === 'branch');
  if (!repository || onBranch.length === 0) return okAsync({ tips: new Map(), objects: new Map() });
  return listRefs(repository.checkout, ['refs/heads/']).andThen((tips) => {
    const names = onBranch.flatMap(({ branch, paths }) => {
      const tip = tips.get(`refs/heads/${branch}`);
      return tip ? paths.flatMap((path) => [`${tip}:${path}`, `${tip}:${path}/${LOG_FILE}`]) : [];
    });
    return readObjects(repository.checkout, names, LOG_LIMIT).map((objects) => ({ tips, objects }));
  });
}

export function readLiveLog(
  directory: string,
  home: LogHome,
  branches: Branches | null,
  files: Files,
): Result<LiveLog, Problem<FileCode>> {
  const fromFolder = (folder: string, diagnostics: LiveLog['diagnostics'] = []) => {
    const file = join(folder, LOG_FILE);
    return files
      .text(file, LOG_LIMIT)
      .map((text) => ({ file, text, isCoordinated: home.kind === 'worktree', diagnostics }));
  };
  if (home.kind !== 'branch') return fromFolder(home.directory);
  const tip = branches?.tips.get(`refs/heads/${home.branch}`);
  if (!branches || tip === undefined) {
    const message = `The coordination branch ${home.branch} and its worktree are gone, so this folder's log is used. If the mission is still running, create the branch from its remote.`;
    return fromFolder(directory, [
      inFile(join(directory, META_FILE), { code: 'coordination-branch-deleted', message }),
    ]);
  }
  if (tip === null) return err(unreadable(home.branch, 'git finds the coordination branch broken'));
  const path = home.paths.find(
    (candidate) => branches.objects.get(`${tip}:${candidate}`) === 'tree',
  );
  if (path === undefined) return fromFolder(directory);
  const file = `${home.branch}:${path}/${LOG_FILE}`;
  const object = branches.objects.get(`${tip}:${path}/${LOG_FILE}`) ?? null;
  if (object === 'tree') return err(unreadable(file, 'it is not a regular file'));
  if (object && !Buffer.isBuffer(object)) return err(inFile(file, object));
  const log = { file, text: null, isCoordinated: true, diagnostics: [] };
  return object ? decode(file, object).map((text) => ({ ...log, text })) : ok(log);
}
