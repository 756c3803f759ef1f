import { err, ok } from 'neverthrow';
import * as z from 'zod/mini';
import type { Unbranded } from '../schema/brand.js';
import { brandedSchema, nameAmong, type ShapeOf } from '../schema/branded-schema.js';
import { Lane, LANES, parseLane } from './lane.js';
import { parseWPState, wpStateFor, type WPState } from './state.js';
import { TRANSITIONS, type Transition, type TransitionTable } from './table.js';
import { parseTransition } from './transition.js';

const laneForms = () => ({ input: nameAmong(LANES), output: z.enum(Lane) });

/** {@link parseLane} as a zod schema. */
export const laneSchema: z.ZodMiniType<Lane> = /* @__PURE__ */ brandedSchema(parseLane, laneForms);

/** {@link parseWPState} as a zod schema. */
export const wpStateSchema: z.ZodMiniType<WPState> = /* @__PURE__ */ brandedSchema(
  parseWPState,
  () => {
    const { input: name, output: lane } = laneForms();
    const states = LANES.map(wpStateFor);
    const shape = {
      lane,
      isTerminal: z.boolean(),
      isBlocked: z.boolean(),
      isRunAffecting: z.boolean(),
      isMergeReady: z.boolean(),
      progressBucket: z.enum(states.map(({ progressBucket }) => progressBucket)),
      displayCategory: z.enum(states.map(({ displayCategory }) => displayCategory)),
    } satisfies ShapeOf<WPState>;
    return {
      input: z.union([z.looseObject({ lane: name }), name]),
      output: z.object(shape).check(z.overwrite((state) => wpStateFor(state.lane))),
    };
  },
);

/** {@link parseTransition} as a zod schema. */
export const transitionSchema: z.ZodMiniType<Transition> = /* @__PURE__ */ brandedSchema(
  parseTransition,
  transitionForms,
);

function transitionForms() {
  const { input: name, output: lane } = laneForms();
  const shape = {
    from: lane,
    to: lane,
    guard: z.enum(TRANSITIONS.map(({ guard }) => guard)),
  } satisfies ShapeOf<Transition>;
  return {
    input: z.looseObject({ from: name, to: name }),
    output: z.object(shape).check(z.overwrite((edge) => parseTransition(edge).unwrapOr(edge))),
  };
}

function parseTable(input: unknown) {
  const edges = Array.isArray(input)
    ? input.map((edge) => parseTransition(edge).unwrapOr(null))
    : [];
  return edges.length === TRANSITIONS.length && TRANSITIONS.every((edge) => edges.includes(edge))
    ? ok(TRANSITIONS)
    : err({ message: `The table must hold exactly the ${TRANSITIONS.length} known edges.` });
}

/** Accepts a copy of {@link TRANSITIONS}, such as one after a JSON round trip, and no other table. */
export const transitionTableSchema: z.ZodMiniType<TransitionTable> = /* @__PURE__ */ brandedSchema(
  parseTable,
  () => {
    const { input, output } = transitionForms();
    return {
      input: z.array(input),
      output: z
        .readonly(z.array(output))
        .check(z.overwrite((): readonly Unbranded<Transition>[] => TRANSITIONS)),
    };
  },
);
