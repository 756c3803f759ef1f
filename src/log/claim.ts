import { Lane } from '../lane/lane.js';
import { wpStateFor } from '../lane/state.js';
import { latestOf, type Instant } from '../time/instant.js';
import { actorOf, agentName, isAnonymous, isSameAgent, type Actor } from './actor.js';
import { isMadeUp } from './made-up.js';
import type { AnnotationRow, TransitionRow, WPRowBase } from './rows.js';
import { isAtWork, isRollback } from './rule-set.js';

/** Who holds a work package. */
export interface Claim {
  readonly role: 'implementer' | 'reviewer';
  /** `tool:model:profile`, as far as the log tells. Compare it with `isSameAgent`. */
  readonly holder: string;
  readonly since: Instant;
  /** The row with which this claim began. `releaseClaim` takes it. */
  readonly eventId: string;
}

/** The rows of one work package, oldest first. */
export interface WPRows {
  /** Its transitions, whether they count or not. */
  readonly rows: readonly TransitionRow[];
  readonly applied: readonly TransitionRow[];
  readonly annotations: readonly AnnotationRow[];
}

interface Holders {
  readonly claim: Claim | null;
  /** The latest claim to implement it, even one that has ended. */
  readonly work: Claim | null;
}

const NOBODY: Holders = { claim: null, work: null };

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

/** A transition that counts, with what else the log says of the stay that it begins. */
interface Stay {
  readonly row: TransitionRow;
  /** The annotations that name an agent, from this row until the next. */
  readonly namings: readonly AnnotationRow[];
}

/** Spec Kitty 3.2 records an agent that resumes work by its role alone. */
const namedIn = ({ delta, actor }: AnnotationRow) =>
  delta.agent ?? (delta.role === 'implementer' ? actor : '');

/** Whether the row hands the work back to its implementer, rather than to whoever wrote the row. */
function isSentBack({ work }: Holders, { row, namings: [naming] }: Stay): boolean {
  if (wpStateFor(row.from).progressBucket !== 'review') return false;
  const namesItself = naming?.instant === row.instant && isSameAgent(namedIn(naming), row.actor);
  if (row.force && row.reviewResult === null && (!work || namesItself)) return false;
  return row.reviewRef !== null || isRollback(row);
}

function claimToImplement(holders: Holders, stay: Stay): Claim | null {
  const [{ claim, work }, { row }] = [holders, stay];
  if (row.from === Lane.Blocked && claim?.role === 'implementer') return claim;
  if (row.from === Lane.Blocked || isSentBack(holders, stay))
    return work && claimAt(row, 'implementer', work.holder);
  const agent = agentOf(row);
  if (claim?.role !== 'implementer') return claimAt(row, 'implementer', agent);
  if (isSameAgent(claim.holder, agent)) return { ...claim, holder: agentName(claim.holder, agent) };
  return isGeneric(agent) ? claim : claimAt(row, 'implementer', agent);
}

/** Work that no named agent holds goes to the first that an annotation names. */
function takeOver(claim: Claim | null, { namings }: Stay): Claim | null {
  const naming = namings.find((one) => !isGeneric(namedIn(one)));
  if (!naming || !isGeneric(claim?.holder ?? '')) return claim;
  const agent = namedIn(naming);
  const details = isSameAgent(agent, actorOf(naming)) ? actorOf(naming) : agent;
  return claimAt(naming, 'implementer', agentName(agent, details));
}

function after(holders: Holders, stay: Stay): Holders {
  const [{ work }, { row }] = [holders, stay];
  if (row.to === Lane.Blocked) return holders;
  if (row.to === Lane.InReview) return { work, claim: claimAt(row, 'reviewer', agentOf(row)) };
  if (isAtWork(row.to)) {
    const claim = takeOver(claimToImplement(holders, stay), stay);
    return { claim, work: claim };
  }
  const isSubmission =
    row.to === Lane.ForReview && wpStateFor(row.from).progressBucket !== 'review';
  if (!isSubmission || !isGeneric(work?.holder ?? '')) return { claim: null, work };
  const namings = stay.namings.filter(({ instant }) => instant === row.instant);
  return {
    claim: null,
    work: takeOver(claimAt(row, 'implementer', agentOf(row)), { row, namings }),
  };
}

/** The stays since the last return to `planned`, before which nothing bears on the claim. */
function staysIn({ rows, applied, annotations }: WPRows): Stay[] {
  const recent = applied.slice(applied.findLastIndex(({ to }) => to === Lane.Planned) + 1);
  // An annotation shares its millisecond with the move that it goes with, and falls with that.
  const counted = new Set(applied);
  const lost = new Set(rows.flatMap((row) => (counted.has(row) ? [] : Date.parse(row.instant))));
  const left = annotations.filter(
    (one) => namedIn(one) && !(lost.size > 0 && lost.has(Date.parse(one.instant))),
  );
  const takeFrom = (row: TransitionRow) =>
    left.splice(left.findLastIndex(({ instant }) => instant < row.instant) + 1);
  return recent
    .toReversed()
    .map((row) => ({ row, namings: takeFrom(row) }))
    .reverse();
}

function holdersOf(rows: WPRows): Holders {
  const release = latestOf(
    rows.rows.filter(({ to }) => to === Lane.Planned).map(({ instant }) => instant),
  );
  return staysIn(rows).reduce((holders, stay) => {
    // Where clones were merged, a later release may have ended the claim that counts. Work that
    // then pauses or comes back is nobody's, since the rows cannot tell whose it is.
    const { from, to } = stay.row;
    const isKept = to === Lane.Blocked || (isAtWork(to) && !isAtWork(from));
    const isInDoubt = isKept && holders.work && release && release > holders.work.since;
    return after(isInDoubt ? NOBODY : holders, stay);
  }, NOBODY);
}

export function claimOf(rows: WPRows): Claim | null {
  const { to = Lane.Genesis } = { ...rows.applied.at(-1) };
  return isAtWork(to) || to === Lane.InReview || to === Lane.Blocked ? holdersOf(rows).claim : null;
}

/** Who has implemented the work package since it was last `planned`, and would get it back. */
export function implementerOf(rows: WPRows): string | null {
  return holdersOf(rows).work?.holder ?? null;
}
