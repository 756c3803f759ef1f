import fc from 'fast-check';
import { expect, it } from 'vitest';
import { reduceLog } from 'worklanes';
import { codesOf, logOf, logText, missionOf, move, timeAt } from '../support/index.js';

const verdict = (actor, word) => ({
  actor,
  review_result: { reviewer: actor, verdict: word, reference: 'pr' },
});

/** The moves of one work package, each with the seconds since the one before. */
const histories = fc
  .record({
    rejections: fc.array(fc.constantFrom('planned', 'planned', 'in_progress'), { maxLength: 2 }),

    shares: fc.array(fc.noBias(fc.integer({ min: 1, max: 1000 })), {
      minLength: 20,
      maxLength: 20,
    }),
    stop: fc.noBias(fc.integer({ min: 0, max: 3 })),
    skew: fc.noBias(fc.integer({ min: -300, max: 300 })),
  })
  .map(({ rejections, shares, stop, skew }) => {
    // The longest wait before each move, in seconds.
    const start = [
      ['claimed', 600],
      ['in_progress', 2],
    ];
    const review = [
      ['for_review', 3600],
      ['in_review', 600, { actor: 'rita' }],
    ];
    const steps = [
      ['planned', 1],
      ...start,
      ...rejections.flatMap((to) => [
        ...review,
        [to, 1800, verdict('rita', 'changes_requested')],
        ...(to === 'planned' ? start : []),
      ]),
      ...review,
      ['approved', 1800, verdict('rita', 'approved')],
      ['done', 3600, { actor: 'merge' }],
    ];
    let [from, time] = ['genesis', 1000];
    return steps.slice(0, steps.length - stop).map(([to, longest, extra = {}], index) => {
      time += Math.ceil((longest * shares[index]) / 1000);
      const row = move(index, 'WP01', from, to, {
        ...extra,
        at: timeAt(time + (extra.actor === 'rita' ? skew : 0)),
      });
      from = to;
      return row;
    });
  });

const laneOf = (rows, rules) => reduceLog(logOf(rows), { rules }).workPackages[0].lane;

it("lags no more than the latest row does, when the reviewer's clock is off by up to five minutes", () => {
  const samples = fc.sample(fc.noBias(histories), 4000);
  const wrong = (rules) =>
    samples.filter((rows) => laneOf(rows, rules) !== rows.at(-1).to_lane).length;
  expect([wrong('causal'), wrong('chronological')]).toEqual([143, 151]);
});

it('never lets a stale approval hide a rejection before a merge', () => {
  const second = fc.integer({ min: -300, max: 3000 });
  const rivals = fc.record({
    times: fc.tuple(second, second, second, second),
    to: fc.constantFrom('planned', 'in_progress'),
    isResubmitted: fc.boolean(),
  });
  fc.assert(
    fc.property(rivals, ({ times, to, isResubmitted }) => {
      const stamps = [times.slice(0, 2), times.slice(2)].flatMap((pair) =>
        pair.toSorted((a, b) => a - b).map((time, index) => time + index),
      );
      const at = (index) => ({ at: timeAt(1000 + stamps[index]) });
      const rework = (to === 'planned' ? ['planned', 'claimed'] : []).concat(
        'in_progress',
        'for_review',
      );
      const rows = [
        move(0, 'WP01', 'genesis', 'in_progress'),
        move(1000, 'WP01', 'in_progress', 'for_review'),
        move(1, 'WP01', 'for_review', 'in_review', { actor: 'rita', ...at(0) }),
        move(2, 'WP01', 'in_review', to, { ...verdict('rita', 'changes_requested'), ...at(1) }),
        move(3, 'WP01', 'for_review', 'in_review', { actor: 'rex', ...at(2) }),
        move(4, 'WP01', 'in_review', 'approved', { ...verdict('rex', 'approved'), ...at(3) }),
        ...(isResubmitted
          ? rework.slice(1).map((lane, index) => move(5000 + index, 'WP01', rework[index], lane))
          : []),
      ];
      // A rejection that is stamped before the submission cannot be told from an earlier round's.
      fc.pre(stamps[1] > 0);
      expect(laneOf(rows, 'causal')).not.toBe('approved');
    }),
    { numRuns: 2000 },
  );
});

it.each([
  [3, 'done'],
  [6, 'planned'],
])('reports a rejection at second %i that crosses a merge', (second, lane) => {
  const rows = [
    move(1, 'WP01', 'genesis', 'in_review'),
    move(4, 'WP01', 'in_review', 'approved', verdict('rex', 'approved')),
    move(5, 'WP01', 'approved', 'done', { actor: 'merge' }),
    move(second, 'WP01', 'in_review', 'planned', verdict('rita', 'changes_requested')),
  ];
  const { workPackages, diagnostics } = missionOf([{ id: 'WP01' }], {
    'status.events.jsonl': logText(rows),
  });
  expect([workPackages[0].lane, codesOf(diagnostics)]).toEqual([lane, ['merged-over-rejection']]);
});
