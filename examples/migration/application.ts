import type { Mission } from 'worklanes';
import { strangle, type Mismatch, type StranglerMode } from 'worklanes/legacy';
import * as after from './after.js';
import * as before from './before.js';
import type { Card, Move } from './card.js';

export type Application = typeof before;

/** The slice in which each consumer is migrated. */
const SLICES: Record<keyof Application, number> = {
  kanbanStatus: 1,
  route: 2,
  launchPlan: 2,
  overridesRejection: 3,
  describeTask: 3,
  notReadyToMerge: 4,
  recoveryMoves: 4,
};

/** The application with each slice in the given mode. */
export function assemble(
  modeOf: (slice: number) => StranglerMode,
  onMismatch: (consumer: string, mismatch: Mismatch<unknown, unknown>) => void,
): Application {
  const consumers = (Object.keys(SLICES) as (keyof Application)[]).map((name) => [
    name,
    strangle<never[], unknown>({
      old: before[name],
      new: after[name],
      mode: modeOf(SLICES[name]),
      onMismatch: (mismatch) => onMismatch(name, mismatch),
    }),
  ]);
  return Object.fromEntries(consumers) as Application;
}

/** Calls every consumer on a mission, as the application would in use. Gives the number of calls. */
export function exercise(app: Application, mission: Mission, logText: string): number {
  const cards = mission.workPackages.map(({ id, lane, metadata }): Card => ({
    id,
    lane,
    frontmatter: metadata?.frontmatter ?? {},
  }));
  const moves = mission.log.transitions.map(({ from, to, force }): Move => ({
    from_lane: from,
    to_lane: to,
    force,
  }));
  return [
    app.kanbanStatus(cards),
    app.route(cards),
    app.notReadyToMerge(cards),
    ...cards.flatMap((card) => [
      app.launchPlan(card),
      app.recoveryMoves(card),
      app.describeTask(logText, card.id),
    ]),
    ...moves.slice(1).map((move, index) => app.overridesRejection(moves[index] ?? move, move)),
  ].length;
}
