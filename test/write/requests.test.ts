import { describe, expect, it } from 'vitest';
import { buildMission, planWrite } from 'worklanes';
import { codeOf, errorOf, eventId, logText, missionFiles } from '../support/index.js';
import { move, must, note, stamps } from '../support/index.js';
import { given, play, verdict } from '../support/play.js';

const FORCE = { force: true, reason: 'Needed.' };
const inLane = (lane, options) => play([{ id: 'WP01', lane }], options);
const plan = (world, request) =>
  world.plan({ kind: 'move', wpId: 'WP01', actor: 'ann', ...request });
const block = (request, options) => plan(inLane('planned', options), { to: 'blocked', ...request });

describe('a request of the wrong shape', () => {
  const { reviewResult: review } = verdict('approved');

  it.each([
    ['wpId', { wpId: '' }],
    ['actor', { actor: { tool: 7 } }],
    ['executionMode', { executionMode: 'remote' }],
    ['annotation', { annotation: 'Hi.' }],
    ['force', { force: 'yes' }],
    ['reviewResult.verdict', { reviewResult: { verdict: 7 } }],
    ['actor', { kind: 'seed', actor: 7 }],
    ['reworkReason', { kind: 'start-implementation', reworkReason: 7 }],
    ['actor', { kind: 'start-review', actor: 7 }],
    ['subtasks', { kind: 'submit', subtasks: 'T001' }],
    ['reference', { kind: 'approve', reviewer: 'rex', reference: 7 }],
    ['wpIds', { kind: 'mark-merged', wpIds: 'WP01' }],
  ])('is refused for its %s: %j', (field, request) => {
    expect(errorOf(block(request))).toMatchObject({ code: 'invalid-request', field });
  });

  it.each([
    ['evidence.review', {}],
    ['evidence.review.reviewer', { review: { ...review, reviewer: ' ' } }],
    ['evidence.repos.repo', { review, repos: [{}] }],
    ['evidence.verification.command', { review, verification: [{}] }],
  ])('is refused for its %s', (field, evidence) => {
    expect(errorOf(block({ evidence }))).toMatchObject({ code: 'evidence-malformed', field });
  });

  it('is refused when it is no object', () => {
    expect(codeOf(planWrite(inLane('planned').mission(), null, stamps()))).toBe('invalid-request');
  });

  it('is refused when a reader would drop a value of its row', () => {
    const request = { ...FORCE, reviewResult: { reviewer: 'rex' } };
    expect(codeOf(block(request))).toBe('invalid-request');
  });
});

describe('a request', () => {
  it.each(['worktree', 'direct_repo'])('may have the execution mode %s', (executionMode) => {
    expect(must(block({ executionMode })).rows.transitions).toMatchObject([{ executionMode }]);
  });

  it('may have a signal that refers to itself', () => {
    const signal = {};
    signal.self = signal;
    expect(codeOf(block({ signal }))).toBe('ok');
  });

  it('needs an actor, and is told which move lacks one', () => {
    const allowed = ['claimed', 'blocked', 'canceled'];
    const refusal = { code: 'actor-required', field: 'actor', from: 'planned', allowed };
    expect([
      errorOf(block({ actor: ' ' })),
      errorOf(block({ actor: ' ', kind: 'annotate', delta: { note: 'Hi.' } })),
      errorOf(block({ actor: ' ', kind: 'start-implementation' })),
    ]).toMatchObject([
      { ...refusal, to: 'blocked' },
      { ...refusal, to: 'planned' },
      { code: 'actor-required', to: 'in_progress' },
    ]);
  });

  it('may not pass for a migration', () => {
    expect(errorOf(block({ actor: ' migration:x' }))).toMatchObject({
      code: 'invalid-request',
      field: 'actor',
    });
  });

  it('needs a valid time', () => {
    expect(errorOf(block({}, { facts: stamps('soon') })).field).toBe('now');
  });

  it('needs a reason to be forced', () => {
    expect(codeOf(block({ force: true }))).toBe('force-needs-actor-and-reason');
  });

  it('needs ids that no row has', () => {
    const facts = { ...stamps(), nextId: () => eventId(7) };
    const log = logText([move(0, 'WP01', 'genesis', 'planned'), note(7, 'WP01', { note: 'A' })]);
    expect([
      codeOf(block({ annotation: { note: 'Hi.' } }, { facts })),
      codeOf(block({}, { facts, files: { 'status.events.jsonl': log } })),
      play([{ id: 'WP01' }, { id: 'WP02' }], {
        facts: { ...facts, nextId: () => eventId(1) },
      }).move('ann', 'blocked'),
    ]).toEqual(Array(3).fill('write-ineffective'));
  });

  it('cannot change an archived mission', () => {
    const files = missionFiles([{ id: 'WP01', lane: 'planned' }]);
    const mission = must(buildMission({ directory: 'kitty-specs/archive/001-demo', files }));
    expect(codeOf(planWrite(mission, { kind: 'seed', actor: 'ann' }, stamps()))).toBe(
      'mission-read-only',
    );
  });

  it('cannot annotate with nothing', () => {
    expect(errorOf(block({ kind: 'annotate', delta: {} }))).toMatchObject({
      code: 'empty-delta',
      field: 'delta',
    });
  });

  it.each([{ to: 'planned' }, { kind: 'submit' }])('%j needs a numbered id', (request) => {
    expect(errorOf(block({ wpId: 'first', ...request }))).toMatchObject({
      code: 'invalid-wp-id',
      field: 'wpId',
    });
  });

  it('may move a work package that has an odd id already', () => {
    expect(play([{ id: 'WP01a' }]).move('ann', 'blocked', 'WP01a')).toBe('ok');
  });

  it('may seed a work package that the mission lacks', () => {
    expect(codeOf(block({ wpId: 'WP02', to: 'planned' }))).toBe('ok');
    expect(codeOf(block({ wpId: 'WP02', to: 'claimed' }))).toBe('illegal-transition');
  });

  it('is told of a missing edge before a claim, and of a claim before a guard', () => {
    expect(['done', 'planned'].map((to) => inLane('in_progress').move('bob', to))).toEqual([
      'illegal-transition',
      'claim-conflict',
    ]);
  });

  it('may not start work in a blank workspace', () => {
    expect(codeOf(plan(inLane('claimed'), { to: 'in_progress', workspaceContext: ' ' }))).toBe(
      'workspace-context-required',
    );
  });
});

describe('a value that only Spec Kitty 4 reads', () => {
  describe.each([
    ['subtasks', { annotation: { subtasks: { T001: 'skipped' } } }],
    ['profileSource', { actor: { tool: 'ann', profile: 'coder', profileSource: 'invocation' } }],
  ])('in %s', (field, request) => {
    const write = (version, specKittyVersion) =>
      plan(
        play([{ id: 'WP01', subtasks: ['T001'] }], {
          version,
          facts: { ...stamps(), specKittyVersion },
        }),
        { to: 'blocked', ...request },
      );

    it('is refused in 3.2', () => {
      expect(errorOf(write('3.2.6'))).toMatchObject({ code: 'value-unsupported', field });
    });

    it("is judged by the write's version before the mission's", () => {
      expect(
        [write('4.0.0'), write('3.2.6', '4.0.0'), write('4.0.0', '3.2.6')].map(codeOf),
      ).toEqual(['ok', 'ok', 'value-unsupported']);
    });
  });
});

describe('seeding', () => {
  const seed = (wps, options) =>
    play(
      wps.map((wp) => ({ lane: null, ...wp })),
      options,
    ).plan({ kind: 'seed', actor: 'ann' });
  const ring = (lane) => [
    { id: 'WP01', lane: 'planned', deps: ['WP02'] },
    { id: 'WP02', lane, deps: ['WP01'] },
    { id: 'WP03' },
  ];

  it.each([
    ['an odd id', [{ id: 'WP01' }, { id: 'WP02a' }], 'invalid-wp-id'],
    ['a new member of a cycle', ring(null), 'dependency-cycle'],
    [
      'a new first member of a cycle',
      [
        { id: 'WP01', deps: ['WP02'] },
        { id: 'WP02', lane: 'planned', deps: ['WP01'] },
      ],
      'dependency-cycle',
    ],
    ['a work package beside a cycle', ring('planned'), 'ok'],
    ['a dependency on itself', [{ id: 'WP01', deps: ['WP01'] }], 'self-dependency'],
    ['an unknown dependency', [{ id: 'WP01', deps: ['WP09'] }], 'ok'],
  ])('is judged with %s', (_, wps, code) => {
    expect(codeOf(seed(wps))).toBe(code);
  });

  it('passes over a work package that has no file', () => {
    const files = { 'status.events.jsonl': logText([note(1, 'WP02', { note: 'Hi.' })]) };
    expect(must(seed([{ id: 'WP01' }], { files })).rows.transitions).toMatchObject([
      { wpId: 'WP01' },
    ]);
  });
});

describe('starting', () => {
  const start = (lane, request) => plan(inLane(lane), { kind: 'start-implementation', ...request });

  it('needs a lane', () => {
    expect(errorOf(start(null))).toMatchObject({ code: 'not-finalized', wpId: 'WP01' });
  });

  it.each([
    ['blocked', { reworkReason: 'Again.' }],
    ['done', { reworkReason: 'Again.' }],
    ['for_review', { reworkReason: ' ' }],
    ['approved', {}],
    ['in_progress', { kind: 'start-review' }],
  ])('is refused from %s with %j', (lane, request) => {
    expect(errorOf(start(lane, request))).toMatchObject({
      code: 'start-rejected',
      wpId: 'WP01',
      lane,
    });
  });

  it.each([
    ['in_progress', {}],
    ['in_review', { kind: 'start-review' }],
  ])('again in %s writes nothing', (lane, request) => {
    expect(must(start(lane, request)).text).toBe('');
  });

  it('as a stand-in takes nothing over', () => {
    const world = inLane('planned');
    given(world.start('unknown'));
    expect(must(plan(world, { kind: 'start-implementation', actor: 'user' })).text).toBe('');
  });
});

describe('a submission', () => {
  const submission = { to: 'for_review', implementationEvidencePresent: true };

  it('is told which subtasks are open', () => {
    const world = play([{ id: 'WP01', lane: 'in_progress', subtasks: ['T001', 'T002'] }]);
    expect(errorOf(plan(world, { kind: 'submit', subtasks: ['T001'] })).openSubtasks).toEqual([
      'T002',
    ]);
    expect(errorOf(plan(world, { to: 'planned' }))).not.toHaveProperty('openSubtasks');
  });

  it.each(['', '---\nwork_package_id: WP01\n---\n'])(
    'alone needs a list of subtasks, which %j lacks',
    (text) => {
      const world = (lane) => inLane(lane, { files: { 'tasks/WP01-part.md': text } });
      expect(
        [
          plan(world('in_progress'), submission),
          plan(world('in_progress'), { ...submission, ...FORCE }),
          plan(world('in_progress'), { to: 'blocked' }),
          plan(world('planned'), submission),
        ].map(codeOf),
      ).toEqual(['subtask-roster-unreadable', 'ok', 'ok', 'illegal-transition']);
    },
  );

  it('is no repeat of a forced move', () => {
    const world = inLane('planned');
    given(world.start('ann'), world.force('ann', 'for_review'));
    expect(world.submit('ann')).toBe('illegal-transition');
  });
});

describe('a release', () => {
  it.each([
    ['claimed', true],
    ['in_progress', false],
    ['in_review', true],
  ])('is forced only where the table lacks the move: from %s, %s', (lane, force) => {
    const world = inLane(lane);
    given(world.release());
    expect(world.mission().log.transitions.at(-1)).toMatchObject({ force, reason: 'Gone.' });
  });

  it('of a claim that has ended names no holder', () => {
    const request = { kind: 'release', reason: 'Gone.', claim: eventId(0) };
    expect(errorOf(plan(inLane('planned'), request))).toMatchObject({
      code: 'claim-conflict',
      holder: '',
    });
  });
});

describe("someone else's claim", () => {
  it('lets a rejection untick subtasks, and a block bring a note', () => {
    const reviewed = play([{ id: 'WP01', lane: 'in_review', subtasks: ['T001'] }]);
    const annotation = { subtasks: { T001: 'planned' } };
    expect([
      reviewed.move('bob', 'planned', 'WP01', { annotation, ...verdict('changes_requested') }),
      inLane('in_progress').move('bob', 'blocked', 'WP01', { annotation: { note: 'Hi.' } }),
    ]).toEqual(['ok', 'ok']);
  });

  it('in the workspace bars the naming of an agent only where that takes over work', () => {
    const name = (lane, request) =>
      codeOf(
        plan(
          play(
            [
              { id: 'WP01', lane },
              { id: 'WP02', lane: 'in_progress' },
            ],
            {
              lanes: { 'lane-a': ['WP01', 'WP02'] },
            },
          ),
          request,
        ),
      );
    const naming = { kind: 'annotate', delta: { agent: 'bob' } };
    expect([
      name('planned', naming),
      name('in_progress', naming),
      name('planned', { to: 'claimed', annotation: { agent: 'bob' } }),
    ]).toEqual(['ok', 'ok', 'claim-conflict']);
  });
});

it('reopens a closed mission by sending work back, and not by blocking its review', () => {
  const closed = (lane) => inLane(lane, { meta: { accepted_at: '2026-06-01' } });
  expect([
    closed('approved').move('rex', 'planned', 'WP01', { reviewRef: 'a.md' }),
    closed('in_review').move('rex', 'blocked', 'WP01', verdict('changes_requested')),
  ]).toEqual(['ok', 'mission-closed']);
});

it('ticks a subtask of a work package that has no row yet', () => {
  const world = play([{ id: 'WP01', lane: null, subtasks: ['T001'] }]);
  expect(world.annotate('ann', { subtasks: { T001: 'done' } })).toBe('ok');
});
