import { describe, expect, it } from 'vitest';
import { mergeReadinessOf, nextStep, reviewAlertsOf, workspaceOf } from 'worklanes';
import { codesOf, timeAt } from '../support/index.js';
import { given, lanesJson, play, verdict } from '../support/play.js';

const [OLD, NEW] = ['3.2.6', '4.0.0rc9'];
const APART = { 'lane-a': ['WP01'], 'lane-b': ['WP02'] };
const blockers = (world) => codesOf(mergeReadinessOf(world.mission()).blockers);
const finish = (world, id) =>
  given(world.start('ann', id), world.submit('ann', id), world.approve('rex', id));

function submitted(options) {
  const world = play([{ id: 'WP01' }], { lanes: { 'lane-a': ['WP01'] }, version: NEW, ...options });
  given(world.start('claude:big:coder'), world.submit('claude'));
  return world;
}

describe('a self-approval', () => {
  it.each([
    [OLD, 'claude', ['self-approval'], []],
    [NEW, 'claude:big', ['self-approval'], ['self-approval']],
    [NEW, 'claude:big:critic', [], []],
  ])('in %s by %s', (version, reviewer, alerts, stops) => {
    const world = submitted({ version });
    given(world.approve(reviewer));
    expect(codesOf(reviewAlertsOf(world.mission(), { now: timeAt(0) }))).toEqual(alerts);
    expect([blockers(world), nextStep(world.mission()).reason]).toEqual([
      stops,
      stops[0] ?? 'all-merge-ready',
    ]);
    expect(world.write('mark-merged')).toBe(stops[0] ?? 'ok');
  });

  it('is forgotten once the work is reviewed again, and stops nothing that is merged', () => {
    const [redone, merged] = [submitted(), submitted()];
    given(
      redone.approve('claude'),
      redone.reject('rex'),
      merged.approve('claude'),
      merged.force('boss', 'done'),
    );
    expect(reviewAlertsOf(redone.mission(), { now: timeAt(0) })).toEqual([]);
    finish(redone);
    expect([blockers(redone), blockers(merged)]).toEqual([[], []]);
  });

  it('is not made of two unknown agents', () => {
    const world = play([{ id: 'WP01' }], { version: NEW });
    given(world.start('unknown'), world.submit('unknown'), world.approve('unknown'));
    expect(blockers(world)).toEqual([]);
  });
});

describe("an approval's stamp", () => {
  const UNSTAMPED = ['approval-unstamped'];
  const noBranch = { headOf: () => undefined };
  const planning = { ...noBranch, lanes: { 'lane-planning': ['WP01'] } };
  const own = { topology: 'single_branch', mission_branch: 'own' };

  it.each([
    ['a workspace', noBranch, UNSTAMPED],
    ["a mission's own branch", { ...planning, meta: own }, UNSTAMPED],
    ['Spec Kitty 3.2', { ...noBranch, version: OLD }, []],
    ['planning work', { ...planning, meta: { mission_branch: 'own' } }, []],
    ['work on the target branch', { ...planning, meta: { topology: 'single_branch' } }, []],
    ['a mission with no workspaces', { ...noBranch, lanes: undefined }, []],
  ])('is missed in %s: %j', (_, options, stops) => {
    const world = submitted(options);
    given(world.approve('rex'));
    expect(blockers(world)).toEqual(stops);
  });

  const attestation = { policyMetadata: { attestation: 'approved_reviewed' } };

  it.each([
    ['a forced move', (world) => [world.force('rex', 'approved')], UNSTAMPED],
    [
      'a forced move to done',
      (world) => [world.review('rex'), world.force('rex', 'done', 'WP01', verdict('approved'))],
      UNSTAMPED,
    ],
    [
      'a forced end of a review',
      (world) => [world.review('rex'), world.force('rex', 'approved')],
      UNSTAMPED,
    ],
    [
      'a forced review',
      (world) => [
        world.force('rex', 'in_review'),
        world.force('rex', 'approved', 'WP01', verdict('approved')),
      ],
      UNSTAMPED,
    ],
    [
      'the forced verdict of a claimed review',
      (world) => [world.review('rex'), world.force('rex', 'approved', 'WP01', verdict('approved'))],
      [],
    ],
    [
      "an arbiter's override",
      (world) => [world.reject('rex'), world.force('abe', 'approved', 'WP01', verdict('approved'))],
      [],
    ],
    ['an attestation', (world) => [world.force('rex', 'approved', 'WP01', attestation)], []],
  ])('from %s leaves %j', (_, steps, stops) => {
    const world = submitted();
    given(...steps(world));
    expect(blockers(world)).toEqual(stops);
  });
});

describe('canceled work', () => {
  const LANDS = ['canceled-work-in-workspace'];

  function withCanceled(options, { reason = 'Not needed.', isApproved = false, deps = [] } = {}) {
    const world = play([{ id: 'WP01' }, { id: 'WP02', deps }], { lanes: APART, ...options });
    if (isApproved) finish(world);
    else given(world.start('ann'));
    given(world.move('boss', 'canceled', 'WP01', { reason }));
    finish(world, 'WP02');
    return world;
  }

  it.each([
    ['alone in a workspace, in 3.2', { version: OLD }, {}, LANDS],
    ['alone in a workspace, in 4', { version: NEW }, { deps: ['WP01'] }, []],
    ['with no reason', { version: NEW }, { reason: '' }, LANDS],
    ['beside live work', { version: NEW, lanes: { 'lane-a': ['WP01', 'WP02'] } }, {}, LANDS],
    ['that was approved', { version: NEW }, { isApproved: true }, []],
    ['that others could build on', { version: NEW }, { isApproved: true, deps: ['WP01'] }, LANDS],
    [
      'on a single branch',
      {
        version: NEW,
        meta: { topology: 'single_branch' },
        lanes: { 'lane-planning': ['WP01', 'WP02'] },
      },
      {},
      LANDS,
    ],
    ['in the planning lane', { lanes: { 'lane-planning': ['WP01', 'WP02'] } }, {}, []],
  ])('%s', (_, options, how, stops) => {
    expect(blockers(withCanceled(options, how))).toEqual(stops);
  });

  it('stops nothing once someone attests that it is gone', () => {
    const world = withCanceled({ meta: { topology: 'single_branch' }, lanes: undefined });
    expect(mergeReadinessOf(world.mission()).blockers[0].message).toContain('canceled_superseded');
    given(
      world.force('boss', 'canceled', 'WP01', {
        policyMetadata: { attestation: 'canceled_superseded' },
      }),
    );
    expect(blockers(world)).toEqual([]);
  });

  it('is assumed to land while lanes.json cannot be read', () => {
    const world = withCanceled({ version: NEW });
    world.files['lanes.json'] = '{';
    expect(blockers(world)).toEqual([...LANDS, 'lanes-invalid']);
  });

  it.each([
    ['still listed', APART],
    ['taken out of its workspace', { ...APART, 'lane-a': [] }],
    ['taken out with its workspace', { 'lane-b': ['WP02'] }],
  ])('is not merged into a dependent when it is %s', (_, lanes) => {
    const dependsOn = { 'lane-b': ['lane-a'] };
    const world = play([{ id: 'WP01' }, { id: 'WP02' }], { lanes: APART, dependsOn });
    expect(workspaceOf(world.mission(), 'WP02').toMerge).toEqual(['kitty/mission-001-demo-lane-a']);
    given(world.move('boss', 'canceled'));
    world.files['lanes.json'] = lanesJson(lanes, dependsOn);
    expect(workspaceOf(world.mission(), 'WP02').toMerge).toEqual([]);
  });
});

it("leaves the log out of every one of version 4's worktrees", () => {
  const patterns = (version) =>
    workspaceOf(play([{ id: 'WP01' }], { lanes: APART, version }).mission(), 'WP01').sparsePatterns;
  expect([patterns(OLD), patterns(NEW)[1]]).toEqual([
    [],
    '!kitty-specs/001-demo/status.events.jsonl',
  ]);
});

it.each([
  [{}, 'unknown'],
  [{ coordination_branch: 'own' }, 'coord'],
  [{ topology: ' Single_Branch', coordination_branch: 'own' }, 'single_branch'],
  [{ topology: 'star' }, 'unknown'],
])('reads the topology of %j as %s', (meta, topology) => {
  expect(play([], { meta }).mission().topology).toBe(topology);
});
