import { actorName, type ActorDetails, type WPRowBase } from './rows.js';

/** Who acts: a name, `tool:model:profile:role`, or the parts of an agent, such as `{ tool: 'claude' }`. */
export type Actor =
  string | { readonly [Part in keyof ActorDetails]?: ActorDetails[Part] | undefined };

/** The actor of a row, in the form in which it was written. */
export function actorOf({ actor, actorDetails }: WPRowBase): Actor {
  return actorDetails ?? actor;
}

/** Spec Kitty stores a marker such as `__resolved_model_absent__` where it has no value. */
export function isMarker(text: string | null | undefined): boolean {
  return typeof text === 'string' && /^__\w+__$/.test(text);
}

/** Text that starts with a colon, or has over four parts, is one name. */
function split(text: string): Exclude<Actor, string> {
  const parts = text.split(':', 5).map((part) => part.trim() || null);
  if (text.startsWith(':') || parts.length > 4) return { tool: text };
  const [tool, model, profile, role] = parts;
  return { tool, model, profile, role };
}

export function partsOf(actor: Actor): ActorDetails {
  const parts = typeof actor === 'string' ? split(actor) : { ...actor };
  const { tool = null, model = null, profile = null, role = null } = parts;
  return { ...parts, tool, model, profile, role };
}

/** An agent's tool, model and profile. One that is not known is empty. */
function identityOf(actor: Actor): string[] {
  const parts = partsOf(actor);
  const known = (part: string | null) => (isMarker(part) || part === 'unknown-model' ? null : part);
  return [actorName(parts), known(parts.model), known(parts.profile)].map(
    (part) => part?.trim().replaceAll(':', '%3A') ?? '',
  );
}

/**
 * One spelling for an agent: `tool:model:profile`, as far as those are known. Given several
 * spellings of it, each part comes from the first that has it.
 */
export function agentName(...spellings: readonly [Actor, ...Actor[]]): string {
  const parts = spellings
    .map(identityOf)
    .reduce((first, other) => first.map((part, index) => part || (other[index] ?? '')));
  return parts.join(':').replace(/:+$/, '');
}

/**
 * Two actors are one agent when their tools are equal, unless they name different models or
 * different profiles.
 *
 * @example
 * ```ts
 * import { isSameAgent } from 'worklanes';
 *
 * console.log(isSameAgent('claude:opus:backend:implementer', { tool: 'claude' })); // true
 * console.log(isSameAgent('claude:opus', 'claude:sonnet')); // false
 * ```
 */
export function isSameAgent(a: Actor, b: Actor): boolean {
  const [[tool, ...details], [otherTool, ...others]] = [identityOf(a), identityOf(b)];
  return (
    tool === otherTool &&
    details.every((part, index) => !part || !others[index] || part === others[index])
  );
}

/** Whether this is a name that Spec Kitty records when it does not know who is working. */
export function isAnonymous(actor: Actor): boolean {
  const name = actorName(actor).trim();
  return ['', 'implement-command', 'unknown'].includes(name) || isMarker(name);
}
