import { describe, expect, it } from 'vitest';
import {
  boardOf,
  columnsOf,
  dependencyGraphOf,
  isArbiterOverride,
  isPhaseFinished,
  LANES,
  mergeReadinessOf,
} from 'worklanes';
import { nextStep, progressOf, recoveryFor, reviewAlertsOf, unmetDependencies } from 'worklanes';
import {
  camelKeys,
  codesOf,
  idsOf,
  missionFrom,
  missionOf,
  timeAt,
  vectors,
  wpFile,
} from '../support/index.js';

const fromLog = (log) =>
  missionFrom({ 'status.events.jsonl': log, 'tasks/WP01.md': wpFile({ id: 'WP01' }) });
const nonZero = (counts) =>
  Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0));
describe('progress', () => {
  it.each(vectors('progress'))('$name', ({ lanes, wp_weights, lane_weights, expected }) => {
    const wps = Object.entries(lanes).map(([id, lane]) => ({ id, lane }));
    const progress = progressOf(wps, { workPackages: wp_weights, lanes: lane_weights });
    expect(progress).toMatchObject({ total: expected.total_count, done: expected.done_count });
    expect(progress.weightedPercent).toBeCloseTo(expected.raw, 10);
    expect(progress.donePercent).toBeCloseTo(expected.done_percentage, 3);
  });
});

describe('the board', () => {
  const KINDS = { implement: 'implement', review: 'review', accept: 'merge', done: 'complete' };

  it.each(vectors('board'))('$name', ({ wps, expected }) => {
    const mission = missionOf(wps);
    const { counts, buckets, progress, ready } = boardOf(mission);
    const { kanban, unsatisfied, claimable, advance } = expected;
    expect(nonZero(counts)).toEqual(kanban.by_lane);
    expect([
      progress.total,
      progress.done,
      buckets.in_flight.length + buckets.review.length,
      buckets.not_started.length,
    ]).toEqual([
      kanban.total_wps,
      kanban.done_count,
      kanban.in_progress_count,
      kanban.planned_count,
    ]);
    expect(Math.abs(progress.weightedPercent - kanban.weighted_percentage)).toBeLessThan(0.0501);
    expect(Math.abs(progress.donePercent - kanban.done_percentage)).toBeLessThan(0.0501);
    expect(
      Object.fromEntries(mission.workPackages.map((wp) => [wp.id, unmetDependencies(mission, wp)])),
    ).toEqual(unsatisfied);
    expect(idsOf(ready)).toEqual(kanban.ready);

    const step = nextStep(mission);
    expect(step.kind).toBe(KINDS[expected.override] ?? 'blocked');
    expect(step.reason === 'claimable' ? step.wpId : null).toBe(claimable.wp_id);
    expect({
      implement: isPhaseFinished(mission, 'implement'),
      review: isPhaseFinished(mission, 'review'),
    }).toEqual(advance);
    const isGateShut = codesOf(mergeReadinessOf(mission).blockers).includes(
      'dependencies-not-satisfied',
    );
    expect(isGateShut).toBe(expected.dependency_gate === 'fail');
  });

  it('groups lanes into the columns that the caller names', () => {
    const { workPackages } = missionOf([{ id: 'WP01', lane: 'in_review' }, { id: 'WP02' }]);
    const columns = Object.fromEntries(
      LANES.slice(2).map((lane) => [lane, lane.includes('review') ? 'Review' : 'Other']),
    );
    expect(
      columnsOf(workPackages, columns).map((column) => [column.name, idsOf(column.workPackages)]),
    ).toEqual([
      ['Other', ['WP02']],
      ['Review', ['WP01']],
    ]);
  });
});

describe('nextStep', () => {
  it.each([
    [['for_review', 'planned'], { kind: 'review', wpId: 'WP01' }],
    [['in_review', 'planned'], { reason: 'review-in-progress', wpId: 'WP01' }],
    [['blocked', 'planned'], { reason: 'wp-blocked', wpId: 'WP01' }],
    [['canceled', 'planned'], { reason: 'dependencies-not-satisfied', wpId: 'WP02' }],
    [['done', null], { reason: 'not-finalized', wpId: 'WP02' }],
    [['canceled', 'canceled'], { kind: 'blocked', reason: 'all-canceled' }],
    [['done', 'canceled'], { kind: 'complete' }],
  ])('with %j', ([first, second], step) => {
    expect(
      nextStep(
        missionOf([
          { id: 'WP01', lane: first },
          { id: 'WP02', lane: second, deps: ['WP01'] },
        ]),
      ),
    ).toMatchObject(step);
  });

  it('overrides a stored phase only once the board is finalized', () => {
    const mission = missionOf([{ id: 'WP01', lane: 'for_review' }]);
    expect(nextStep(mission, { storedPhase: 'specify' }).kind).toBe('review');
    expect(nextStep({ ...mission, documents: [] }, { storedPhase: 'specify' })).toMatchObject({
      reason: 'not-finalized',
    });
    expect(nextStep(missionOf([])).reason).toBe('not-finalized');
  });

  it('fails closed on a file that cannot be read', () => {
    const broken = (lane) => missionOf([{ id: 'WP01', lane }], { 'tasks/WP01-part.md': '' });
    expect(nextStep(broken('planned')).reason).toBe('wp-file-unreadable');
    expect(codesOf(mergeReadinessOf(broken('approved')).blockers)).toEqual(['wp-file-unreadable']);
  });
});

describe('the dependency graph', () => {
  const graphOf = (pairs) =>
    dependencyGraphOf({ workPackages: pairs.map(([id, dependencies]) => ({ id, dependencies })) });

  it.each(vectors('dependencies'))('$name', ({ graph: pairs, expected }) => {
    const graph = graphOf(pairs);
    expect({
      cycles: graph.cycles.map((cycle) => [...cycle, cycle[0]]),
      order: graph.unplaced.length > 0 ? 'dependency-cycle' : graph.order,
      errors: Object.fromEntries(
        pairs.map(([id]) => [id, codesOf(graph.problems.filter(({ wpId }) => wpId === id))]),
      ),
      dependents: graph.dependents,
    }).toEqual(expected);
  });

  it('gives the waves that can run in parallel', () => {
    expect(
      graphOf([
        ['D', ['B', 'C']],
        ['C', ['A']],
        ['B', ['A']],
        ['A', []],
        ['E', []],
      ]).groups,
    ).toEqual([['A', 'E'], ['B', 'C'], ['D']]);
  });

  it('follows a ring of 20,000', () => {
    expect(
      graphOf(
        Array.from({ length: 20_000 }, (_, index) => [`WP${index}`, [`WP${(index + 1) % 20_000}`]]),
      ).cycles[0],
    ).toHaveLength(20_000);
  });
});

describe('merging and reviews', () => {
  it.each(vectors('merge-readiness'))('$name', ({ log, expected }) => {
    const mission = fromLog(log);
    const { isReady, blockers } = mergeReadinessOf(mission);
    const alerts = codesOf(reviewAlertsOf(mission, { now: timeAt(0) }));
    expect({
      lane: mission.workPackages[0].lane.replace('genesis', 'uninitialized'),
      evidence_gate: codesOf(blockers).some(
        (code) => code === 'not-merge-ready' || code === 'nothing-to-merge',
      )
        ? 'fail'
        : 'pass',
      rejection_conflict: codesOf(blockers).includes('rejection-conflict'),
      board_stale_verdict: alerts.includes('verdict-stale'),
      board_missing_verdict: alerts.includes('verdict-missing'),
    }).toEqual(expected);
    expect(isReady).toBe(expected.evidence_gate === 'pass' && !expected.rejection_conflict);
  });

  it('calls a review stalled only when it is strictly older than the threshold', () => {
    const mission = missionOf([{ id: 'WP01', lane: 'in_review' }]);
    expect(reviewAlertsOf(mission, { now: timeAt(1800) })).toEqual([]);
    expect(reviewAlertsOf(mission, { now: new Date(timeAt(1859)) })).toMatchObject([
      { code: 'review-stalled', wpId: 'WP01', minutes: 30 },
    ]);
    expect(reviewAlertsOf(mission, { now: timeAt(1859), stallMinutes: 60 })).toEqual([]);
  });

  it.each(vectors('arbiter'))('overrides: $name', ({ log, wp_id: wpId, expected }) => {
    const mission = fromLog(log);
    const moves = LANES.flatMap((to) => [true, false].map((force) => ['planned', to, force]));
    expect(
      moves.filter(([, to, force]) => isArbiterOverride(mission, { wpId, to, force })),
    ).toEqual(expected);
  });
});

describe('recovery', () => {
  it.each(vectors('recovery'))('$lane', ({ lane, expected }) => {
    for (const { action, emits, ...facts } of expected) {
      expect(recoveryFor(lane, camelKeys(facts))).toEqual({
        action: action === 'no_action' ? 'none' : action.replace('_', '-'),
        moves: emits,
      });
    }
  });
});
