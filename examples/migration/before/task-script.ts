import { getWpLane } from 'worklanes/legacy';

/** This one is half way: it already reads the log through the string API. */
export function describeTask(logText: string, wpId: string): string {
  const lane = getWpLane(logText, wpId);
  if (lane === 'uninitialized' || lane === 'genesis') return `${wpId} has no lane`;
  return `${wpId} is ${lane}${lane === 'done' || lane === 'canceled' ? ': remove its worktree' : ''}`;
}
