import { Lane } from '../lane/lane.js';
import { wpStateFor } from '../lane/state.js';
import { actorOf, agentName, isAnonymous, isSameAgent } from '../log/actor.js';
import { isMadeUp } from '../log/made-up.js';
import type { Replay, SetAside } from '../log/reduce.js';
import { isClaim, isRollback, type SetAsideReason } from '../log/rule-set.js';
import type { WPId } from '../log/wp-id.js';
import { quote, type Problem } from '../problem/problem.js';
import { isFinished } from './lifecycle.js';

/** Something in a log that someone should look at. */
export type LogDiagnostic = (
  | Problem<'row-set-aside' | 'merged-over-rejection'>
  /** `agents` are the one whose claim counts, and the one whose row this is. */
  | Problem<'rival-claim', { readonly agents: readonly [string, string] }>
) & { readonly wpId: WPId; readonly eventId: string };

const WHY_SET_ASIDE: Record<SetAsideReason, string> = {
  'duplicate-id': 'another row has the same id',
  'rollback-wins-tie': 'a rejection has the same time',
  'superseded-seed': 'a migration made it up, and real rows say otherwise',
  'stale-from-lane': 'the work package had already left that lane',
};

/** A row that later work has overtaken, a repeated seeding and a copy of a row change nothing. */
function couldMatter({ row, reason }: SetAside, replay: Replay | undefined): boolean {
  if (isMadeUp(row) || row.from === Lane.Genesis) return false;
  if (reason === 'duplicate-id')
    return !replay?.rows.some(({ eventId, to }) => eventId === row.eventId && to === row.to);
  const last = replay?.applied.at(-1);
  return (
    last !== undefined && last.to !== row.to && last.to !== Lane.Done && row.instant >= last.instant
  );
}

function mergedOverRejection({ applied }: Replay): LogDiagnostic[] {
  const [merge, previous] = [applied.at(-1), applied.at(-2)];
  if (
    merge?.to !== Lane.Done ||
    merge.from !== Lane.Approved ||
    merge.force ||
    previous?.to === Lane.Approved
  )
    return [];
  const rejection = applied
    .slice(0, -1)
    .findLast((row) => isRollback(row) || wpStateFor(row.to).isMergeReady);
  if (!rejection || !isRollback(rejection)) return [];
  const { wpId, eventId, line } = merge;
  const message = `${wpId} was merged over a rejection by ${quote(rejection.actor)} (line ${rejection.line}), which the merge did not know of. Check whether that feedback still applies.`;
  return [{ code: 'merged-over-rejection', wpId, eventId, line, message }];
}

/** Spec Kitty lets a rejection that follows the merge reopen the work. Its reviewer may not have known of the merge. */
function rejectedAfterMerge({ applied }: Replay): LogDiagnostic[] {
  const [rejection, merge] = [applied.at(-1), applied.at(-2)];
  if (!rejection || rejection.force || !isRollback(rejection) || merge?.to !== Lane.Done) return [];
  const { wpId, eventId, line, actor, to } = rejection;
  const message = `${wpId} was merged (line ${merge.line}), and then a rejection by ${quote(actor)} reopened it as ${to}. Rework it, or force it back to done.`;
  return [{ code: 'merged-over-rejection', wpId, eventId, line, message }];
}

/** Two clones claimed one stay in `planned`. A later claim settles it, as does the end of the work. */
function rivalClaim(
  { row, reason }: SetAside,
  replay: Replay | undefined,
): LogDiagnostic | undefined {
  const winner = reason === 'stale-from-lane' && isClaim(row) && replay?.applied.findLast(isClaim);
  if (!replay || !winner || winner.instant > row.instant || isFinished(replay.status.lane))
    return undefined;
  const agents = [agentName(actorOf(winner)), agentName(actorOf(row))] as const;
  if ([winner, row].some(isMadeUp) || agents.some(isAnonymous) || isSameAgent(...agents))
    return undefined;
  const { wpId, eventId, line } = row;
  const message = `${quote(agents[0])} (line ${winner.line}) and ${quote(agents[1])} both claimed ${wpId}, each in a clone of its own. Stop one of them; a release and a new claim then settle it.`;
  return { code: 'rival-claim', wpId, eventId, line, agents, message };
}

function ignoredRow(entry: SetAside, replay: Replay | undefined): LogDiagnostic | undefined {
  if (!couldMatter(entry, replay)) return undefined;
  const { wpId, eventId, line, from, to } = entry.row;
  const message = `Row ${eventId} (${wpId}, ${from} to ${to}) does not count: ${WHY_SET_ASIDE[entry.reason]} (${entry.reason}). Repeat the move if it should stand.`;
  return { code: 'row-set-aside', wpId, eventId, line, message };
}

export function logDiagnostics(
  replays: ReadonlyMap<WPId, Replay>,
  setAside: readonly SetAside[],
): LogDiagnostic[] {
  const ignored = setAside.flatMap((entry) => {
    const replay = replays.get(entry.row.wpId);
    return rivalClaim(entry, replay) ?? ignoredRow(entry, replay) ?? [];
  });
  const all = [...replays.values()];
  return [...ignored, ...all.flatMap(mergedOverRejection), ...all.flatMap(rejectedAfterMerge)];
}
