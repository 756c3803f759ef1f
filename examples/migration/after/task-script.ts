import { isDisplayLane, parseEventLog, reduceLog, wpStateFor } from 'worklanes';

export function describeTask(logText: string, wpId: string): string {
  const log = parseEventLog(logText);
  if (log.isErr()) throw new Error(log.error.message);
  const lane = reduceLog(log.value).workPackages.find(({ id }) => id === wpId)?.lane;
  if (!lane || !isDisplayLane(lane)) return `${wpId} has no lane`;
  return `${wpId} is ${lane}${wpStateFor(lane).isTerminal ? ': remove its worktree' : ''}`;
}
