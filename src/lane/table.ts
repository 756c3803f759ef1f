import type { Brand } from '../schema/brand.js';
import type { Guard } from './guards.js';
import { Lane, LANES, mapLanes } from './lane.js';

const STOPS = { [Lane.Blocked]: 'none', [Lane.Canceled]: 'none' } as const;

/** Source lane, then target lane, then guard. Every other form of the table derives from this. */
export const EDGES = {
  [Lane.Genesis]: { [Lane.Planned]: 'none', [Lane.Canceled]: 'none' },
  [Lane.Uninitialized]: {},
  [Lane.Planned]: { [Lane.Claimed]: 'actor', ...STOPS },
  [Lane.Claimed]: { [Lane.InProgress]: 'workspace', ...STOPS },
  [Lane.InProgress]: {
    [Lane.Planned]: 'reason',
    [Lane.ForReview]: 'work-complete',
    [Lane.Approved]: 'approval-evidence',
    ...STOPS,
  },
  [Lane.ForReview]: { [Lane.InReview]: 'actor', ...STOPS },
  [Lane.InReview]: {
    [Lane.Planned]: 'review-result',
    [Lane.InProgress]: 'review-result',
    [Lane.Approved]: 'approving-result',
    [Lane.Done]: 'approving-result',
    [Lane.Blocked]: 'review-result',
    [Lane.Canceled]: 'review-result',
  },
  [Lane.Approved]: {
    [Lane.Planned]: 'review-ref',
    [Lane.InProgress]: 'review-ref',
    [Lane.Done]: 'approval-evidence',
    ...STOPS,
  },
  [Lane.Done]: {},
  [Lane.Blocked]: { [Lane.InProgress]: 'none', [Lane.Canceled]: 'none' },
  [Lane.Canceled]: {},
} as const satisfies Record<Lane, Partial<Record<Lane, Guard>>>;

/** The lanes that `From` reaches without force. For a union, those that all its members reach. */
export type NextLane<From extends Lane> = Extract<Lane, keyof (typeof EDGES)[From]>;

/** An edge of {@link TRANSITIONS}. Get one from there or from {@link parseTransition}. */
export interface Transition extends Brand<'Transition'> {
  readonly from: Lane;
  readonly to: Lane;
  readonly guard: Guard;
}

/** The type of {@link TRANSITIONS}. */
export type TransitionTable = readonly Transition[] & Brand<'TransitionTable'>;

/** The 29 moves that need no force, each with its guard. */
export const TRANSITIONS = Object.freeze(
  LANES.flatMap((from) =>
    Object.entries(EDGES[from]).map(
      ([to, guard]) => Object.freeze({ from, to, guard }) as Transition,
    ),
  ),
) as TransitionTable;

const TARGETS = mapLanes((from) => Object.freeze(Object.keys(EDGES[from]) as Lane[]));

/** The lanes that `from` reaches without force. A guard may still refuse the move. */
export function allowedTargets(from: Lane): readonly Lane[] {
  return TARGETS[from];
}
