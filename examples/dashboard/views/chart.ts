import { boardOf, missionAt, type Mission } from 'worklanes';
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
  // A row's time is finer than a Date, so the last step lies a millisecond after it.
  const span = last + 1 - first;
  return Array.from({ length: STEPS + 1 }, (_, step) => {
    const time = first + Math.max(1, Math.round((span * step) / STEPS));
    const { counts } = boardOf(missionAt(mission, new Date(time)));
    return { time, totals: totalsByColumn(counts) };
  });
}
