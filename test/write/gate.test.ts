import { describe, expect, it } from 'vitest';
import { boardOf, isSameAgent, nextStep } from 'worklanes';
import { errorOf, eventId, idsOf, logText, missionFrom, move, note } from '../support/index.js';
import { given, play, verdict } from '../support/play.js';

const ONE = [{ id: 'WP01', subtasks: ['T001'] }];
const TWO = [{ id: 'WP01' }, { id: 'WP02' }];
const TICK = { subtasks: { T001: 'done' } };
const ready = (world) => idsOf(boardOf(world.mission()).ready);
const holderOf = (world, id) => world.wp(id).claim?.holder ?? null;

function inReview(options) {
  const world = play(ONE, options);
  given(world.start('ann'), world.submit('ann', 'WP01', ['T001']), world.review('rex'));
  return world;
}

describe('isSameAgent', () => {
  it.each([
    ['claude', { tool: 'claude' }, true],
    [' claude ', 'claude:opus:backend:implementer', true],
    ['claude:opus::implementer', { tool: 'claude', profile: 'backend', role: 'reviewer' }, true],
    ['claude:unknown-model', { tool: 'claude', model: 'opus' }, true],
    ['claude:opus', { tool: 'claude', model: '__resolved_model_absent__' }, true],
    ['reviewer', { role: 'reviewer' }, true],
    ['a:b:c:d:e', { tool: 'a:b:c:d:e' }, true],
    ['claude', 'Claude', false],
    ['claude:opus', 'claude:sonnet', false],
    ['claude::backend', 'claude:opus:frontend', false],
    [':a', ':b', false],
    ['claude', undefined, false],
  ])('%j and %j: %s', (a, b, expected) => {
    expect([isSameAgent(a, b), isSameAgent(b, a)]).toEqual([expected, expected]);
  });
});

describe.each([[undefined], [{ 'lane-a': ['WP01'] }]])('a claim, with workspaces %j,', (lanes) => {
  it('has one spelling, and keeps what the claim said of its holder', () => {
    const world = play(ONE, { lanes });
    given(world.move('claude::backend:implementer', 'claimed'));
    const { claim } = world.wp();
    const row = world.mission().log.transitions.at(-1);
    expect(claim).toEqual({
      role: 'implementer',
      holder: 'claude::backend',
      since: row.instant,
      eventId: row.eventId,
    });
    given(world.start({ tool: 'claude', model: 'opus' }));
    expect(world.wp().claim).toEqual({ ...claim, holder: 'claude:opus:backend' });
    expect(world.start('claude::frontend')).toBe('claim-conflict');
  });

  it('lets in a holder whose model has a colon in it', () => {
    const [world, actor] = [
      play(ONE, { lanes }),
      { tool: 'ollama', model: 'llama3:8b', profile: 'a' },
    ];
    given(world.start(actor));
    expect([world.start({ ...actor, profile: 'b' }), world.annotate(actor, TICK)]).toEqual([
      'claim-conflict',
      'ok',
    ]);
  });

  it('cannot be taken with a move', () => {
    const world = play(ONE, { lanes });
    given(world.move('ann', 'claimed'));
    expect(
      errorOf(world.plan({ kind: 'move', wpId: 'WP01', actor: 'bob', to: 'in_progress' })),
    ).toMatchObject({ code: 'claim-conflict', wpId: 'WP01', holder: 'ann' });
    expect(world.start('ann')).toBe('ok');
  });

  it('keeps others from the work, but not from a note, a block or a cancellation', () => {
    const world = play(ONE, { lanes });
    given(world.start('ann'));
    expect([
      world.annotate('bob', TICK),
      world.annotate('bob', { agent: 'bob' }),
      world.annotate('bob', { releaseRuntimeClaim: true }),
      world.submit('bob'),
      world.move('bob', 'for_review', 'WP01', { implementationEvidencePresent: true }),
      world.move('bob', 'planned', 'WP01', { reason: 'Mine.', ...verdict('changes_requested') }),
      world.move('bob', 'approved', 'WP01', {
        evidence: { review: verdict('approved').reviewResult },
      }),
      world.move('bob', 'blocked', 'WP01', { annotation: TICK }),
    ]).toEqual(Array(8).fill('claim-conflict'));
    given(
      world.annotate('bob', { note: 'Hi.', agent: 'ann', subtasks: {} }),
      world.move('bob', 'canceled'),
    );
    expect(world.wp().claim).toBeNull();
  });

  it('outlasts a block, whoever lifts it', () => {
    const world = play(ONE, { lanes });
    given(world.start('ann'));
    const { claim } = world.wp();
    given(world.move('bob', 'blocked'));
    expect(world.wp().claim).toEqual(claim);
    given(world.move('cat', 'in_progress'));
    expect([world.wp().claim, world.start('cat')]).toEqual([claim, 'claim-conflict']);
  });

  it('is not made by unblocking, and goes to the first agent that starts', () => {
    const world = play(ONE, { lanes });
    given(world.move('boss', 'blocked'), world.move('boss', 'in_progress'));
    expect(world.wp().claim).toBeNull();
    expect([world.start('claude:opus'), world.start('bob'), holderOf(world)]).toEqual([
      'ok',
      'claim-conflict',
      'claude:opus',
    ]);
  });

  it('passes to the reviewer, who alone approves', () => {
    const world = inReview({ lanes });
    expect(world.wp().claim).toMatchObject({ role: 'reviewer', holder: 'rex' });
    expect([
      world.approve('ann'),
      world.review('ann'),
      world.submit('ann'),
      world.move('ann', 'approved', 'WP01', verdict('approved')),
      world.move('ann', 'planned', 'WP01', verdict('approved')),
      world.approve('rex'),
    ]).toEqual([...Array(5).fill('claim-conflict'), 'ok']);
    expect(world.wp()).toMatchObject({ lane: 'approved', verdict: 'approved', claim: null });
  });

  it.each([
    [
      'a rejection by anyone',
      (world) => [world.move('bob', 'in_progress', 'WP01', verdict('changes_requested'))],
    ],
    [
      'a block',
      (world) => [
        world.move('bob', 'blocked', 'WP01', verdict('changes_requested')),
        world.move('bob', 'in_progress'),
      ],
    ],
    [
      'an approval',
      (world) => [
        world.approve('rex'),
        world.move('bob', 'in_progress', 'WP01', { reviewRef: 'notes.md' }),
      ],
    ],
    ['a forced move', (world) => [world.force('rex', 'in_progress')]],
  ])('comes back to the implementer after %s', (_, steps) => {
    const world = inReview({ lanes });
    const before = world.mission().log.transitions.map(({ eventId }) => eventId);
    given(...steps(world));
    expect(world.wp().claim).toMatchObject({ role: 'implementer', holder: 'ann' });
    expect(before).not.toContain(world.wp().claim.eventId);
  });

  it('goes to whoever takes the work back for rework', () => {
    const world = inReview({ lanes });
    given(world.start('bob', 'WP01', { reworkReason: 'Ann has left.' }));
    expect(holderOf(world)).toBe('bob');
  });

  it('goes to whoever forces a start', () => {
    const world = play(ONE, { lanes });
    given(world.move('ann', 'claimed'), world.force('bob', 'in_progress'));
    expect(holderOf(world)).toBe('bob');
  });

  it.each([
    ['claimed', (world) => [world.move('ann', 'claimed')], 'planned'],
    ['in progress', (world) => [world.start('ann'), world.annotate('ann', TICK)], 'planned'],
    ['blocked', (world) => [world.start('ann'), world.move('ann', 'blocked')], 'planned'],
    [
      'in review',
      (world) => [world.start('bob'), world.submit('bob', 'WP01', ['T001']), world.review('ann')],
      'for_review',
    ],
  ])('is released once, when it is %s', (_, steps, lane) => {
    const world = play(ONE, { lanes });
    given(...steps(world));
    const { eventId } = world.wp().claim;
    given(world.release());
    expect(world.wp()).toMatchObject({
      lane,
      claim: null,
      runtimeAgent: null,
      status: { subtasks: { T001: lane === 'planned' ? 'planned' : 'done' } },
    });
    expect(world.release('WP01', eventId)).toBe('claim-conflict');
    given(lane === 'planned' ? world.start('cat') : world.review('cat'));
    expect([
      world.release('WP01', eventId),
      world.annotate('ann', TICK),
      world.submit('ann'),
      holderOf(world),
    ]).toEqual([...Array(3).fill('claim-conflict'), 'cat']);
  });
});

describe("the CLI's rows", () => {
  const holderAfter = (...rows) =>
    missionFrom({
      'status.events.jsonl': logText([move(0, 'WP01', 'genesis', 'planned'), ...rows]),
    }).workPackages[0].claim?.holder;
  const claim = (actor, agent) =>
    move(1, 'WP01', 'planned', 'claimed', { actor, policy_metadata: { agent } });
  const begin = (actor) => move(3, 'WP01', 'claimed', 'in_progress', { actor });

  it.each([
    ['the agent that a stand-in claims for', [claim('implement-command', 'ann')], 'ann'],
    ['the actor, when that is an agent', [claim('bob', 'ann')], 'bob'],
    ['the claimant, when a stand-in moves on', [claim('ann'), begin('user')], 'ann'],
    ['an agent that moves on from a stand-in', [claim('unknown'), begin('ann')], 'ann'],
    ['nobody that a migration names', [claim('migration:backfill', 'ann')], 'unknown'],
    [
      'the first agent that is named for a stand-in',
      [
        claim('unknown'),
        note(2, 'WP01', { agent: 'user' }),
        begin('unknown'),
        note(4, 'WP01', { agent: 'bob' }),
        note(5, 'WP01', { agent: 'cat' }),
      ],
      'bob',
    ],
    [
      'an agent that resumes for a stand-in',
      [claim('unknown'), note(2, 'WP01', { role: 'implementer' }, { actor: 'bob' })],
      'bob',
    ],
    [
      'nobody who was named before the claim',
      [note(0, 'WP01', { agent: 'bob' }, { event_id: eventId(9) }), claim('unknown')],
      'unknown',
    ],
    [
      'the submitter of unclaimed work that comes back',
      [
        claim('unknown'),
        begin('unknown'),
        move(4, 'WP01', 'in_progress', 'for_review', { actor: 'bob' }),
        move(5, 'WP01', 'for_review', 'in_progress', {
          actor: 'rex',
          force: true,
          review_ref: 'a.md',
        }),
      ],
      'bob',
    ],
  ])('give the claim to %s', (_, rows, holder) => {
    expect(holderAfter(...rows)).toBe(holder);
  });

  it.each([
    ['implement-command', '3.2.6', 'ok'],
    ['user', '3.2.6', 'claim-conflict'],
    ['user', '4.0.0', 'ok'],
  ])('let an agent take over from %s in %s: %s', (holder, version, code) => {
    const world = play(ONE, { version });
    given(world.start(holder));
    expect([world.start('ann'), world.start('bob')]).toEqual([code, 'claim-conflict']);
  });
});

describe('entering work', () => {
  const routes = {
    'a claim': ['planned', (world) => world.move('ann', 'claimed', 'WP02')],
    'a start': ['planned', (world) => world.start('ann', 'WP02')],
    'a move on from claimed': ['claimed', (world) => world.move('ann', 'in_progress', 'WP02')],
    'an unblocking': ['blocked', (world) => world.move('ann', 'in_progress', 'WP02')],
    'a rejection': [
      'in_review',
      (world) => world.move('ann', 'in_progress', 'WP02', verdict('changes_requested')),
    ],
    'a return from approved': [
      'approved',
      (world) => world.move('ann', 'in_progress', 'WP02', { reviewRef: 'a.md' }),
    ],
  };

  describe.each(Object.entries(routes))('by %s', (_, [lane, enter]) => {
    const worldOf = (second, options) =>
      play([{ id: 'WP01' }, { id: 'WP02', lane, ...second }], options);

    it('needs met dependencies', () => {
      expect([enter(worldOf({ deps: ['WP01'] })), enter(worldOf())]).toEqual([
        'dependencies-not-satisfied',
        'ok',
      ]);
    });

    it('needs an open mission', () => {
      expect(enter(worldOf({}, { meta: { discarded_at: '2026-06-01' } }))).toBe('mission-closed');
    });

    it('needs a file', () => {
      const world = worldOf();
      delete world.files['tasks/WP02-part.md'];
      expect(enter(world)).toBe('wp-file-unreadable');
    });

    it('needs a free workspace', () => {
      const world = worldOf({}, { lanes: { 'lane-a': ['WP01', 'WP02'] } });
      given(world.force('bob', 'in_progress'));
      expect(enter(world)).toBe('claim-conflict');
    });
  });

  const APART = { 'lane-a': ['WP01'], 'lane-b': ['WP02'] };
  const SINGLE = { topology: 'single_branch' };

  it.each([
    ['one workspace', { lanes: { 'lane-a': ['WP01', 'WP02'] } }, true],
    ['the planning lane', { lanes: { 'lane-planning': ['WP01', 'WP02'] } }, true],
    ['a single branch', { meta: SINGLE }, true],
    ['a single branch in version 4', { meta: SINGLE, lanes: APART, version: '4.0.0rc9' }, true],
    ['a branch of its own', { meta: { ...SINGLE, mission_branch: 'own' }, lanes: APART }, true],
    ['the worktrees that 3.2 gives a single branch', { meta: SINGLE, lanes: APART }, false],
    ['two workspaces', { lanes: APART }, false],
    ['no workspaces', {}, false],
  ])('%s is shared: %j', (_, options, isShared) => {
    const world = play(TWO, options);
    expect(ready(world)).toEqual(['WP01', 'WP02']);
    given(world.start('ann'));
    expect([ready(world), world.start('bob', 'WP02')]).toEqual(
      isShared ? [[], 'claim-conflict'] : [['WP02'], 'ok'],
    );
  });

  it('lets one agent hold two work packages of a workspace, and frees it on submission', () => {
    const world = play([...TWO, { id: 'WP03' }], { lanes: { 'lane-a': ['WP01', 'WP02', 'WP03'] } });
    given(
      world.start('ann'),
      world.start('ann', 'WP02'),
      world.move('bob', 'blocked'),
      world.move('bob', 'in_progress'),
    );
    given(world.submit('ann'), world.submit('ann', 'WP02'), world.review('rex'));
    expect(ready(world)).toEqual(['WP03']);
  });

  it('lets no two agents take over from a stand-in in one workspace', () => {
    const world = play(TWO, { lanes: { 'lane-a': ['WP01', 'WP02'] } });
    given(world.start('unknown'), world.force('ann', 'in_progress', 'WP02'));
    expect([world.start('bob'), world.start('ann')]).toEqual(['claim-conflict', 'ok']);
  });
});

describe('a closed mission', () => {
  const closed = (lane) => play([{ id: 'WP01', lane }], { meta: { accepted_at: '2026-06-01' } });

  it.each([
    ['a block', 'planned', (world) => world.move('ann', 'blocked')],
    ['a seeding', null, (world) => world.write('seed', 'ann')],
    ['a submission', 'in_progress', (world) => world.submit('ann')],
    ['a review', 'for_review', (world) => world.approve('rex')],
    ['a release', 'claimed', (world) => world.release()],
  ])('is not reopened by %s', (_, lane, write) => {
    expect(write(closed(lane))).toBe('mission-closed');
  });

  it.each([
    ['a rejection', (world) => world.reject('rex'), 'active'],
    ['force', (world) => world.force('ann', 'in_progress'), 'active'],
    ['a merge', (world) => world.write('mark-merged'), 'accepted'],
    ['a note', (world) => world.annotate('ann', { note: 'Hi.' }), 'accepted'],
  ])('takes %s', (_, write, lifecycle) => {
    const world = closed('approved');
    expect([write(world), world.mission().lifecycle]).toEqual(['ok', lifecycle]);
  });
});

it('offers and writes nothing while lanes.json cannot be read', () => {
  const world = play(TWO, { files: { 'lanes.json': '<<<<<<< HEAD\n{}' } });
  expect([world.mission().lanesFile, ready(world), nextStep(world.mission()).reason]).toEqual([
    'unreadable',
    [],
    'lanes-invalid',
  ]);
  expect([world.start('ann'), world.force('ann', 'approved'), world.reject('rex')]).toEqual(
    Array(3).fill('lanes-invalid'),
  );
});

describe('submitting', () => {
  const started = () => {
    const world = play([{ id: 'WP01', subtasks: ['T001', 'T002'] }]);
    given(world.start('ann'), world.annotate('ann', TICK));
    return world;
  };

  it('ticks and submits in one write, and adds nothing when it is repeated', () => {
    const world = started();
    expect([world.submit('ann'), world.submit('ann', 'WP01', ['T002'])]).toEqual([
      'subtasks-incomplete',
      'ok',
    ]);
    const text = world.files['status.events.jsonl'];
    expect([world.submit('ann'), world.submit('bob')]).toEqual(['ok', 'illegal-transition']);
    expect([world.files['status.events.jsonl'], world.wp().lane]).toEqual([text, 'for_review']);
  });

  it("counts a move's own ticks, and its unticks", () => {
    const submit = (subtasks) =>
      started().move('ann', 'for_review', 'WP01', {
        implementationEvidencePresent: true,
        annotation: { subtasks },
      });
    expect([submit({ T002: 'done' }), submit({ T001: 'planned', T002: 'done' })]).toEqual([
      'ok',
      'subtasks-incomplete',
    ]);
  });

  it('refuses a subtask that the file does not list', () => {
    const request = { kind: 'submit', wpId: 'WP01', actor: 'ann', subtasks: ['T002', 'T020'] };
    expect(errorOf(started().plan(request))).toMatchObject({
      code: 'subtask-unknown',
      subtasks: ['T020'],
    });
    expect(started().annotate('ann', { subtasks: { T020: 'done' } })).toBe('subtask-unknown');
    const bare = play(TWO);
    given(bare.start('ann'), bare.annotate('ann', TICK));
    expect([bare.submit('ann', 'WP01', ['T020']), bare.submit('ann', 'WP01', ['T001'])]).toEqual([
      'subtask-unknown',
      'ok',
    ]);
  });
});

it('ends a released review with the result that Spec Kitty 3.2 needs, and takes it for no verdict', () => {
  const world = inReview();
  given(world.release());
  expect(world.wp()).toMatchObject({
    verdict: null,
    status: { reviewResult: { reviewer: 'rex', verdict: 'changes_requested' } },
  });
});

describe('approving', () => {
  it('claims a waiting review, and stores the reference', () => {
    const world = play([{ id: 'WP01', lane: 'for_review' }]);
    given(world.approve('codex:big', 'WP01', 'https://example.org/pull/7'), world.approve('codex'));
    expect(world.mission().log.transitions.slice(1)).toMatchObject([
      { to: 'in_review', force: false },
      {
        to: 'approved',
        force: false,
        reviewResult: {
          reviewer: 'codex:big',
          verdict: 'approved',
          reference: 'https://example.org/pull/7',
        },
      },
    ]);
    expect([world.wp().runtimeAgent, world.approve('rex')]).toEqual([
      'codex:big',
      'not-under-review',
    ]);
  });

  it.each([
    ['planned', 'rex', undefined, 'not-under-review'],
    ['for_review', ' ', undefined, 'actor-required'],
    ['for_review', 7, undefined, 'invalid-request'],
    ['for_review', 'rex', 'feedback://m/WP01/a.md', 'pointer-legacy'],
    ['for_review', 'rex', ' ', 'ok'],
  ])('from %s by %j with %j gives %s', (lane, reviewer, reference, code) => {
    expect(play([{ id: 'WP01', lane }]).approve(reviewer, 'WP01', reference)).toBe(code);
  });
});

it.each([{ reason: ' ', claim: 'x' }, { reason: 'Gone.' }])(
  'refuses to release with only %j',
  (fields) => {
    expect(play([{ id: 'WP01', lane: 'claimed' }]).write('release', 'boss', 'WP01', fields)).toBe(
      'invalid-request',
    );
  },
);
