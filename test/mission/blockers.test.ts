import { describe, expect, it } from 'vitest';
import { boardOf, buildMission, mergeReadinessOf, unmetDependencies } from 'worklanes';
import { codesOf, errorOf, logText, missionFiles, move, must } from '../support/index.js';
import { given, HEAD, play, verdict } from '../support/play.js';

const lanes = { 'lane-a': ['WP01'], 'lane-b': ['WP02'] };
const version = '4.0.0';
const blockersOf = (world) => mergeReadinessOf(world.mission()).blockers;
const UNCLEAR = '---\nwork_package_id: WP01\ndependencies: []\ndepends_on: [WP02]\n---\n';

describe('a merge is stopped by', () => {
  it('a dependency that is not ready, which the blocker names', () => {
    const world = play([{ id: 'WP01', lane: 'approved', deps: ['WP02'] }, { id: 'WP02' }]);
    expect(unmetDependencies(world.mission(), world.wp())).toEqual(['WP02']);
    expect(blockersOf(world)).toMatchObject([
      { code: 'dependencies-not-satisfied', wpId: 'WP01', unmet: ['WP02'] },
      { code: 'not-merge-ready', wpId: 'WP02', lane: 'planned' },
    ]);
  });

  it.each(['', UNCLEAR])('a file whose dependencies cannot be read: %j', (text) => {
    const world = play([{ id: 'WP01', lane: 'approved' }], {
      files: { 'tasks/WP01-part.md': text },
    });
    expect(blockersOf(world)).toMatchObject([{ code: 'wp-file-unreadable', wpId: 'WP01' }]);
  });

  it('unfinished work, of which no stamp is asked', () => {
    const world = play([{ id: 'WP01', lane: 'approved' }, { id: 'WP02' }], { lanes, version });
    expect(blockersOf(world)).toMatchObject([
      { code: 'not-merge-ready', wpId: 'WP02' },
      { code: 'approval-unstamped', wpId: 'WP01' },
    ]);
  });
});

describe('an approval', () => {
  const stamp = (commit) => ({ policy_metadata: { lane_head: commit } });
  const forced = { force: true, reason: 'Needed.', ...stamp(HEAD) };
  const result = (word) => ({ review_result: verdict(word).reviewResult });
  const UNSTAMPED = ['approval-unstamped'];

  /** Each step is a lane, or a lane with more fields for its row. */
  function blockersAfter(...steps) {
    const path = steps.map((step) => [step].flat());
    const rows = path.map(([to, fields], index) =>
      move(index, 'WP01', path[index - 1]?.[0] ?? 'genesis', to, {
        actor: `agent-${index}`,
        ...fields,
      }),
    );
    const files = { 'status.events.jsonl': logText(rows) };
    return codesOf(blockersOf(play([{ id: 'WP01' }], { lanes, version, files })));
  }

  it.each([
    ['ABCDEF1', []],
    ['abcdef', UNSTAMPED],
    [`x${HEAD}`, UNSTAMPED],
    [`${HEAD}x`, UNSTAMPED],
    [1234567, UNSTAMPED],
  ])('that names the commit %j leaves %j', (commit, stops) => {
    expect(blockersAfter('in_review', ['approved', stamp(commit)])).toEqual(stops);
  });

  it.each([
    ['a migration made it up', ['in_review', ['approved', { ...stamp(HEAD), actor: 'migration' }]]],
    ['it is forced as the first row', [['approved', forced]]],
    ['it is forced with no rejection before', ['planned', ['approved', forced]]],
    ['it is forced past rework', ['in_review', 'in_progress', ['approved', forced]]],
    ['it is forced with a rejection', ['in_review', ['approved', { ...forced, ...result('no') }]]],
    [
      'it is forced past the review',
      ['for_review', ['approved', { ...forced, ...result('approved') }]],
    ],
    [
      'only an earlier row has a stamp',
      [
        ['in_review', stamp(HEAD)],
        ['approved', { force: true }],
      ],
    ],
    ['it is only forced again', ['in_review', 'approved', ['approved', forced]]],
  ])('has no stamp when %s', (_, steps) => {
    expect(blockersAfter(...steps)).toEqual(UNSTAMPED);
  });

  it('is not by the implementer when a migration made it up', () => {
    const approval = { actor: 'agent-0', reason: 'backfill: old work' };
    expect(blockersAfter('in_progress', ['approved', approval])).toEqual(UNSTAMPED);
  });
});

describe('canceled work', () => {
  const TWO = [{ id: 'WP01' }, { id: 'WP02', lane: 'approved' }];

  it('stops nothing if it never began', () => {
    const world = play(TWO, { lanes });
    given(world.move('boss', 'canceled'));
    expect(blockersOf(world)).toEqual([]);
  });

  it('stops nothing once it is out of every workspace', () => {
    const world = play(TWO, { lanes: { 'lane-b': ['WP02'] } });
    given(world.start('ann'), world.move('boss', 'canceled'));
    expect(blockersOf(world)).toEqual([]);
  });

  it('has begun if any row comes from or leads to work', () => {
    for (const rows of [
      [move(1, 'WP01', 'in_progress', 'canceled')],
      [
        move(1, 'WP01', 'planned', 'claimed'),
        move(2, 'WP01', 'planned', 'canceled', { force: true }),
      ],
    ]) {
      const files = { 'status.events.jsonl': logText(rows) };
      expect(codesOf(blockersOf(play(TWO, { lanes, files })))).toContain(
        'canceled-work-in-workspace',
      );
    }
  });

  it('stops the marking of a whole mission, but not of named or finished work', () => {
    const world = play(TWO, { lanes });
    given(world.start('ann'), world.move('boss', 'canceled'));
    const mark = (wpIds) => world.write('mark-merged', 'boss', 'WP01', { wpIds });
    expect([mark(), mark(['WP02']), mark()]).toEqual(['canceled-work-in-workspace', 'ok', 'ok']);
  });
});

describe('entry', () => {
  it('is offered in no archived mission', () => {
    const files = missionFiles([{ id: 'WP01', lane: 'planned' }]);
    const mission = must(buildMission({ directory: 'kitty-specs/archive/001-demo', files }));
    expect(boardOf(mission).ready).toEqual([]);
  });

  it.each([
    ['bob', (world) => [world.start('bob')]],
    ['unknown', (world) => [world.move('bob', 'blocked'), world.move('bob', 'in_progress')]],
  ])('into a busy workspace is refused in the name of %s', (holder, steps) => {
    const world = play([{ id: 'WP01' }, { id: 'WP02' }], { lanes: { 'lane-a': ['WP01', 'WP02'] } });
    given(...steps(world));
    expect(
      errorOf(world.plan({ kind: 'start-implementation', wpId: 'WP02', actor: 'ann' })),
    ).toMatchObject({ code: 'claim-conflict', wpId: 'WP02', holder });
  });
});

describe('a merge is not stopped by', () => {
  it('a misnamed key whose dependencies are clear', () => {
    const files = { 'tasks/WP01-part.md': '---\nwork_package_id: WP01\ndepends_on: [WP02]\n---\n' };
    const world = play(
      ['WP01', 'WP02'].map((id) => ({ id, lane: 'approved' })),
      { files },
    );
    expect(blockersOf(world)).toEqual([]);
  });

  it('approved work that has lost its file', () => {
    const world = play([{ id: 'WP01', lane: 'approved' }]);
    delete world.files['tasks/WP01-part.md'];
    expect(blockersOf(world)).toEqual([]);
  });

  it('a lack of rows in a mission that keeps its lanes in its files', () => {
    const file = (id, lane) => `---\nwork_package_id: ${id}\nlane: ${lane}\n---\n`;
    const files = {
      'tasks/WP01.md': file('WP01', 'approved'),
      'tasks/WP02.md': file('WP02', 'canceled'),
    };
    const mission = must(buildMission({ directory: '001-demo', files, specKittyVersion: version }));
    expect(mergeReadinessOf(mission).blockers).toEqual([]);
  });
});
