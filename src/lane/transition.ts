import { err, ok, type Result } from 'neverthrow';
import type { UnionToIntersection } from 'type-fest';
import type { TransitionContext } from './context.js';
import { checkForce, GUARDS, REQUIREMENTS, type GuardNeeds, type Requirement } from './guards.js';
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

/** Why a move is refused. The message says what is missing or which lanes are allowed. */
export type TransitionError =
  | LaneError
  | {
      readonly code: 'illegal-transition' | Requirement;
      readonly message: string;
      readonly from: Lane;
      readonly to: Lane;
      /** The lanes that `from` reaches without force. */
      readonly allowed: readonly Lane[];
    };

type GuardOn<From extends Lane, To extends Lane> =
  (typeof EDGES)[From] extends Record<To, infer G extends keyof GuardNeeds> ? G : never;

/** The context that the guard on the edge from `From` to `To` needs. */
export type ContextFor<From extends Lane, To extends NextLane<From>> = TransitionContext &
  UnionToIntersection<GuardNeeds[GuardOn<From, To>]>;

/** The context of a forced move. */
export interface ForcedContext extends TransitionContext {
  readonly force: true;
  readonly actor: string;
  readonly reason: string;
}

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
    needs: `Moving from ${from} to ${to} needs `,
  };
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

/** Checks a move between lanes known only at run time, and gives the state it leads to. */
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
  if (!code) return ok(pair.state);
  const message = `${pair.needs}${REQUIREMENTS[code]}.`;
  return err({ code, message, from, to, allowed: pair.allowed });
}

/** JavaScript callers pass aliases and misspellings where the types ask for a `Lane`. */
function checkNames(from: unknown, to: unknown, context: TransitionContext | undefined) {
  return withLanes(from, to, (source, target) => checkTransition(source, target, context));
}

/** Forces a move to any displayed lane. */
export function transition<To extends DisplayLane>(
  from: Lane,
  to: To,
  context: ForcedContext,
): Result<WPState<To>, TransitionError>;
/**
 * {@link checkTransition} for lanes known at compile time: a missing edge, or a context that lacks
 * what the guard needs, does not compile. Blank text is still refused at run time.
 */
export function transition<From extends Lane, To extends NextLane<From>>(
  from: From,
  to: To,
  context: ContextFor<From, To>,
): Result<WPState<To>, TransitionError>;
export function transition(from: Lane, to: Lane, context: TransitionContext) {
  return checkTransition(from, to, context);
}

/** Finds the edge for `{ from, to }`, whose lanes are read as {@link parseLane} reads them. */
export function parseTransition(input: unknown): Result<Transition, TransitionError> {
  const names = (input ?? {}) as { from?: unknown; to?: unknown };
  return withLanes(names.from, names.to, (from, to) => {
    const { edge, illegal } = describePair(from, to);
    return edge ? ok(edge) : err(illegal);
  });
}
