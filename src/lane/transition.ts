import { err, ok, type Result } from 'neverthrow';
import type { Problem } from '../problem/problem.js';
import type { ForcedContext, GuardContext, TransitionContext } from './context.js';
import {
  checkForce,
  GUARDS,
  REQUIREMENTS,
  type Guard,
  type GuardNeeds,
  type Requirement,
} from './guards.js';
import {
  isDisplayLane,
  LANES,
  parseLane,
  type DisplayLane,
  type Lane,
  type LaneError,
} from './lane.js';
import { wpStateFor, type WPState } from './state.js';
import {
  allowedTargets,
  TRANSITIONS,
  type EDGES,
  type NextLane,
  type Transition,
} from './table.js';

/** The move that was refused. */
export interface RefusedMove {
  readonly from: Lane;
  readonly to: Lane;
  /** The lanes that `from` reaches without force. */
  readonly allowed: readonly Lane[];
}

/** Why a move is refused. The message says what is missing or which lanes are allowed. */
export type TransitionError =
  | LaneError
  | Problem<'illegal-transition' | Exclude<Requirement, 'subtasks-incomplete'>, RefusedMove>
  /** `openSubtasks` is null where only the context was checked, and not a mission. */
  | Problem<
      'subtasks-incomplete',
      RefusedMove & { readonly openSubtasks: readonly string[] | null }
    >;

/** The context that the guard on the edge from `From` to `To` needs. For unions, what all their edges need. */
export type ContextFor<From extends Lane, To extends Lane> = GuardContext &
  ((
    (typeof EDGES)[From] extends Record<To, infer G extends Guard> ? G : never
  ) extends infer Each extends Guard
    ? { [G in Each]: (needs: GuardNeeds[G]) => void }[Each] extends (needs: infer All) => void
      ? All
      : never
    : never);

/** Everything about one pair of lanes that does not depend on the context. */
function describePair(from: Lane, to: Lane) {
  const edge = TRANSITIONS.find((candidate) => candidate.from === from && candidate.to === to);
  const allowed = allowedTargets(from);
  const illegal: TransitionError = Object.freeze({
    code: 'illegal-transition',
    message: `${from} cannot move to ${to}. Allowed: ${allowed.join(', ') || 'none'}.`,
    from,
    to,
    allowed,
  });
  return {
    from,
    to,
    allowed,
    edge,
    illegal,
    state: wpStateFor(to),
    guard: edge && GUARDS[edge.guard],
    forcedGuard: isDisplayLane(to) ? checkForce : undefined,
    refusals: new Map<Requirement, TransitionError>(),
  };
}

/** A pair's refusal is the same each time, so it is made once. */
function refuse(
  { from, to, allowed, refusals }: ReturnType<typeof describePair>,
  code: Requirement,
): TransitionError {
  const move = {
    message: `Moving from ${from} to ${to} needs ${REQUIREMENTS[code]}.`,
    from,
    to,
    allowed,
  };
  const error = Object.freeze(
    code === 'subtasks-incomplete' ? { code, ...move, openSubtasks: null } : { code, ...move },
  );
  refusals.set(code, error);
  return error;
}

const byLane = <T>(valueFor: (lane: Lane) => T): ReadonlyMap<unknown, T> =>
  new Map(LANES.map((lane) => [lane, valueFor(lane)]));

const PAIRS = byLane((from) => byLane((to) => describePair(from, to)));

function withLanes<T>(
  from: unknown,
  to: unknown,
  use: (from: Lane, to: Lane) => Result<T, TransitionError>,
): Result<T, TransitionError> {
  return parseLane(from).andThen((source) =>
    parseLane(to).andThen((target) => use(source, target)),
  );
}

/**
 * Checks a move between lanes known only at run time, and gives the state it leads to.
 *
 * @example
 * ```ts
 * import { checkTransition, Lane } from 'worklanes';
 *
 * const move = checkTransition(Lane.Planned, Lane.Claimed, {});
 * if (move.isErr()) console.log(move.error.code); // actor-required
 * ```
 */
export function checkTransition(
  from: Lane,
  to: Lane,
  context?: TransitionContext,
): Result<WPState, TransitionError> {
  const pair = PAIRS.get(from)?.get(to);
  if (!pair) return checkNames(from, to, context);
  const guard = context?.force === true ? pair.forcedGuard : pair.guard;
  if (!guard) return err(pair.illegal);
  const code = guard(context ?? {});
  return code ? err(pair.refusals.get(code) ?? refuse(pair, code)) : ok(pair.state);
}

/** JavaScript callers pass aliases and misspellings where the types ask for a `Lane`. */
function checkNames(from: unknown, to: unknown, context: TransitionContext | undefined) {
  return withLanes(from, to, (source, target) => checkTransition(source, target, context));
}

/**
 * {@link checkTransition} for lanes known at compile time: a missing edge, or a context that lacks
 * what the guard needs, does not compile. With `force: true` any displayed lane does. Blank text is
 * still refused at run time.
 *
 * @example
 * ```ts
 * import { Lane, transition } from 'worklanes';
 *
 * console.log(transition(Lane.Planned, Lane.Claimed, { actor: 'claude' }).isOk()); // true
 * // @ts-expect-error -- the table has no such edge
 * transition(Lane.Planned, Lane.Done, { actor: 'claude' });
 * ```
 */
export function transition<
  From extends Lane,
  To extends (Force extends true ? DisplayLane : NextLane<From>),
  Force extends boolean = false,
>(
  from: From,
  to: To,
  context: { readonly force?: Force } & NoInfer<
    [Force] extends [false] ? ContextFor<From, To> : ForcedContext
  >,
): Result<WPState<To>, TransitionError> {
  return checkTransition(from, to, context) as Result<WPState<To>, TransitionError>;
}

/** Finds the edge for `{ from, to }`, whose lanes are read as {@link parseLane} reads them. */
export function parseTransition(input: unknown): Result<Transition, TransitionError> {
  const names = (input ?? {}) as { from?: unknown; to?: unknown };
  return withLanes(names.from, names.to, (from, to) => {
    const { edge, illegal } = describePair(from, to);
    return edge ? ok(edge) : err(illegal);
  });
}
