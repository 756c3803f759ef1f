import type { EventLog, WPRowBase } from '../log/rows.js';

/** Which Spec Kitty a project uses, and so whose rules its missions must pass. */
export type Dialect = '3.2' | '4';

/** The first value in these rows that would keep Spec Kitty 3.2 from reading the whole log. */
export function newerValueIn({
  transitions,
  annotations,
}: EventLog): 'subtasks' | 'profileSource' | undefined {
  const hasSource = ({ actorDetails }: WPRowBase) => actorDetails?.profileSource !== undefined;
  if (annotations.some(({ delta }) => Object.values(delta.subtasks ?? {}).includes('skipped')))
    return 'subtasks';
  return transitions.some(hasSource) || annotations.some(hasSource) ? 'profileSource' : undefined;
}

/** A project that records no version counts as 3.2, unless its log has a value that only 4 writes. */
export function dialectOf(version: string | null | undefined, log: EventLog): Dialect {
  const major = /\d+/.exec(version ?? '')?.[0];
  const isNewer = major === undefined ? newerValueIn(log) !== undefined : Number(major) >= 4;
  return isNewer ? '4' : '3.2';
}
