import { isDisplayLane, Lane } from '../lane/lane.js';
import { wpStateFor } from '../lane/state.js';
import { isMadeUp } from '../log/made-up.js';
import type { Replay } from '../log/reduce.js';
import type { EventLog } from '../log/rows.js';
import type { Mapping } from '../schema/mapping.js';
import { instantOf, latestOf, type Instant } from '../time/instant.js';

/**
 * How far a mission has come. The last three are recorded in its `meta.json`, and close it to new
 * work.
 */
export type Lifecycle =
  'draft' | 'planned' | 'active' | 'finished' | 'accepted' | 'merged' | 'discarded';

/** A lifecycle in which nobody may start work, whatever the lanes say. */
export type ClosedLifecycle = 'accepted' | 'merged' | 'discarded';

export function isClosed(lifecycle: Lifecycle): lifecycle is ClosedLifecycle {
  return lifecycle === 'accepted' || lifecycle === 'merged' || lifecycle === 'discarded';
}

/** Whether a work package in this lane needs no more work. */
export function isFinished(lane: Lane): boolean {
  return wpStateFor(lane).isMergeReady || lane === Lane.Canceled;
}

/** Whether a work package in this lane is being worked on, or has been. */
export function isStarted(lane: Lane): boolean {
  const { progressBucket, isBlocked } = wpStateFor(lane);
  return progressBucket !== 'not_started' && !isBlocked && lane !== Lane.Canceled;
}

/** Whether any work package is under way, or ever really was. */
export function hasStarted(lanes: readonly Lane[], { transitions }: EventLog): boolean {
  return lanes.some(isStarted) || transitions.some((row) => isStarted(row.to) && !isMadeUp(row));
}

/** `time` is undefined when `meta.json` does not say when. */
interface Mark {
  readonly name: ClosedLifecycle;
  readonly time: Instant | undefined;
}

function marksIn(meta: Mapping): Mark[] {
  const isMerged = instantOf(meta.merged_at) ?? meta.baseline_merge_commit;
  const mark = (name: ClosedLifecycle, isSet: unknown): Mark[] =>
    isSet ? [{ name, time: instantOf(meta[`${name}_at`]) }] : [];
  return [
    ...mark('discarded', meta.discarded_at),
    ...mark('merged', isMerged),
    ...mark('accepted', meta.accepted_at),
  ];
}

/** Spec Kitty 3.2 records no time for a merge, but it moves the work to `done` then. */
function timeOf({ time }: Mark, { transitions }: EventLog): Instant | undefined {
  if (time) return time;
  const merges = transitions.filter(({ to }) => to === Lane.Done);
  return latestOf(merges.map(({ instant }) => instant));
}

function isReopenedAfter(time: Instant | undefined, { milestones }: EventLog): boolean {
  return milestones.some(
    ({ type, instant }) => type === 'MissionReopened' && (time === undefined || instant > time),
  );
}

/** Whether the mission has been merged into its target branch, and not reopened. */
export function hasLanded(meta: Mapping, log: EventLog): boolean {
  return marksIn(meta).some(
    (mark) => mark.name === 'merged' && !isReopenedAfter(timeOf(mark, log), log),
  );
}

/** The keys of `meta.json` without the marks that were set after a time. `log` is the whole log. */
export function metaAt(meta: Mapping, log: EventLog, time: Instant): Mapping {
  const later = marksIn(meta).filter(
    (mark) =>
      (timeOf(mark, log) ?? latestOf(log.transitions.map(({ instant }) => instant)) ?? time) > time,
  );
  const keys = later.flatMap(({ name }) =>
    name === 'merged' ? ['merged_at', 'baseline_merge_commit'] : `${name}_at`,
  );
  return keys.length === 0
    ? meta
    : Object.fromEntries(Object.entries(meta).filter(([key]) => !keys.includes(key)));
}

export function lifecycleOf(
  meta: Mapping,
  log: EventLog,
  replays: readonly Replay[],
  lanes: readonly Lane[],
): Lifecycle {
  const resumesWorkAfter = (time: Instant) =>
    replays.some(({ applied }) =>
      applied.some((row) => row.instant > time && !isFinished(row.to) && !isMadeUp(row)),
    );
  const standing = marksIn(meta).find((mark) => {
    const time = timeOf(mark, log);
    return !isReopenedAfter(time, log) && !(time && resumesWorkAfter(time));
  });
  if (standing) return standing.name;
  if (!lanes.some(isDisplayLane)) return 'draft';
  if (lanes.every(isFinished)) return 'finished';
  return hasStarted(lanes, log) ? 'active' : 'planned';
}
