import { Lane } from '../lane/lane.js';
import { wpStateFor } from '../lane/state.js';
import { isMadeUp } from './made-up.js';
import { actorName, type ActorDetails, type TransitionRow, type WPRowBase } from './rows.js';
import { isRollback } from './rule-set.js';

/** Who acts: a name, `tool:model:profile:role`, or the parts of an agent. */
export type Actor = string | ActorDetails;

/** The actor of a row, in the form in which it was written. */
export function actorOf({ actor, actorDetails }: WPRowBase): Actor {
  return actorDetails ?? actor;
}

/** Spec Kitty stores a marker such as `__resolved_model_absent__` where it has no value. */
export function isMarker(text: string | null | undefined): boolean {
  return typeof text === 'string' && /^__\w+__$/.test(text);
}

function unlessPlaceholder(text: string | null): string | null {
  const value = text?.trim();
  return !value || isMarker(value) || value === 'unknown-model' ? null : value;
}

export function partsOf(actor: Actor): ActorDetails {
  if (typeof actor !== 'string') return actor;
  const [tool, model, profile, role] = actor.startsWith(':')
    ? [actor]
    : actor.split(':').map((part) => part.trim());
  return { tool: tool || null, model: model || null, profile: profile || null, role: role || null };
}

/**
 * Two actors are one agent when their tools are equal, unless they name different models or
 * different profiles.
 */
export function isSameAgent(a: Actor, b: Actor): boolean {
  const [first, second] = [partsOf(a), partsOf(b)];
  const agreeOn = (part: 'model' | 'profile') => {
    const [one, other] = [unlessPlaceholder(first[part]), unlessPlaceholder(second[part])];
    return one === null || other === null || one === other;
  };
  return (
    actorName(first).trim() === actorName(second).trim() && agreeOn('model') && agreeOn('profile')
  );
}

/** Whether this is a name that Spec Kitty records when it does not know who is working. */
export function isAnonymous(actor: Actor): boolean {
  return ['', 'implement-command', 'unknown'].includes(actorName(actor).trim());
}

/** Whether a row begins or resumes implementation, rather than sending work back to it. */
function isImplementing(row: TransitionRow): boolean {
  const isSentBack = row.reviewRef !== null && wpStateFor(row.from).progressBucket === 'review';
  return (row.to === Lane.Claimed || row.to === Lane.InProgress) && !isSentBack && !isRollback(row);
}

/** Who last took a work package on. `rows` are its applied transitions. */
export function latestImplementer(rows: readonly TransitionRow[]): Actor | null {
  const row = rows.findLast(
    (move) => isImplementing(move) && !isMadeUp(move) && !isAnonymous(move.actor),
  );
  return row ? actorOf(row) : null;
}
