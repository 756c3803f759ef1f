import fc from 'fast-check';
import { expect, it } from 'vitest';
import { missionAt } from 'worklanes';
import { codesOf, missionFrom, move, note, wpFile } from '../support/index.js';
import {
  anyHistory,
  IDS,
  lanesOf,
  missionAfter,
  missionWith,
  rowsOf,
  second,
} from './histories.js';

const RUN = rowsOf([
  [10, 'planned'],
  [20, 'claimed'],
  [30, 'done'],
]);

it('gives the mission that the rows until then would', () => {
  fc.assert(
    fc.property(anyHistory, fc.nat(400), (history, time) => {
      const past = missionAt(missionAfter(history), second(time));
      const cut = history.map((steps) => steps.filter(([at]) => at <= time));
      const { workPackages, lifecycle } = missionAfter(cut);
      expect([past.workPackages, past.lifecycle]).toEqual([workPackages, lifecycle]);
      expect(Object.values(lanesOf(past))).toEqual(
        cut.map((steps) => steps.at(-1)?.[1] ?? 'genesis'),
      );
    }),
  );
});

it('gives the mission itself as of now', () => {
  fc.assert(
    fc.property(anyHistory, (history) => {
      const mission = missionAfter(history);
      expect(missionAt(mission, second(1000))).toBe(mission);
    }),
  );
  const untidy = missionWith(
    [...RUN, move(9, null, 'planned', 'claimed')],
    {},
    { 'lanes.json': '{' },
  );
  expect(codesOf(missionAt(untidy, second(1000)).diagnostics)).toEqual([
    'row-without-wp',
    'lanes-invalid',
  ]);
});

it('goes through the lifecycle, and drops a mark that came later', () => {
  const marks = { accepted_at: second(40).toISOString(), merged_at: second(50).toISOString() };
  const mission = missionWith(RUN, marks, {}, ['WP01']);
  expect([9, 10, 20, 30, 40, 50].map((time) => missionAt(mission, second(time)).lifecycle)).toEqual(
    ['draft', 'planned', 'active', 'finished', 'accepted', 'merged'],
  );
});

it('drops later notes and milestones, and work packages that only later rows name', () => {
  const milestone = { event_type: 'PlanCompleted', timestamp: second(26).toISOString() };
  const mission = missionWith([
    ...RUN,
    note(25, 'WP01', { note: 'Late.' }),
    milestone,
    ...rowsOf([[28, 'planned']], 'WP09', 40),
  ]);
  const [early, late] = [24, 29].map((time) => missionAt(mission, second(time).toISOString()));
  expect([
    early.workPackages[0].status.notes,
    early.log.milestones.length,
    Object.keys(lanesOf(early)),
  ]).toEqual([undefined, 0, IDS]);
  expect([
    late.workPackages[0].status.notes,
    late.log.milestones.length,
    lanesOf(late).WP09,
  ]).toEqual([['Late.'], 1, 'planned']);
});

it("has the diagnostics of today's files, and of the log as it stood", () => {
  const stale = move(25, 'WP01', 'in_review', 'approved');
  const mission = missionWith(
    [...RUN.slice(0, 2), stale, note(99, 'WP01', { note: 'Late.' })],
    {},
    { 'lanes.json': '{' },
  );
  expect(mission.diagnostics).toHaveLength(2);
  expect(missionAt(mission, second(26)).diagnostics).toEqual(mission.diagnostics);
  expect(codesOf(missionAt(mission, second(21)).diagnostics)).toEqual(['lanes-invalid']);
});

it('leaves a mission in an old layout alone', () => {
  const mission = missionFrom({
    'tasks/doing/WP01-part.md': wpFile({ id: 'WP01' }),
    'meta.json': '{"accepted_at":"2026-01-01"}',
  });
  expect(missionAt(mission, '2020-01-01')).toBe(mission);
});

it.each(['soon', new Date(NaN), undefined])('reports %j as no time', (time) => {
  const past = missionAt(missionWith(RUN), time);
  expect([past.lifecycle, past.log.transitions, codesOf(past.diagnostics)]).toEqual([
    'draft',
    [],
    ['invalid-request'],
  ]);
});
