import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { err, ok, type Result } from 'neverthrow';
import { changesBetween, type BoardChange } from '../../view/changes.js';
import type { ReadOptions } from '../mission/address.js';
import type { ReadError } from '../mission/read-mission.js';
import { withSurvey } from '../mission/survey.js';
import { memoryOf, readProject, surveyProject, type Project } from '../project/read-project.js';
import type { Reading } from '../project/reading.js';
import { openSite } from '../project/site.js';
import { coverage } from './coverage.js';
import { FolderWatch } from './folders.js';
import { hasLost, tornRowGrace } from './transient.js';

/** A project as it is now, and how it differs from the item before. */
export interface ProjectUpdate {
  readonly project: Project;
  readonly changes: readonly BoardChange[];
}

/** How to watch a project. */
export interface WatchOptions extends ReadOptions {
  /** Ends the watching. So does leaving the loop. */
  readonly signal?: AbortSignal | undefined;
}

/** Every file is checked this often, for what no event reports: network mounts, and the targets of links. */
const SWEEP_MS = 2000;
/** A sweep of a very large project takes a while, and may use at most a hundredth of the time. */
const SWEEP_REST_FACTOR = 100;
/** Git and editors remove a file before they write it again. A loss is believed after this long. */
const SETTLE_MS = 50;
/** A loss that follows another starts the wait again, this many times at most. */
const SETTLE_ROUNDS = 5;
/** The pause after events that changed nothing, so that a busy file nearby cannot take a whole core. */
const NOISE_REST_MS = 50;

type Read = Result<Project, ReadError>;

/** Reads a project again each time that its files may have changed. */
function follow(root: string, from: ReadOptions['from'], first: Project, folders: FolderWatch) {
  const covered = coverage();
  let latest = first;
  let sweepAt = performance.now() + SWEEP_MS;
  let hasFailed = false;

  /** Without `touched` this is a sweep, which checks every file. */
  const read = async (touched?: ReadonlySet<string>): Promise<Read> => {
    const start = performance.now();
    const isUntouched = (reading: Reading) =>
      touched !== undefined && covered.isUntouched(reading, touched);
    const result = await openSite(root).asyncAndThen((site) =>
      withSurvey(site, (survey) => surveyProject(survey, { from, previous: latest }, isUntouched)),
    );
    if (!touched) {
      const end = performance.now();
      sweepAt = end + Math.max(SWEEP_MS, (end - start) * SWEEP_REST_FACTOR);
      folders.forgetFailures();
    }
    latest = result.unwrapOr(latest);
    hasFailed = result.isErr();
    return result;
  };

  /** Undefined once the folders are closed. */
  return async (): Promise<Read | undefined> => {
    const memory = memoryOf(latest);
    if (memory) folders.cover(covered.all(memory));
    const touched = await folders.next(Math.min(SWEEP_MS, sweepAt - performance.now()));
    if (!touched) return undefined;
    let before = latest;
    let result = await read(hasFailed || performance.now() >= sweepAt ? undefined : touched);
    for (let round = 0; round < SETTLE_ROUNDS; round++) {
      if (result.isOk() && !hasLost(before, result.value)) break;
      before = latest;
      await sleep(SETTLE_MS);
      result = await read();
    }
    return result;
  };
}

/**
 * Gives the project as it is, and then again whenever it changes, in any worktree or branch. It
 * reads when you ask for the next item, so a slow loop gets the latest state and no backlog. An error
 * in the first read ends it; after a later one it goes on.
 *
 * @example
 * ```ts
 * import { watchProject } from 'worklanes/node';
 *
 * for await (const update of watchProject('.')) {
 *   if (update.isOk()) console.log(update.value.project.missions.length); // 2
 *   break; // Stay in the loop to get an item for each change.
 * }
 * ```
 */
export async function* watchProject(
  root: string,
  options?: WatchOptions,
): AsyncGenerator<Result<ProjectUpdate, ReadError>, void, undefined> {
  const { signal, from } = { ...options };
  const isAborted = () => signal?.aborted === true;
  if (isAborted()) return;
  const first = await readProject(root, { from });
  if (isAborted()) return;
  if (first.isErr()) {
    yield err(first.error);
    return;
  }

  const folders = new FolderWatch();
  const nextRead = follow(root, from, first.value, folders);
  const withGrace = tornRowGrace();
  const stop = () => folders.close();
  signal?.addEventListener('abort', stop, { once: true });
  let shown = first.value;
  /** The message of the last item, if that was an error. */
  let failure: string | undefined;
  try {
    yield ok({ project: shown, changes: [] });
    for (let read = await nextRead(); read && !isAborted(); read = await nextRead()) {
      const now = read.map((project) => withGrace(shown, project));
      const isNews = now.match(
        (project) => failure !== undefined || !isDeepStrictEqual(shown, project),
        ({ message }) => message !== failure,
      );
      if (!isNews) {
        await sleep(NOISE_REST_MS);
        continue;
      }
      const update = now.map((project) => ({ project, changes: changesBetween(shown, project) }));
      shown = now.unwrapOr(shown);
      failure = now.isErr() ? now.error.message : undefined;
      yield update;
    }
  } finally {
    signal?.removeEventListener('abort', stop);
    stop();
  }
}
