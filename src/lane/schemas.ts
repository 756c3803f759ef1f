import { err, ok } from 'neverthrow';
import type * as z from 'zod/mini';
import { schemaFrom } from '../input/schema.js';
import { parseLane, type Lane } from './lane.js';
import { parseWPState, type WPState } from './state.js';
import { TRANSITIONS, type Transition, type TransitionTable } from './table.js';
import { parseTransition } from './transition.js';

/** {@link parseLane} as a zod schema. */
export const laneSchema: z.ZodMiniType<Lane> = /* @__PURE__ */ schemaFrom(parseLane);

/** {@link parseWPState} as a zod schema. */
export const wpStateSchema: z.ZodMiniType<WPState> = /* @__PURE__ */ schemaFrom(parseWPState);

/** {@link parseTransition} as a zod schema. */
export const transitionSchema: z.ZodMiniType<Transition> =
  /* @__PURE__ */ schemaFrom(parseTransition);

/** Accepts a copy of {@link TRANSITIONS}, such as one after a JSON round trip, and no other table. */
export const transitionTableSchema: z.ZodMiniType<TransitionTable> = /* @__PURE__ */ schemaFrom(
  (input) => {
    const edges = Array.isArray(input)
      ? input.map((edge) => parseTransition(edge).unwrapOr(null))
      : [];
    return edges.length === TRANSITIONS.length && TRANSITIONS.every((edge) => edges.includes(edge))
      ? ok(TRANSITIONS)
      : err({ message: `The table must hold exactly the ${TRANSITIONS.length} known edges.` });
  },
);
