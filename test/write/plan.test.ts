import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { buildMission, parseEventLog, planWrite, renderStatusJson } from 'worklanes';
import {
  camelKeys,
  codeOf,
  errorOf,
  eventId,
  logText,
  missionFiles,
  missionFrom,
  missionOf,
  move,
  must,
  note,
  stamps,
  timeAt,
  vectors,
} from '../support/index.js';

describe("Spec Kitty's rows", () => {
  function toRequest(op, request) {
    const { toLane, annotationDelta, ...fields } = camelKeys(request, [
      'policy_metadata',
      'subtasks',
    ]);
    const kind = op === 'transition' ? 'move' : op.replace('_', '-');
    return {
      kind,
      to: toLane,
      annotation: annotationDelta,
      implementationEvidencePresent: true,
      ...fields,
    };
  }

  it.each(vectors('emit'))('$name', ({ op, log, meta, subtasks, now, ids, request, expected }) => {
    const files = {
      ...(meta && { 'meta.json': meta }),
      ...(log !== null && { 'status.events.jsonl': log }),
      'tasks/WP01.md': `---\nwork_package_id: WP01\n${subtasks ? `subtasks: ${JSON.stringify(subtasks)}\n` : ''}---\n`,
    };
    const build = (changes = {}) =>
      must(buildMission({ directory: '042-demo', files: { ...files, ...changes } }));
    const spare = stamps();
    const plan = planWrite(build(), toRequest(op, request), {
      now,
      nextId: () => ids.shift() ?? spare.nextId(),
    });
    expect(codeOf(plan)).toBe(expected.error ?? 'ok');
    if (expected.error) return;
    expect(plan.value.text).toBe(expected.appended.trimStart());
    const after = build({ 'status.events.jsonl': `${log ?? ''}\n${plan.value.text}` });
    expect(after.workPackages[0].lane).toBe(expected.lane);
    if (expected.status_json)
      expect(must(renderStatusJson(after.log, { meta: JSON.parse(meta), version: 1 }))).toBe(
        expected.status_json,
      );
  });
});

/** Applies requests in turn, and gives the mission after them. */
function afterRequests(wps, requests) {
  const files = missionFiles(wps);
  const clock = stamps();
  for (const request of requests)
    files['status.events.jsonl'] += must(planWrite(missionFrom(files), request, clock)).text;
  return missionFrom(files);
}

const plan = (mission, request, clock = stamps()) =>
  planWrite(mission, { kind: 'move', wpId: 'WP01', actor: 'ann', ...request }, clock);
const inLane = (lane, extra = {}) => missionOf([{ id: 'WP01', lane, ...extra }]);
const approval = { reviewer: 'rev', verdict: 'approved', reference: 'pr-1' };

describe('claims', () => {
  const waiting = missionOf([
    { id: 'WP01', lane: 'planned', deps: ['WP02'] },
    { id: 'WP02', lane: 'canceled' },
  ]);

  it('wait for the dependencies, unless forced', () => {
    expect(errorOf(plan(waiting, { to: 'claimed' }))).toMatchObject({
      code: 'dependencies-not-satisfied',
      message: expect.stringContaining('WP02'),
    });
    expect(codeOf(plan(waiting, { kind: 'start-implementation' }))).toBe(
      'dependencies-not-satisfied',
    );
    expect(codeOf(plan(waiting, { to: 'claimed', force: true, reason: 'urgent' }))).toBe('ok');
    expect(
      codeOf(
        plan(missionOf([{ id: 'WP01', lane: 'planned' }], { 'tasks/WP01-part.md': '' }), {
          to: 'claimed',
        }),
      ),
    ).toBe('dependencies-not-satisfied');
  });

  it('name the new holder even after a reviewer was annotated', () => {
    const review = { kind: 'move', wpId: 'WP01', actor: 'rev', to: 'in_review' };
    const sendBack = {
      ...review,
      to: 'planned',
      reviewResult: { ...approval, verdict: 'changes_requested' },
    };
    const start = { kind: 'start-implementation', wpId: 'WP01', actor: 'bob' };
    const agentAfter = (requests) =>
      afterRequests([{ id: 'WP01', lane: 'for_review' }], requests).workPackages[0].runtimeAgent;
    expect(agentAfter([review])).toBe('rev');
    expect(agentAfter([review, sendBack, start])).toBe('bob');
    expect(agentAfter([review, { ...start, reworkReason: 'again' }])).toBe('bob');
    expect(
      codeOf(
        plan(afterRequests([{ id: 'WP01', lane: 'for_review' }], [review]), {
          kind: 'start-review',
        }),
      ),
    ).toBe('claim-conflict');
  });
});

describe('operations on many work packages', () => {
  it('seeds only those without a lane', () => {
    const { workPackages } = afterRequests(
      [{ id: 'WP01', lane: 'done' }, { id: 'WP02' }],
      [
        { kind: 'seed', actor: 'ann' },
        { kind: 'seed', actor: 'ann' },
      ],
    );
    expect(workPackages.map(({ lane }) => lane)).toEqual(['done', 'planned']);
  });

  it('marks merged work done, with evidence that names who accepted it', () => {
    const wps = [
      { id: 'WP01', lane: 'approved' },
      { id: 'WP02', lane: 'approved' },
      { id: 'WP03', lane: 'done' },
      { id: 'WP04', lane: 'canceled' },
    ];
    const review = { at: timeAt(1), actor: 'arbiter', wpId: 'WP02', reason: 'fine' };
    const { log } = afterRequests(wps, [
      { kind: 'annotate', wpId: 'WP02', actor: 'arbiter', delta: { review } },
      { kind: 'mark-merged' },
    ]);
    expect(log.transitions.slice(4)).toMatchObject([
      {
        actor: 'merge',
        to: 'done',
        evidence: { review: { reviewer: 'unknown', reference: 'lane-approved:WP01' } },
      },
      {
        evidence: { review: { reviewer: 'arbiter', reference: 'snapshot-review:WP02' } },
        policyMetadata: { merge_phase: 'lane_integrated', target_branch: 'main' },
      },
    ]);
  });

  it('marks nothing unless everything asked for may be merged', () => {
    const mission = missionOf(
      [
        { id: 'WP01', lane: 'approved' },
        { id: 'WP02', lane: 'in_progress' },
      ],
      { 'meta.json': '{}' },
    );
    expect(codeOf(plan(mission, { kind: 'mark-merged' }))).toBe('not-merge-ready');
    expect(codeOf(plan(mission, { kind: 'mark-merged', wpIds: ['WP07'] }))).toBe('wp-not-found');
    expect(
      must(plan(mission, { kind: 'mark-merged', wpIds: ['WP01'] })).rows.transitions,
    ).toHaveLength(1);
  });
});

describe('refusals', () => {
  const loop = {};
  loop.self = loop;

  it.each([
    ['invalid-request', { kind: 'dance' }],
    ['invalid-request', { to: 'blocked', actor: 7 }],
    ['invalid-request', { to: 'blocked', policyMetadata: { big: 1n } }],
    ['invalid-request', { to: 'blocked', reason: 'cut \ud83d' }],
    ['invalid-request', { kind: 'annotate', delta: { notes: 'misspelled' } }],
    ['invalid-request', { kind: 'annotate', delta: { subtasks: { T1: 'finished' } } }],
    [
      'evidence-malformed',
      { to: 'blocked', evidence: { review: approval, repos: [{ repo: 1n }] } },
    ],
    ['wp-not-found', { wpId: 'WP20', to: 'done', force: true, reason: 'A typo.' }],
    ['input-too-deep', { to: 'blocked', policyMetadata: loop }],
    ['input-too-large', { to: 'blocked', reason: 'x'.repeat(17 << 20) }],
    ['unknown-lane', { to: 'review' }],
    ['actor-required', { to: 'blocked', actor: ' ' }],
    ['wp-not-found', { kind: 'annotate', wpId: 'WP09', delta: { note: 'hi' } }],
    ['pointer-legacy', { to: 'blocked', reviewRef: 'feedback://m/WP01/a.md' }],
    [
      'pointer-scheme-invalid',
      { to: 'blocked', reviewRef: 'Review-Cycle://m/WP01/review-cycle-1.md' },
    ],
    [
      'unsafe-segment',
      {
        to: 'blocked',
        reviewResult: { ...approval, reference: 'review-cycle://../x/review-cycle-1.md' },
      },
    ],
  ])('%s (%#)', (code, request) => {
    expect(codeOf(plan(inLane('planned'), request))).toBe(code);
  });

  it('never assumes implementation evidence, and names open subtasks', () => {
    expect(codeOf(plan(inLane('in_progress'), { to: 'for_review' }))).toBe(
      'implementation-evidence-required',
    );
    expect(
      errorOf(plan(inLane('in_progress', { subtasks: ['T1'] }), { to: 'for_review' })).message,
    ).toContain('Open: T1');
  });

  it('refuses a bad time, a used id and an old layout', () => {
    expect(codeOf(plan(inLane('planned'), { to: 'blocked' }, stamps('soon')))).toBe(
      'invalid-request',
    );
    expect(
      codeOf(plan(inLane('planned'), { to: 'blocked' }, { ...stamps(), nextId: () => eventId(0) })),
    ).toBe('write-ineffective');
    expect(
      codeOf(
        plan(missionFrom({ 'tasks/WP01.md': '---\nwork_package_id: WP01\nlane: planned\n---\n' }), {
          to: 'claimed',
        }),
      ),
    ).toBe('mission-read-only');
  });

  it('refuses a write that one rule set would not see', () => {
    const log = logText([move(1, 'WP01', 'approved', 'in_progress', { force: true })]);
    expect(
      errorOf(
        plan(missionOf([{ id: 'WP01' }], { 'status.events.jsonl': log }), {
          to: 'approved',
          evidence: { review: approval },
        }),
      ),
    ).toMatchObject({
      code: 'write-ineffective',
      message: expect.stringContaining('causal'),
    });
  });
});

it('stamps a row after an annotation from the future, across a full second', () => {
  const log = logText([
    move(1, 'WP01', 'genesis', 'planned'),
    note(2, 'WP01', { note: '' }, { at: '2030-12-31T23:59:59.999999Z' }),
  ]);
  const { rows } = must(
    plan(missionOf([{ id: 'WP01' }], { 'status.events.jsonl': log }), { to: 'blocked' }),
  );
  expect(rows.transitions[0].at).toBe('2031-01-01T00:00:00+00:00');
});

it('reads any text back unchanged, from one line of ASCII', () => {
  const text = fc.string({
    unit: fc.oneof(
      fc.constantFrom('"', '\\', '\n', '\r', '\u2028', '😀'),
      fc.string({ unit: 'binary', maxLength: 1 }),
    ),
  });
  fc.assert(
    fc.property(text, (reason) => {
      const written = must(plan(inLane('planned'), { to: 'blocked', reason })).text;
      expect(written).toMatch(/^[ -~]+\n$/);
      expect(must(parseEventLog(written)).transitions[0].reason).toBe(reason);
    }),
  );
});
