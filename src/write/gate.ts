import { err, ok, type Result } from 'neverthrow';
import { Lane } from '../lane/lane.js';
import { isAnonymous, isSameAgent, type Actor } from '../log/actor.js';
import { implementerOf, isGeneric, type Claim } from '../log/claim.js';
import { rowsOfWP } from '../log/history.js';
import type { AnnotationDelta } from '../log/rows.js';
import { isAtWork } from '../log/rule-set.js';
import { closureOf, entryObjectionIn, occupancyIn } from '../mission/entry.js';
import type { ClaimConflict } from '../mission/entry.js';
import { isFinished } from '../mission/lifecycle.js';
import type { Mission } from '../mission/mission.js';
import type { WorkPackage } from '../mission/work-package.js';
import { listSome, quote } from '../problem/problem.js';
import { parseVerdict } from '../review/verdict.js';
import type { Brand } from '../schema/brand.js';
import type { GateRefusal } from './refusal.js';
import { withSlots } from './slots.js';
import type { Proposal, Step } from './step.js';

/** A proposal that has passed the gate. Nothing else becomes rows. */
export type Batch = Proposal & Brand<'Batch'>;

/** What a caller has besides its name: force, or the id of the claim that it means to end. */
export type Authority = { readonly force: true } | { readonly claim: string };

function heldBy({ id, lane, claim }: WorkPackage, advice = 'Pick other work.'): ClaimConflict {
  const holder = claim?.holder ?? '';
  const message = `${id} is ${lane}, held by ${claim ? quote(holder) : 'nobody'}. ${advice}`;
  return { code: 'claim-conflict', wpId: id, holder, message };
}

/** The claim on a work package, unless it is in a name that gives way to anyone. */
export function bindingClaim({ dialect }: Mission, { claim }: WorkPackage): Claim | null {
  const yields = dialect === '4' ? isGeneric : isAnonymous;
  return claim && !yields(claim.holder) ? claim : null;
}

function isRejection({ from, to, reviewResult }: Step): boolean {
  if (to !== Lane.Planned && to !== Lane.InProgress) return false;
  const verdict = parseVerdict(reviewResult?.verdict).unwrapOr(null);
  return from === Lane.Approved || (!isAtWork(from) && verdict === 'changes_requested');
}

/** Anyone may block, unblock, cancel or reject. */
function isHoldersMove(step: Step): boolean {
  const { from, to } = step;
  return from !== Lane.Blocked && to !== Lane.Blocked && to !== Lane.Canceled && !isRejection(step);
}

/** Spec Kitty obeys the `agent` slot, so whoever could change it could lock the holder out. */
function isHoldersNote(
  { subtasks, agent, releaseRuntimeClaim }: AnnotationDelta,
  { holder }: Claim,
) {
  const isReassigned = agent !== undefined && !isSameAgent(agent, holder);
  return isReassigned || releaseRuntimeClaim === true || Object.keys(subtasks ?? {}).length > 0;
}

function holderObjection(
  mission: Mission,
  wp: WorkPackage,
  { actor, steps, annotation }: Proposal,
) {
  const claim = bindingClaim(mission, wp);
  if (!claim || isSameAgent(claim.holder, actor)) return undefined;
  const isOwnAffair = steps.length === 0 || steps.some((step) => !isRejection(step));
  const needsHolder =
    steps.length + Object.keys(annotation ?? {}).length === 0 ||
    steps.some(isHoldersMove) ||
    (isOwnAffair && isHoldersNote({ ...annotation }, claim));
  return needsHolder ? heldBy(wp) : undefined;
}

/** Work that is unblocked or sent back goes to its implementer, whoever moves it. */
function holderAfter(mission: Mission, { wpId, from, actor }: Step): Actor | null {
  const isStart = from === Lane.Planned || from === Lane.Claimed;
  return isStart ? actor : implementerOf(rowsOfWP(mission.log, wpId));
}

function stepObjection(mission: Mission, wp: WorkPackage | undefined, step: Step) {
  if (wp && isAtWork(step.to)) return entryObjectionIn(mission)(wp, holderAfter(mission, step));
  return isFinished(step.to) || isRejection(step) ? undefined : closureOf(mission, step.wpId);
}

/** Naming the agent of work that nobody holds is a claim too. */
function takeoverObjection(mission: Mission, wp: WorkPackage, { steps, annotation }: Proposal) {
  const isTakeover = isAtWork(steps.at(-1)?.to ?? wp.lane) && isGeneric(wp.claim?.holder ?? '');
  return isTakeover && annotation?.agent ? occupancyIn(mission)(wp, annotation.agent) : undefined;
}

/** A file that lists no subtasks may leave them to `tasks.md`, but then none has a bearing on a move. */
function subtaskObjection(
  wp: WorkPackage,
  { steps, annotation }: Proposal,
): GateRefusal | undefined {
  const { id: wpId, metadata, status } = wp;
  if (!annotation?.subtasks || !metadata) return undefined;
  if (metadata.subtasks.length === 0 && steps.length === 0) return undefined;
  const known = new Set([...metadata.subtasks, ...Object.keys(status?.subtasks ?? {})]);
  const subtasks = Object.keys(annotation.subtasks).filter((id) => !known.has(id));
  if (subtasks.length === 0) return undefined;
  const message = `${wpId} has no subtask ${listSome(subtasks)}. Its file lists: ${listSome(metadata.subtasks) || 'none'}.`;
  return { code: 'subtask-unknown', wpId, subtasks, message };
}

function objectionTo(
  mission: Mission,
  wp: WorkPackage | undefined,
  proposal: Proposal,
  claim: string | undefined,
): GateRefusal | undefined {
  if (wp && claim !== undefined && claim !== wp.claim?.eventId)
    return heldBy(wp, 'The claim that was named has ended. Read the mission again.');
  return (
    (wp && claim === undefined ? holderObjection(mission, wp, proposal) : undefined) ??
    proposal.steps.map((step) => stepObjection(mission, wp, step)).find(Boolean) ??
    (wp && (takeoverObjection(mission, wp, proposal) ?? subtaskObjection(wp, proposal)))
  );
}

/**
 * The one gate of every write. `wp` is undefined for a work package that is being seeded. An empty
 * proposal asks whether its actor may go on with the work package.
 */
export function admit(
  mission: Mission,
  wp: WorkPackage | undefined,
  proposal: Proposal,
  authority?: Authority,
): Result<Batch, GateRefusal> {
  const objection =
    authority && 'force' in authority
      ? undefined
      : objectionTo(mission, wp, proposal, authority?.claim);
  return objection ? err(objection) : ok(withSlots(mission, wp, proposal) as Batch);
}
