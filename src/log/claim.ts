import { Lane } from '../lane/lane.js';
import { wpStateFor } from '../lane/state.js';
import type { Instant } from '../time/instant.js';
import { actorOf, agentName, isAnonymous, isSameAgent, type Actor } from './actor.js';
import { isMadeUp } from './made-up.js';
import type { AnnotationRow, TransitionRow, WPRowBase } from './rows.js';
import { isRollback } from './rule-set.js';

/** Who holds a work package. */
export interface Claim {
  readonly role: 'implementer' | 'reviewer';
  /** `tool:model:profile`, as far as the log tells. Compare it with `isSameAgent`. */
  readonly holder: string;
  readonly since: Instant;
  /** The row with which this claim began. `releaseClaim` takes it. */
  readonly eventId: string;
}

/** The rows of one work package that count, oldest first. */
export interface WPRows {
  readonly applied: readonly TransitionRow[];
  readonly annotations: readonly AnnotationRow[];
}

interface Holders {
  readonly claim: Claim | null;
  /** The latest claim to implement it, even one that has ended. */
  readonly work: Claim | null;
}

/** Whether a work package in this lane has an implementer at work on it. */
export const isAtWork = (lane: Lane) => lane === Lane.Claimed || lane === Lane.InProgress;

/** `user` is what the CLI records for a move that names no agent. */
export const isGeneric = (actor: Actor) => isAnonymous(actor) || agentName(actor) === 'user';

function claimAt({ instant, eventId }: WPRowBase, role: Claim['role'], holder: string): Claim {
  return { role, holder, since: instant, eventId };
}

/** Where the actor is a tool of Spec Kitty's, the row may name the agent that it acts for. */
function agentOf(row: TransitionRow): string {
  if (isMadeUp(row)) return 'unknown';
  const [actor, agent] = [actorOf(row), row.policyMetadata?.agent];
  return agentName(isGeneric(actor) && typeof agent === 'string' && agent ? agent : actor);
}

/** Whether the row hands the work back to its implementer, rather than to whoever wrote the row. */
function isSentBack({ work }: Holders, row: TransitionRow, { annotations }: WPRows): boolean {
  const isTakenOver = ({ instant, delta }: AnnotationRow) =>
    instant === row.instant && isSameAgent(delta.agent ?? '', row.actor);
  if (wpStateFor(row.from).progressBucket !== 'review') return false;
  if (row.force && row.reviewResult === null && (!work || annotations.some(isTakenOver)))
    return false;
  return row.reviewRef !== null || isRollback(row);
}

function claimToImplement(holders: Holders, row: TransitionRow, rows: WPRows) {
  const { claim, work } = holders;
  if (row.from === Lane.Blocked && claim?.role === 'implementer') return claim;
  if (row.from === Lane.Blocked || isSentBack(holders, row, rows))
    return work && claimAt(row, 'implementer', work.holder);
  const agent = agentOf(row);
  if (claim?.role !== 'implementer') return claimAt(row, 'implementer', agent);
  if (isSameAgent(claim.holder, agent)) return { ...claim, holder: agentName(claim.holder, agent) };
  return isGeneric(agent) ? claim : claimAt(row, 'implementer', agent);
}

function afterMove(holders: Holders, row: TransitionRow, rows: WPRows): Holders {
  if (row.to === Lane.Blocked) return holders;
  if (row.to === Lane.InReview)
    return { ...holders, claim: claimAt(row, 'reviewer', agentOf(row)) };
  if (isAtWork(row.to)) {
    const claim = claimToImplement(holders, row, rows);
    return { claim, work: claim };
  }
  const { work } = holders;
  if (row.to === Lane.Planned) return { claim: null, work: null };
  const isUnclaimed =
    row.to === Lane.ForReview && isAtWork(row.from) && isGeneric(work?.holder ?? '');
  return { claim: null, work: isUnclaimed ? claimAt(row, 'implementer', agentOf(row)) : work };
}

/** Work that no named agent holds goes to the first that an annotation names as its `agent`. */
function takeOver(
  holders: Holders,
  row: TransitionRow,
  next: TransitionRow | undefined,
  rows: WPRows,
) {
  if (!isAtWork(row.to) || !isGeneric(holders.claim?.holder ?? '')) return holders;
  for (const note of rows.annotations) {
    const {
      instant,
      delta: { agent },
    } = note;
    if (!agent || isGeneric(agent) || instant < row.instant || (next && instant >= next.instant))
      continue;
    const details = isSameAgent(agent, actorOf(note)) ? actorOf(note) : agent;
    const claim = claimAt(note, 'implementer', agentName(agent, details));
    return { claim, work: claim };
  }
  return holders;
}

function holdersOf(rows: WPRows): Holders {
  // Nothing from before the last return to `planned` bears on the claim.
  const recent = rows.applied.slice(
    rows.applied.findLastIndex(({ to }) => to === Lane.Planned) + 1,
  );
  return recent.reduce<Holders>(
    (holders, row, index) => takeOver(afterMove(holders, row, rows), row, recent[index + 1], rows),
    { claim: null, work: null },
  );
}

export function claimOf(rows: WPRows): Claim | null {
  const { to = Lane.Genesis } = { ...rows.applied.at(-1) };
  return isAtWork(to) || to === Lane.InReview || to === Lane.Blocked ? holdersOf(rows).claim : null;
}

/** Who has implemented the work package since it was last `planned`, and would get it back. */
export function implementerOf(rows: WPRows): string | null {
  return holdersOf(rows).work?.holder ?? null;
}
