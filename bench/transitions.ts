import {
  checkTransition,
  DISPLAY_LANES,
  TRANSITIONS,
  type Lane,
  type TransitionContext,
} from 'worklanes';
import { fromContext, validateTransition } from 'worklanes/legacy';
import { createActor, createMachine } from 'xstate';
import { GUARDS } from '../src/lane/guards.js';
import { measure, verdict } from './measure.js';

const review = { reviewer: 'rev', verdict: 'approved', reference: 'ref-1' } as const;

const CONTEXTS: TransitionContext[] = [
  { actor: 'ann' },
  {
    actor: 'ann',
    workspaceContext: 'here',
    subtasksComplete: true,
    implementationEvidencePresent: true,
    reason: 'why',
    reviewRef: 'ref-1',
    reviewResult: review,
    evidence: { review },
  },
];

/** The same table with the same guard functions. */
function snapshotIn(initial: Lane) {
  const edgesFrom = (lane: Lane) =>
    TRANSITIONS.filter(({ from }) => from === lane).map(
      ({ to, guard }) =>
        [
          to,
          { target: to, guard: ({ event }: { event: TransitionContext }) => !GUARDS[guard](event) },
        ] as const,
    );
  const states = Object.fromEntries(
    DISPLAY_LANES.map((lane) => [lane, { on: Object.fromEntries(edgesFrom(lane)) }]),
  );
  return createActor(createMachine({ initial, states } as never)).getSnapshot();
}

const REPEATS = 500;

export async function benchTransitions(): Promise<void> {
  const everyPair = DISPLAY_LANES.flatMap((from) => DISPLAY_LANES.map((to) => ({ from, to })));
  const edges = everyPair.filter((pair) =>
    TRANSITIONS.some(({ from, to }) => from === pair.from && to === pair.to),
  );
  for (const [name, pairs] of [
    ['edges', edges],
    ['all pairs', everyPair],
  ] as const) {
    const moves = pairs.flatMap(({ from, to }) =>
      CONTEXTS.map((context) => ({
        from,
        to,
        context,
        record: fromContext(context),
        snapshot: snapshotIn(from),
        event: { type: to, ...context },
      })),
    );
    const allowed = [0, 0, 0];
    // Three loops rather than one helper, so that each call site sees one function, as a user's does.
    const times = await measure([
      () => {
        let count = 0;
        for (let turn = 0; turn < REPEATS; turn++)
          for (const { from, to, context } of moves)
            if (checkTransition(from, to, context).isOk()) count++;
        allowed[0] = count;
      },
      () => {
        let count = 0;
        for (let turn = 0; turn < REPEATS; turn++)
          for (const { snapshot, event } of moves) if (snapshot.can(event)) count++;
        allowed[1] = count;
      },
      () => {
        let count = 0;
        for (let turn = 0; turn < REPEATS; turn++)
          for (const { from, to, record } of moves)
            if (validateTransition(from, to, record).ok) count++;
        allowed[2] = count;
      },
    ]);
    if (new Set(allowed).size !== 1)
      throw new Error('The three disagree on which moves are allowed.');
    const [typed = NaN, xstate = NaN, legacy = NaN] = times.map(
      (ms) => ms / REPEATS / moves.length,
    );
    verdict(`\`checkTransition\`, ${name}`, 'XState `can`', [typed, xstate], { timesFaster: 10 });
    verdict(`Legacy \`validateTransition\`, ${name}`, '`checkTransition`', [legacy, typed], {
      atMost: 2,
    });
  }
}
