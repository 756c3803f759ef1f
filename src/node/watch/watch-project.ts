import { isDeepStrictEqual } from 'node:util';
import { err, ok, type Result } from 'neverthrow';
import { Lane } from '../../lane/lane.js';
import { changesBetween, type BoardChange } from '../../view/changes.js';
import type { ReadOptions } from '../mission/address.js';
import type { ReadError } from '../mission/read-mission.js';
import { withSurvey } from '../mission/survey.js';
import {
  inListOrder,
  memoryOf,
  readProject,
  surveyProject,
  type Project,
} from '../project/read-project.js';
import type { Reading, UnreadableMission } from '../project/reading.js';
import { openSite } from '../project/site.js';
import { coverage } from './coverage.js';
import { FolderWatch } from './folders.js';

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
/** How long a log may end in half a row before it counts as damaged. */
const TORN_GRACE_MS = 3000;
/** Git and editors remove a file before they write it again. A loss is believed after this long. */
const SETTLE_MS = 50;

const isLoss = (change: BoardChange) =>
  ['mission-removed', 'mission-unreadable', 'wp-removed'].includes(change.kind) ||
  (change.kind === 'wp-moved' && change.to === Lane.Genesis);

/** Keeps showing a mission whose log ends in half a row, until its grace is over. */
function tornRowGrace(): (shown: Project, read: Project) => Project {
  let deadlines = new Map<string, number>();
  return (shown, read) => {
    const torn = read.diagnostics.filter((error) => 'damage' in error && error.damage === 'torn');
    const now = performance.now();
    const keyOf = ({ file, line }: UnreadableMission) => `${file ?? ''}:${line ?? 0}`;
    deadlines = new Map(
      torn.map((error) => [keyOf(error), deadlines.get(keyOf(error)) ?? now + TORN_GRACE_MS]),
    );
    const waiting = new Set(
      torn.filter((error) => now < (deadlines.get(keyOf(error)) ?? 0)).map(({ folder }) => folder),
    );
    const kept = shown.missions.filter(
      (mission) => waiting.has(mission.folder) && !read.missions.includes(mission),
    );
    if (kept.length === 0) return read;
    return {
      ...read,
      missions: [...read.missions, ...kept].sort(inListOrder),
      diagnostics: read.diagnostics.filter(
        (error) => !kept.some(({ folder }) => folder === error.folder),
      ),
    };
  };
}

function isSame(a: Project, b: Project): boolean {
  return (
    a.missions.length === b.missions.length &&
    a.missions.every((mission, index) => mission === b.missions[index]) &&
    isDeepStrictEqual({ ...a, missions: null }, { ...b, missions: null })
  );
}

/**
 * Gives the project as it is, and then again whenever it changes, in any worktree or branch. It
 * reads when you ask for the next item, so a slow loop gets the latest state and no backlog. An error
 * in the first read ends it; after a later one it goes on.
 */
export async function* watchProject(
  root: string,
  options?: WatchOptions,
): AsyncGenerator<Result<ProjectUpdate, ReadError>, void, undefined> {
  const { signal, from } = { ...options };
  if (signal?.aborted) return;
  const first = await readProject(root, { from });
  if (first.isErr()) {
    yield err(first.error);
    return;
  }

  const [folders, covered, withGrace] = [new FolderWatch(), coverage(), tornRowGrace()];
  const stop = () => folders.close();
  signal?.addEventListener('abort', stop, { once: true });
  let [latest, shown] = [first.value, first.value];
  let sweepAt = performance.now() + SWEEP_MS;
  let failure: string | undefined;

  const refresh = async (touched: ReadonlySet<string> | undefined) => {
    const start = performance.now();
    const isUntouched = (reading: Reading) =>
      touched !== undefined && covered.isUntouched(reading, touched);
    const read = await openSite(root).asyncAndThen((site) =>
      withSurvey(site, (survey) => surveyProject(survey, { from, previous: latest }, isUntouched)),
    );
    const end = performance.now();
    if (!touched) sweepAt = end + Math.max(SWEEP_MS, (end - start) * SWEEP_REST_FACTOR);
    latest = read.unwrapOr(latest);
    return read
      .map((found) => withGrace(shown, found))
      .map((project) => ({ project, changes: changesBetween(shown, project) }));
  };

  try {
    yield ok({ project: shown, changes: [] });
    for (;;) {
      const memory = memoryOf(latest);
      if (memory && !signal?.aborted) folders.cover(covered.all(memory));
      const touched = signal?.aborted
        ? new Set<string>()
        : await folders.next(Math.min(SWEEP_MS, sweepAt - performance.now()));
      if (signal?.aborted) return;
      let update = await refresh(
        performance.now() < sweepAt && failure === undefined ? touched : undefined,
      );
      if (update.isErr() || update.value.changes.some(isLoss)) {
        await new Promise((resume) => setTimeout(resume, SETTLE_MS));
        update = await refresh(undefined);
      }
      if (signal?.aborted) return;
      const isNews = update.isErr()
        ? update.error.message !== failure
        : failure !== undefined || !isSame(shown, update.value.project);
      failure = update.isErr() ? update.error.message : undefined;
      if (update.isOk()) shown = update.value.project;
      if (isNews) yield update;
    }
  } finally {
    signal?.removeEventListener('abort', stop);
    stop();
  }
}
