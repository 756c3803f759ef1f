import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { flowOf } from 'worklanes';
import { codesOf, move } from '../support/index.js';
import { anyHistory, missionAfter, missionWith, rowsOf, second } from './histories.js';

const now = second(1000);
const flowOfRows = (rows) => flowOf(missionWith(rows), { now }).workPackages[0];
const flow = (...steps) => flowOfRows(rowsOf(steps));

const SUBMITTED = [
  [0, 'planned'],
  [10, 'claimed'],
  [11, 'in_progress'],
  [40, 'for_review'],
];
const APPROVED = [...SUBMITTED, [50, 'in_review'], [70, 'approved']];
const FEEDBACK = { review_ref: 'review-cycle://001-demo/WP01-part/review-cycle-1.md' };
const FORCED = { force: true, reason: 'By hand.' };
const BACKFILL = { actor: 'migration:backfill', force: true, reason: 'Filled in.' };
const UNKNOWN = { leadTimeMs: null, cycleTimeMs: null, rejections: null, isFirstPass: null };

describe('one work package', () => {
  it('measures a straight run', () => {
    expect(flow(...APPROVED, [100, 'done'])).toEqual({
      id: 'WP01',
      timeInLane: {
        planned: 10_000,
        claimed: 1000,
        in_progress: 29_000,
        for_review: 10_000,
        in_review: 20_000,
        approved: 30_000,
      },
      leadTimeMs: 70_000,
      cycleTimeMs: 60_000,
      rejections: 0,
      isFirstPass: true,
    });
  });

  it('knows nothing without rows', () => {
    expect(flow()).toEqual({ id: 'WP01', timeInLane: {}, ...UNKNOWN });
  });

  it('runs an open stay until now, and has no finish yet', () => {
    expect(flow(...SUBMITTED)).toMatchObject({
      ...UNKNOWN,
      rejections: 0,
      timeInLane: { for_review: 960_000 },
    });
    expect(flow([0, 'planned'], [5, 'canceled']).timeInLane).toEqual({ planned: 5000 });
  });

  it.each([
    ['a withdrawal', [[60, 'in_progress', { ...FORCED, review_ref: 'force-override' }]], 0],
    [
      'an unblocking',
      [
        [50, 'blocked'],
        [60, 'planned', FEEDBACK],
      ],
      0,
    ],
    [
      'a verdict with no file',
      [
        [
          60,
          'planned',
          { review_result: { reviewer: 'rex', verdict: 'changes_requested', reference: 'PR 7' } },
        ],
      ],
      1,
    ],
  ])('after %s has %j', (_, steps, rejections) => {
    expect(flow(...SUBMITTED, ...steps).rejections).toBe(rejections);
  });

  it.each([
    ['for_review', 'planned'],
    ['for_review', 'in_progress'],
    ['in_review', 'planned'],
    ['in_review', 'claimed'],
    ['in_review', 'in_progress'],
  ])('counts %s to %s as a rejection', (from, to) => {
    expect(
      flow(...SUBMITTED, [50, from], [60, to, from === 'for_review' && FEEDBACK], [90, 'approved']),
    ).toMatchObject({
      rejections: 1,
      isFirstPass: false,
      cycleTimeMs: 80_000,
    });
  });

  it.each([
    [FEEDBACK, 1],
    [{ review_ref: 'force-override' }, 0],
    [{}, 0],
  ])('counts a move back from in_progress with %j as %i rejections', (fields, count) => {
    expect(flow(...SUBMITTED.slice(0, 3), [20, 'planned', fields]).rejections).toBe(count);
  });

  it('counts neither a block nor a second feedback file', () => {
    expect(flow(...SUBMITTED, [50, 'blocked']).rejections).toBe(0);
    expect(
      flow(...SUBMITTED, [50, 'planned', FEEDBACK], [60, 'planned', { ...FEEDBACK, ...FORCED }])
        .rejections,
    ).toBe(1);
  });

  it('takes leaving approved as a reopening, and finishes at the last approval', () => {
    expect(
      flow(...APPROVED, [80, 'planned', FEEDBACK], [200, 'approved'], [300, 'done']),
    ).toMatchObject({
      rejections: 0,
      isFirstPass: true,
      leadTimeMs: 200_000,
      timeInLane: { approved: 110_000 },
    });
  });
});

describe('traps', () => {
  it.each(['action-review-claim', 'workflow-review-claim'])('reads %s as a review', (marker) => {
    const claim = [50, 'in_progress', { review_ref: marker }];
    expect(flow(...SUBMITTED, claim, [70, 'approved'])).toEqual(flow(...APPROVED));
    expect(flow(...SUBMITTED, claim, [70, 'planned']).rejections).toBe(1);
    expect(flow([0, 'planned'], claim, [70, 'done']).cycleTimeMs).toBeNull();
  });

  it('gives skipped lanes no stay, and ignores forced rows within a lane and from_lane', () => {
    const result = flow(
      [0, 'planned'],
      [5, 'planned', FORCED],
      [20, 'done', { ...FORCED, from_lane: 'in_review' }],
    );
    expect(result.timeInLane).toEqual({ planned: 20_000 });
    expect(result).toMatchObject({ leadTimeMs: 20_000, cycleTimeMs: null, rejections: 0 });
  });

  it('keeps the microseconds of a batch, whatever the order of the lines', () => {
    const at = (micros) => ({ at: `2026-01-01T00:00:10.00000${micros}+00:00` });
    const { timeInLane } = flowOfRows(
      rowsOf([
        [0, 'planned'],
        [10, 'claimed', at(1)],
        [10, 'in_progress', at(3)],
      ]).reverse(),
    );
    expect(timeInLane.claimed).toBeCloseTo(0.002, 3);
  });

  it('passes over a backfill that borrows the time of a real row', () => {
    const borrowed = move(50, 'WP01', 'planned', 'claimed', {
      ...BACKFILL,
      at: second(0).toISOString(),
      force: false,
    });
    expect(flowOfRows([...rowsOf(APPROVED), borrowed])).toEqual(flow(...APPROVED));
  });

  it('does not run a stay until now when a backfill has ended it', () => {
    expect(flow(...SUBMITTED, [60, 'done', BACKFILL])).toMatchObject({
      timeInLane: { in_progress: 29_000, for_review: null },
      leadTimeMs: null,
      isFirstPass: null,
    });
  });

  it.each([
    { actor: 'migration' },
    { reason: 'historical_frontmatter_to_jsonl:v1' },
    { reason: 'historical migration' },
    { reason: 'bootstrap from frontmatter' },
    { reason: 'sync from frontmatter' },
    { reason: 'backfill: late' },
    { actor: 'migration', at: '2025-12-31' },
  ])('takes no time from a row with %j', (fields) => {
    expect(flow([0, 'done', fields])).toEqual({ id: 'WP01', timeInLane: {}, ...UNKNOWN });
    expect(flow([0, 'planned', fields], ...APPROVED.slice(1))).toMatchObject({
      timeInLane: { planned: null, claimed: 1000 },
      leadTimeMs: null,
      cycleTimeMs: 60_000,
    });
  });

  it('takes no approval or rejection from a made-up row', () => {
    const madeUp = { reason: 'sync from frontmatter' };
    expect(flow(...SUBMITTED, [50, 'approved', madeUp])).toMatchObject({
      ...UNKNOWN,
      rejections: 0,
    });
    expect(flow(...SUBMITTED, [50, 'planned', madeUp], [60, 'claimed'])).toMatchObject({
      rejections: 0,
      timeInLane: { planned: null },
    });
  });

  it('believes a row that only has migration_original_actor', () => {
    const fields = { policy_metadata: { migration_original_actor: 'migration' } };
    expect(flow([0, 'planned', fields], ...APPROVED.slice(1))).toEqual(flow(...APPROVED));
  });

  it('leaves out a row that was set aside, and gives no negative time', () => {
    const stale = [80, 'approved', { from_lane: 'in_review' }];
    expect(flow(...SUBMITTED, [50, 'in_review'], [60, 'planned'], stale)).toMatchObject({
      ...UNKNOWN,
      rejections: 1,
    });
    expect(flow([2000, 'planned']).timeInLane).toEqual({ planned: null });
  });
});

describe('a mission', () => {
  it('sums what is known', () => {
    const mission = missionWith([
      ...rowsOf([
        [0, 'planned'],
        [10, 'claimed'],
        [20, 'done'],
      ]),
      ...rowsOf(
        [
          [0, 'planned'],
          [10, 'claimed'],
          [20, 'for_review'],
          [30, 'planned', FEEDBACK],
          [50, 'done'],
        ],
        'WP02',
        10,
      ),
      ...rowsOf([[0, 'planned', { actor: 'migration' }]], 'WP03', 20),
    ]);
    expect(flowOf(mission, { now })).toMatchObject({
      timeInLane: { planned: 40_000, claimed: 20_000, for_review: 10_000 },
      medianLeadTimeMs: 35_000,
      medianCycleTimeMs: 25_000,
      rejections: 1,
      firstPassRate: 0.5,
      diagnostics: [],
    });
    expect(flowOf(missionWith([]), { now })).toMatchObject({
      medianLeadTimeMs: null,
      medianCycleTimeMs: null,
      rejections: null,
      firstPassRate: null,
    });
  });

  it.each([{ now: 'soon' }, { now: new Date(NaN) }, undefined])(
    'reports %j as no time',
    (options) => {
      const { workPackages, diagnostics } = flowOf(missionWith(rowsOf(SUBMITTED)), options);
      expect(codesOf(diagnostics)).toEqual(['invalid-request']);
      expect(workPackages[0].timeInLane).toMatchObject({ planned: 10_000, for_review: null });
    },
  );

  it('splits the whole span among the lanes', () => {
    fc.assert(
      fc.property(anyHistory, (history) => {
        for (const [index, one] of flowOf(missionAfter(history), { now }).workPackages.entries()) {
          const steps = history[index];
          const lane = steps.at(-1)?.[1];
          const arrival = steps[steps.findLastIndex((step) => step[1] !== lane) + 1];
          const end = ['done', 'canceled'].includes(lane) ? arrival[0] : 1000;
          const total = Object.values(one.timeInLane).reduce((a, b) => a + b, 0);
          expect(total).toBe((end - (steps[0]?.[0] ?? end)) * 1000);
          expect(one.cycleTimeMs ?? 0).toBeLessThanOrEqual(one.leadTimeMs ?? Infinity);
        }
      }),
    );
  });
});
