import { describe, expect, it } from 'vitest';
import { LANES } from 'worklanes';
import { endsReview, isMoveBack } from '../../src/write/references.js';
import { errorOf, logText, move, must, note, stamps, timeAt } from '../support/index.js';
import { given, HEAD, play, verdict } from '../support/play.js';

const lanes = { 'lane-a': ['WP01'] };
const FORCE = { force: true, reason: 'Needed.' };
const inLane = (lane, options) => play([{ id: 'WP01', lane }], options);
const withLog = (rows, options) =>
  play([{ id: 'WP01' }, { id: 'WP02' }], {
    files: { 'status.events.jsonl': logText(rows) },
    ...options,
  });
const plan = (world, request) =>
  world.plan({ kind: 'move', wpId: 'WP01', actor: 'ann', ...request });
const rowsOf = (world, request) => must(plan(world, request)).rows;
const rowOf = (world, request) => rowsOf(world, request).transitions.at(-1);
const deltasOf = (world, request) => rowsOf(world, request).annotations.map(({ delta }) => delta);

describe('a move', () => {
  const sourcesOf = (holds, to) => LANES.filter((from) => holds({ from, to }));
  const LATE = ['for_review', 'in_review', 'approved', 'done', 'canceled'];

  it.each([
    ['planned', ['claimed', 'in_progress', ...LATE.slice(0, 4), 'blocked', 'canceled']],
    ['claimed', LATE],
    ['in_progress', LATE],
    ['blocked', []],
  ])('to %s goes back from %j', (to, sources) => {
    expect(sourcesOf(isMoveBack, to)).toEqual(sources);
  });

  it.each([
    ['in_progress', LATE],
    ['in_review', []],
    ['blocked', ['in_review']],
    ['approved', LANES.filter((lane) => lane !== 'approved')],
  ])('to %s ends a review from %j', (to, sources) => {
    expect(sourcesOf(endsReview, to)).toEqual(sources);
  });
});

describe("a row's reviewRef", () => {
  const facts = { ...stamps(), isFile: (path) => path === 'notes.md' };
  const POINTER = 'review-cycle://001-demo/WP01-part/review-cycle-1.md';
  const rejected = verdict('changes_requested');

  it.each([
    ['keeps a path to a file', 'approved', { reviewRef: ' notes.md' }, ' notes.md', null],
    ['keeps a pointer', 'approved', { reviewRef: POINTER }, POINTER, null],
    [
      'gives dead text to the reason',
      'approved',
      { reviewRef: 'PR 7' },
      'force-override',
      'Review: PR 7',
    ],
    [
      'adds dead text after a reason',
      'approved',
      { reviewRef: 'PR 7', reason: 'Slow' },
      'force-override',
      'Slow. Review: PR 7',
    ],
    [
      'drops dead text that the result has',
      'in_review',
      { reviewRef: 'PR 7', ...rejected },
      null,
      null,
    ],
    [
      'is a sentinel where a waiting review is skipped',
      'for_review',
      { ...FORCE, ...rejected },
      'force-override',
      'Needed.',
    ],
    ['is empty on a forced return from approved', 'approved', FORCE, null, 'Needed.'],
    [
      'is empty on a forced return to planned',
      'for_review',
      { ...FORCE, to: 'planned' },
      null,
      'Needed.',
    ],
    ['keeps any text on a move forward', 'claimed', { reviewRef: 'PR 7' }, 'PR 7', null],
  ])('%s', (_, lane, request, reviewRef, reason) => {
    expect(rowOf(inLane(lane, { facts }), { to: 'in_progress', ...request })).toMatchObject({
      reviewRef,
      reason,
    });
  });

  it('is taken to lead to a file when nobody can look', () => {
    expect(rowOf(inLane('approved'), { to: 'planned', reviewRef: 'PR 7' }).reviewRef).toBe('PR 7');
  });

  it("repeats the result's reference only in a mission with workspaces", () => {
    const request = { to: 'approved', ...verdict('approved') };
    expect(
      [{ lanes }, {}].map((options) => rowOf(inLane('in_review', options), request).reviewRef),
    ).toEqual(['PR 7', null]);
  });

  it('may not be blank where a waiting review is skipped, and may be elsewhere', () => {
    const blank = { ...FORCE, to: 'in_progress', reviewRef: ' ' };
    expect(errorOf(plan(inLane('for_review'), blank))).toMatchObject({
      code: 'review-ref-required',
      from: 'for_review',
      to: 'in_progress',
      allowed: ['in_review', 'blocked', 'canceled'],
    });
    expect(plan(inLane('approved'), blank).isOk()).toBe(true);
    expect(plan(inLane('for_review'), { ...blank, to: 'planned' }).isOk()).toBe(true);
  });
});

describe('in a mission with workspaces, a row', () => {
  it.each([
    [null, 'planned', 'system'],
    [null, 'canceled', 'implementer'],
    ['in_progress', 'planned', 'implementer'],
    ['for_review', 'in_review', 'reviewer'],
    ['in_review', 'planned', 'reviewer'],
    ['approved', 'done', 'reviewer'],
  ])('from %s to %s has the role %s', (lane, to, role) => {
    const { transitions, annotations } = rowsOf(inLane(lane, { lanes }), {
      ...FORCE,
      to,
      annotation: { note: 'Hi.' },
    });
    expect([...transitions, ...annotations].map(({ actorDetails }) => actorDetails)).toMatchObject(
      Array(2).fill({ tool: 'ann', role }),
    );
  });

  it.each([
    ['in_review', 'WP01', 'ann', 'reviewer'],
    ['in_progress', 'WP01', { role: 'arbiter' }, 'arbiter'],
  ])(
    'that annotates in %s takes its role from the lane or the actor',
    (lane, wpId, actor, role) => {
      const request = { kind: 'annotate', wpId, actor, delta: { note: 'Hi.' } };
      expect(rowsOf(inLane(lane, { lanes }), request).annotations[0].actorDetails.role).toBe(role);
    },
  );

  it('names the head of its branch, and opens a window when work begins', () => {
    const stamp = { lane_head: HEAD, wp_window: { open_sha: HEAD, schema_version: 1 } };
    const { transitions } = rowsOf(inLane('planned', { lanes }), { kind: 'start-implementation' });
    expect(transitions.map(({ policyMetadata }) => policyMetadata)).toEqual([
      { ...stamp, agent: 'ann' },
      stamp,
    ]);
    expect(rowOf(inLane('planned', { lanes }), { to: 'blocked' }).policyMetadata).toEqual({
      lane_head: HEAD,
    });
  });

  it('records a gap when its branch is missing', () => {
    const world = inLane('claimed', { lanes, headOf: () => undefined });
    expect(rowOf(world, { to: 'in_progress' }).policyMetadata).toEqual({
      wp_window: {
        gap: { reason: 'lane_branch_missing', detail: expect.stringContaining('lane-a') },
        schema_version: 1,
      },
    });
    expect(rowOf(world, { to: 'blocked' }).policyMetadata).toBeNull();
  });

  it.each([
    ['it has no branch', { lanes: { 'lane-planning': ['WP01'] } }],
    ['nobody can look', { lanes, headOf: null }],
  ])('names no commit when %s', (_, options) => {
    expect(rowOf(inLane('claimed', options), { to: 'in_progress' }).policyMetadata).toBeNull();
  });

  it.each([
    [{}, 'kitty/mission-001-demo-lane-a'],
    [{ topology: 'single_branch' }, 'main'],
    [{ topology: 'single_branch', mission_branch: 'own' }, 'own'],
  ])('of a mission with %j names the head of %s', (meta, branch) => {
    const world = inLane('planned', { lanes, meta, headOf: (name) => name });
    expect(rowOf(world, { to: 'blocked' }).policyMetadata.lane_head).toBe(branch);
  });

  it.each([
    ['canceled', 'Not needed.', 'operator'],
    ['canceled', undefined, 'synthetic'],
    ['blocked', 'Waiting.', null],
  ])('to %s for the reason %j has the source %s', (to, reason, source) => {
    expect(rowOf(inLane('planned', { lanes }), { to, reason }).reasonSource).toBe(source);
  });
});

describe('the annotation that goes with', () => {
  const back = { to: 'planned', reason: 'Again.' };
  const NO_OVERRIDE = { at: '', actor: '', wpId: '', reason: '' };

  it('a return to planned frees the claim and unticks every subtask', () => {
    const [listed, ticked] = [
      play([{ id: 'WP01', lane: 'in_progress', subtasks: ['T001'] }]),
      inLane('in_progress'),
    ];
    given(ticked.annotate('ann', { subtasks: { T002: 'done' } }));
    delete ticked.files['tasks/WP01-part.md'];
    expect([listed, ticked, inLane('in_progress')].flatMap((one) => deltasOf(one, back))).toEqual([
      { releaseRuntimeClaim: true, subtasks: { T001: 'planned' } },
      { releaseRuntimeClaim: true, subtasks: { T002: 'planned' } },
      { releaseRuntimeClaim: true },
    ]);
  });

  it('a return to planned clears an override, and always does with workspaces', () => {
    const overridden = inLane('in_progress');
    const review = { at: timeAt(1), actor: 'abe', wpId: 'WP01', reason: 'Fine.' };
    given(overridden.annotate('abe', { review }));
    for (const world of [overridden, inLane('in_progress', { lanes })])
      expect(deltasOf(world, back)).toEqual([{ releaseRuntimeClaim: true, review: NO_OVERRIDE }]);
  });

  it.each([
    ['a seeding', null, { to: 'planned' }],
    ['a return to work', 'approved', { to: 'in_progress', reviewRef: 'a.md' }],
    ['a first claim', 'planned', { to: 'claimed' }],
  ])('%s is left out', (_, lane, request) => {
    expect(deltasOf(inLane(lane, { lanes }), request)).toEqual([]);
  });

  it.each([
    ['WP01', { agent: 'bob' }, [{ agent: 'ann' }]],
    ['WP01', { release_runtime_claim: true }, [{ agent: 'ann' }]],
    ['WP01', { note: 'Hi.' }, []],
    ['WP02', { agent: 'bob' }, []],
  ])('a claim, after %s was annotated with %j, is %j', (wpId, delta, deltas) => {
    const world = withLog([move(0, 'WP01', 'genesis', 'planned'), note(1, wpId, delta)]);
    expect(deltasOf(world, { to: 'claimed' })).toEqual(deltas);
  });

  it('an approval fills a blank agent slot, and leaves a filled one', () => {
    const approval = { ...FORCE, actor: 'rex', to: 'approved' };
    const [filled, released] = [inLane('planned', { lanes }), inLane('planned')];
    given(filled.start('ann'), released.start('ann'), released.release(), released.start('bob'));
    expect([
      deltasOf(filled, approval),
      deltasOf(released, approval),
      deltasOf(inLane('in_progress', { lanes }), approval),
      deltasOf(inLane(null, { lanes }), approval),
      deltasOf(inLane('in_progress'), approval),
    ]).toEqual([[], [], [{ agent: 'ann' }], [{ agent: 'rex' }], []]);
  });

  it('an approval refills a slot that a release has blanked', () => {
    const world = withLog([
      move(0, 'WP01', 'genesis', 'planned'),
      note(1, 'WP01', { release_runtime_claim: true }),
      move(2, 'WP01', 'planned', 'claimed', { actor: 'bob', policy_metadata: { agent: 'cat' } }),
    ]);
    expect(deltasOf(world, { ...FORCE, to: 'approved' })).toEqual([{ agent: 'cat' }]);
  });

  it('a review names the reviewer and the role', () => {
    const request = { kind: 'start-review', actor: 'rex', annotation: { note: 'Hi.' } };
    expect(rowsOf(inLane('for_review'), request)).toMatchObject({
      transitions: [{ reason: 'Started review', reviewRef: 'action-review-claim' }],
      annotations: [{ delta: { agent: 'rex', role: 'reviewer', note: 'Hi.' } }],
    });
  });

  it('an approval that claims its review names the reviewer', () => {
    const request = { kind: 'approve', reviewer: 'rex' };
    expect(rowsOf(inLane('for_review'), request)).toMatchObject({
      transitions: [{}, { reviewResult: { reference: 'approval:WP01' } }],
      annotations: [{ delta: { agent: 'rex' } }],
    });
  });
});

describe('rework', () => {
  const rework = (actor) => ({ kind: 'start-implementation', actor, reworkReason: 'Again.' });
  const submitted = (options) =>
    withLog(
      [move(0, 'WP01', 'genesis', 'in_progress'), move(1, 'WP01', 'in_progress', 'for_review')],
      options,
    );

  it("is marked as an operator's, unless the implementer takes back waiting work", () => {
    const reviewed = submitted({ lanes });
    given(reviewed.review('rex'));
    const marked = { force: true, reviewRef: 'force-override', reason: 'Operator force: Again.' };
    expect([
      rowOf(submitted({ lanes }), rework('ann')),
      rowOf(submitted({ lanes }), rework('bob')),
      rowOf(reviewed, rework('ann')),
      rowOf(inLane('approved', { lanes }), rework('ann')),
      rowOf(submitted(), rework('bob')),
    ]).toMatchObject([{ reason: 'Again.' }, marked, marked, marked, { reason: 'Again.' }]);
  });

  it("is an operator's when the work has no implementer", () => {
    const log = [
      move(0, 'WP01', 'genesis', 'in_review'),
      move(1, 'WP01', 'in_review', 'for_review', FORCE),
    ];
    expect(rowOf(withLog(log, { lanes }), rework('ann')).reason).toBe('Operator force: Again.');
  });

  it('names its agent only when the slot is in use or the implementer changes', () => {
    const named = submitted();
    given(named.annotate('ann', { agent: 'ann' }));
    expect([
      deltasOf(submitted(), rework('ann')),
      deltasOf(submitted(), rework('bob')),
      deltasOf(named, rework('ann')),
    ]).toEqual([[], [{ agent: 'bob' }], [{ agent: 'ann' }]]);
  });
});

it('approves a claimed review in one row, and makes up a blank reference', () => {
  const request = { kind: 'approve', reviewer: 'ann', reference: ' ' };
  expect(rowsOf(inLane('in_review'), request).transitions).toMatchObject([
    { to: 'approved', reviewResult: { reference: 'approval:WP01' } },
  ]);
});

describe('a merge', () => {
  it.each([
    [{}, undefined, 'Merged WP01 into main', 'main'],
    [{}, 'next', 'Merged WP01 into next', 'next'],
    [{ target_branch: null }, undefined, 'Merged WP01', null],
  ])('of a mission with %j into %s says where it went', (meta, targetBranch, reason, branch) => {
    expect(
      rowOf(inLane('approved', { meta }), { kind: 'mark-merged', targetBranch }),
    ).toMatchObject({
      reason,
      evidence: { review: { verdict: 'approved' } },
      policyMetadata: { target_branch: branch },
    });
  });
});

describe('new rows', () => {
  const start = { kind: 'start-implementation', annotation: { note: 'Hi.' } };
  const linesOf = ({ transitions, annotations }) =>
    [...transitions, ...annotations].map(({ line }) => line);
  const log = [
    move(0, 'WP01', 'genesis', 'planned'),
    move(1, 'WP02', 'genesis', 'planned'),
    move(2, 'WP02', 'planned', 'blocked'),
  ];

  it("are numbered after the log's last row, or after its count of lines", () => {
    expect(linesOf(rowsOf(withLog(log), start))).toEqual([4, 5, 6]);
    const facts = { ...stamps(), lineCount: 9 };
    expect(linesOf(rowsOf(withLog(log, { facts }), start))).toEqual([10, 11, 12]);
  });

  it("follow the work package's latest row, even one of this very moment", () => {
    const world = withLog(
      [note(5, 'WP01', { note: 'A' }), note(3, 'WP01', { note: 'B' }), ...log],
      {
        facts: stamps(timeAt(5)),
      },
    );
    const { transitions, annotations } = rowsOf(world, start);
    expect([...transitions, ...annotations].map(({ at }) => at)).toEqual(
      [2, 3, 5].map((micros) => `2026-01-01T00:00:05.00000${micros}+00:00`),
    );
  });
});
