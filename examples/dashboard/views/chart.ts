import { isDisplayLane, missionAt, type Mission } from 'worklanes';
import { totalsByColumn } from './columns.js';

export type ChartView = ReturnType<typeof chartView>;

const STEPS = 60;

/** The size of each column at even steps from the first move to the last. Empty without a move. */
export function chartView(mission: Mission) {
  const moves = mission.log.transitions
    .map(({ instant }) => Date.parse(instant))
    .sort((a, b) => a - b);
  const [first, last] = [moves[0], moves.at(-1)];
  if (first === undefined || last === undefined) return [];
  const scheduled = new Set(
    mission.workPackages.flatMap(({ id, lane }) => (isDisplayLane(lane) ? id : [])),
  );
  // A row's time is finer than a Date, so the last step lies a millisecond after it.
  const span = last + 1 - first;
  return Array.from({ length: STEPS + 1 }, (_, step) => {
    const time = first + Math.max(1, Math.round((span * step) / STEPS));
    // Work joins the chart when it is scheduled. Work that never was counts from the start.
    const known = missionAt(mission, new Date(time)).workPackages.filter(
      ({ id, lane }) => isDisplayLane(lane) || !scheduled.has(id),
    );
    return { time, totals: totalsByColumn(known) };
  });
}
