import { join } from 'node:path';
import type { Result, ResultAsync } from 'neverthrow';
import type { HomeError } from '../../home/home.js';
import { handlesOf } from '../../mission/handle.js';
import { MISSIONS_FOLDER } from '../../mission/layout.js';
import type { Problem } from '../../problem/problem.js';
import { findRepository } from '../git/repository.js';
import { addressOf, withMission } from '../mission/address.js';
import type { OpenError, OpenMission } from '../mission/open.js';
import type { Survey } from '../mission/survey.js';
import { repositoryOf } from '../project/site.js';
import { makeFolder, type FileWriteError } from './file-changes.js';
import { withLocks, type LockError, type WaitOptions } from './lock.js';
import { inTurn } from './queue.js';
import type { Workbench } from './workbench.js';

/** Why a mission cannot be written to at all. */
export type SessionError =
  OpenError | LockError | FileWriteError | HomeError | Problem<'not-a-git-repository'>;

/** How a write is carried out. */
export interface WriteOptions extends WaitOptions {
  /**
   * Writes commit by default. On a protected branch, with no branch, or where the project turns
   * `auto_commit` off, you must pass `true` or `false`. A coordinated mission always commits.
   */
  readonly commit?: boolean | undefined;
}

/** A mission whose lock is held. */
export interface Session {
  /** The folder that the caller named, which need not hold the live log. */
  readonly given: string;
  readonly open: OpenMission;
  readonly survey: Survey;
  readonly options: WriteOptions;
  /** The checkout that holds the live log. */
  readonly bench: Workbench;
  /** The checkout that holds a folder. */
  readonly benchAt: (directory: string) => Workbench;
}

/** Missions have locks of their own, but share a branch. */
const COMMIT_LOCK = 'worklanes.commit.lock';

function lockPaths(
  survey: Survey,
  { meta }: OpenMission,
  { commit }: WriteOptions,
): Result<string[], SessionError> {
  const names = handlesOf(meta.identity).map((name) => `${name}.status.lock`);
  return repositoryOf(survey.site)
    .andThen(({ gitDirectory }) => survey.files.locate(join(gitDirectory, 'spec-kitty-locks')))
    .andThrough(({ path }) => makeFolder(path))
    .map(({ path }) =>
      [...names, ...(commit === false ? [] : [COMMIT_LOCK])].map((name) => join(path, name)),
    );
}

function startSession(
  given: string,
  open: OpenMission,
  survey: Survey,
  options: WriteOptions,
): Result<Session, SessionError> {
  return repositoryOf(survey.site).map((repository) => {
    const benchAt = (directory: string) => {
      const real = survey.files.locate(directory).unwrapOr({ path: directory }).path;
      const checkout = findRepository(real)?.checkout ?? repository.checkout;
      return { repository, checkout, read: survey.read, signal: options.signal };
    };
    return { given, open, survey, options, benchAt, bench: benchAt(open.home.log.directory) };
  });
}

/**
 * Takes this process's turn and the Spec Kitty CLI's lock, and only then opens the mission for
 * `work`: a worktree may have come or gone during the wait.
 */
export function withSession<T, E>(
  directory: string,
  options: WriteOptions,
  work: (session: Session) => ResultAsync<T, E>,
): ResultAsync<T, E | SessionError> {
  return addressOf(directory).asyncAndThen(({ site, path }) => {
    const given = join(site.root, path === null ? '' : `${MISSIONS_FOLDER}/${path}`);
    return inTurn(site.repository?.gitDirectory ?? site.root, options.signal, () =>
      withMission(given, (open, survey) => lockPaths(survey, open, options)).andThen((locks) =>
        withLocks(locks, options, () =>
          withMission(given, (open, survey) =>
            startSession(given, open, survey, options).asyncAndThen(work),
          ),
        ),
      ),
    );
  });
}
