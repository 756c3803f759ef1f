import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { mergeReadinessOf, nextStep, reduceLog, workspaceOf } from 'worklanes';
import {
  annotateWorkPackage,
  markMerged,
  moveWorkPackage,
  readMission,
  rejectReview,
  seedMission,
  startImplementation,
  startReview,
} from 'worklanes/node';
import { commit, LOG, PATH, runningMission, STALE } from '../support/homes.js';
import {
  codeOf,
  codesOf,
  copyCase,
  errorOf,
  git,
  logText,
  MISSION_PATH,
  missionFrom,
  missionFiles,
  move,
  must,
  note,
  read,
  scratchMission,
  writeTree,
} from '../support/index.js';
import { age } from '../support/writes.js';

const LANES = JSON.stringify({
  version: 1,
  mission_branch: 'kitty/mission-001-demo',
  planning_commit_sha: 'abc1234',
  lanes: [
    { lane_id: 'lane-a', wp_ids: ['WP01'], parallel_group: 1 },
    {
      lane_id: 'lane-b',
      wp_ids: ['WP02'],
      depends_on_lanes: ['lane-a', 'lane-planning', 'lane-c'],
    },
    { lane_id: 'lane-c', wp_ids: ['WP04'], parallel_group: 0 },
    { lane_id: 'lane-planning', wp_ids: ['WP03'] },
  ],
});
const BRANCH = 'kitty/mission-001-demo-lane-a';
const VERSION_4 = { '.kittify/metadata.yaml': 'spec_kitty:\n  version: 4.0.0rc6\n' };
const approval = { reviewer: 'rev', verdict: 'approved', reference: 'PR#12' };

function missionIn(lane, { withLanes = false, tree = {}, meta, others = [] } = {}) {
  const world = scratchMission([{ id: 'WP01', lane, subtasks: ['T001'] }, ...others], {
    meta,
    tree: {
      ...(withLanes && { [`${MISSION_PATH}/lanes.json`]: LANES }),
      '.gitignore': '.worktrees',
      ...tree,
    },
  });
  const on = (write) => (request) =>
    write(world.directory, { wpId: 'WP01', actor: 'ann', ...request });
  return {
    ...world,
    move: on(moveWorkPackage),
    start: on(startImplementation),
    review: on(startReview),
    annotate: on(annotateWorkPackage),
    reject: () => on(rejectReview)({ reviewer: 'rev', feedback: 'Fix it.' }),
    rows: () =>
      read(world.log)
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    wp: async () => must(await readMission(world.directory)).workPackages[0],
  };
}
const lastMove = (world) => world.rows().findLast((row) => row.to_lane);
const agent = (profile, model = null) => ({ tool: 'claude', model, profile, role: 'implementer' });

describe.each([false, true])('with lanes.json: %s', (withLanes) => {
  it.each([
    [agent('ann'), agent('bob'), 'claim-conflict'],
    [agent('ann', 'big'), agent('ann', 'small'), 'claim-conflict'],
    ['claude:big:ann:implementer', 'claude:big:bob:implementer', 'claim-conflict'],
    ['claude:big:ann:implementer', agent('ann', 'big'), 'ok'],
    [agent('ann', 'big'), 'claude:big:ann:reviewer', 'ok'],
    [agent('ann'), 'claude', 'ok'],
    [agent('ann'), 'codex', 'claim-conflict'],
  ])('a claim by %j answers %j with %s', async (first, second, code) => {
    for (const [lane, operation] of [
      ['planned', 'start'],
      ['for_review', 'review'],
    ]) {
      const world = missionIn(lane, { withLanes });
      must(await world[operation]({ actor: first }));
      expect(codeOf(await world[operation]({ actor: second }))).toBe(code);
    }
  });

  it('a move back to planned releases the claim and resets the subtasks', async () => {
    const world = missionIn('planned', { withLanes });
    must(await world.start());
    must(await world.annotate({ delta: { subtasks: { T001: 'done' } } }));
    must(await world.move({ to: 'planned', reason: 'Later.' }));
    expect(world.rows().at(-1).delta).toEqual({
      release_runtime_claim: true,
      subtasks: { T001: 'planned' },
      ...(withLanes && { review: { at: '', actor: '', wp_id: '', reason: '' } }),
    });
    must(await world.start({ actor: 'bob' }));
    expect(
      codeOf(
        await world.move({ to: 'for_review', actor: 'bob', implementationEvidencePresent: true }),
      ),
    ).toBe('subtasks-incomplete');
  });

  it('an approval fills the agent slot that a rejection emptied', async () => {
    const world = missionIn('in_review', { withLanes });
    must(await world.reject());
    const late = { at: '2099-01-01T00:00:00Z', actor: 'bob' };
    appendFileSync(
      world.log,
      logText([
        move(8, 'WP01', 'planned', 'claimed', { ...late, policy_metadata: { agent: 'bob' } }),
        move(9, 'WP01', 'claimed', 'in_progress', late),
      ]),
    );
    age(world.log);
    must(await world.move({ to: 'approved', actor: 'bob', evidence: { review: approval } }));
    expect(
      reduceLog(must(await readMission(world.directory)).log, { rules: 'chronological' })
        .workPackages[0].agent,
    ).toBe('bob');
  });

  it.each([
    [
      'approved',
      { to: 'planned', reviewRef: 'PR#12' },
      { review_ref: 'force-override', reason: 'Review: PR#12' },
    ],
    [
      'approved',
      { to: 'in_progress', reviewRef: `${MISSION_PATH}/spec.md` },
      { review_ref: `${MISSION_PATH}/spec.md` },
    ],
    [
      'in_review',
      {
        to: 'planned',
        reviewRef: 'PR#12',
        reviewResult: { ...approval, verdict: 'changes_requested' },
      },
      { review_ref: null, review_result: { reference: 'PR#12' } },
    ],
    [
      'for_review',
      { to: 'in_progress', force: true, reason: 'Oops.' },
      { review_ref: 'force-override', reason: 'Oops.' },
    ],
  ])('a move back from %s stores no reference that leads nowhere', async (lane, request, row) => {
    const world = missionIn(lane, { withLanes });
    must(await world.move(request));
    expect(lastMove(world)).toMatchObject(row);
  });

  it('refuses a blank reference, a made-up actor, and a start before the dependencies', async () => {
    const world = missionIn('for_review', {
      withLanes,
      others: [{ id: 'WP02', lane: 'planned', deps: ['WP01'] }],
    });
    expect(
      [
        await world.move({ to: 'in_progress', force: true, reason: 'Oops.', reviewRef: ' ' }),
        await world.move({ to: 'blocked', actor: 'migration:me' }),
        await world.start({ wpId: 'WP02' }),
      ].map(codeOf),
    ).toEqual(['review-ref-required', 'invalid-request', 'dependencies-not-satisfied']);
  });
});

it('lets the implementer resume work that a reviewer sent straight back', async () => {
  const world = missionIn('planned');
  must(await world.start());
  must(await world.move({ to: 'in_review', actor: 'rev', force: true, reason: 'Early.' }));
  must(
    await world.move({
      to: 'in_progress',
      actor: 'rev',
      reviewResult: { ...approval, verdict: 'changes_requested' },
    }),
  );
  expect(codeOf(await world.start())).toBe('ok');
  expect(errorOf(await world.start({ actor: 'bob' }))).toMatchObject({
    code: 'claim-conflict',
    holder: 'ann',
  });
});

describe('the rows of a mission with lanes.json', () => {
  it('name the commit of its branch, and the role of the actor', async () => {
    const world = missionIn(null, { withLanes: true });
    must(await seedMission(world.directory, { actor: 'ann' }));
    expect(lastMove(world)).toMatchObject({
      actor: { tool: 'ann', role: 'system' },
      policy_metadata: null,
    });
    must(await world.move({ to: 'claimed', actor: 'claude:big:ann' }));
    expect(lastMove(world)).toMatchObject({
      actor: { tool: 'claude', model: 'big', profile: 'ann', role: 'implementer' },
      policy_metadata: { wp_window: { gap: { reason: 'lane_branch_missing' }, schema_version: 1 } },
    });
    git(world.root, 'branch', BRANCH);
    const head = git(world.root, 'rev-parse', BRANCH);
    must(await world.start({ actor: 'claude' }));
    expect(lastMove(world).policy_metadata).toEqual({
      lane_head: head,
      wp_window: { open_sha: head, schema_version: 1 },
    });
    must(await world.move({ to: 'in_review', force: true, reason: 'Early.' }));
    must(await world.move({ to: 'approved', reviewResult: approval }));
    expect(lastMove(world)).toMatchObject({
      actor: { role: 'reviewer' },
      review_ref: 'PR#12',
      policy_metadata: { lane_head: head },
    });
  });

  it('name the one branch of a single-branch mission, and none for planning work', async () => {
    const others = [{ id: 'WP03', lane: 'planned' }];
    const single = missionIn('planned', {
      withLanes: true,
      others,
      meta: { topology: 'single_branch', target_branch: 'work' },
    });
    const head = git(single.root, 'rev-parse', 'work');
    must(await single.move({ wpId: 'WP03', to: 'blocked' }));
    const laned = missionIn('planned', { withLanes: true, others });
    must(await laned.move({ wpId: 'WP03', to: 'blocked' }));
    expect([single, laned].map((world) => lastMove(world).policy_metadata)).toEqual([
      { lane_head: head },
      null,
    ]);
  });

  it.each([
    ['ann', 'Forgot one.'],
    ['bob', 'Operator force: Forgot one.'],
  ])('mark rework by %s', async (actor, reason) => {
    const world = missionIn('planned', { withLanes: true });
    must(await world.start());
    must(await world.move({ to: 'for_review', force: true, reason: 'Ready.' }));
    must(await world.start({ actor, reworkReason: 'Forgot one.' }));
    expect(lastMove(world)).toMatchObject({ force: true, reason, review_ref: 'force-override' });
  });

  it.each([
    ['Not needed.', 'operator'],
    [undefined, 'synthetic'],
  ])('say who gave the reason %j for canceling', async (reason, source) => {
    const world = missionIn('planned', { withLanes: true });
    must(await world.move({ to: 'canceled', reason }));
    expect(lastMove(world).reason_source).toBe(source);
  });
});

it.each([
  [{ delta: { subtasks: { T001: 'skipped' } } }],
  [{ delta: { note: 'Hello.' }, actor: { ...agent('ann'), profileSource: 'flag' } }],
])('stores %j only where Spec Kitty can read it', async (request) => {
  const version3 = { '.kittify/metadata.yaml': 'spec_kitty: {version: 3.2.6rc3}' };
  const outcome = async (tree, rows = []) => {
    const world = missionIn('planned', { tree });
    appendFileSync(world.log, logText(rows));
    age(world.log);
    const result = await world.annotate(request);
    return result.isOk()
      ? JSON.parse(read(join(world.directory, 'status.json'))).schema_version
      : result.error.code;
  };
  const newer = [note(5, 'WP01', { subtasks: { T002: 'skipped' } })];
  expect([
    await outcome({}),
    await outcome(version3, newer),
    await outcome(VERSION_4),
    await outcome({}, newer),
  ]).toEqual(['value-unsupported', 'value-unsupported', 2, 2]);
});

it('leaves a status.json of an unknown version alone, and numbers new rows by their lines', async () => {
  const world = missionIn('planned', {
    tree: { [`${MISSION_PATH}/status.json`]: '{"schema_version": 3}' },
  });
  appendFileSync(world.log, '\n{"event_type": "Other"}');
  age(world.log);
  expect(must(await world.start()).rows.transitions.map(({ line }) => line)).toEqual([4, 5]);
  expect(read(join(world.directory, 'status.json'))).toBe('{"schema_version": 3}');
});

it.each([
  ['WP01', false],
  ['WP02', true],
])("removes the CLI's review lock for %s only when that review ends", async (wpId, isKept) => {
  const world = missionIn('in_review', { withLanes: true });
  const folder = join(world.root, '.worktrees/001-demo-lane-a/.spec-kitty');
  writeTree(folder, { 'review-lock.json': JSON.stringify({ wp_id: wpId }) });
  must(await world.reject());
  expect(existsSync(folder)).toBe(isKept);
});

it.each([
  ['3.2', {}, true],
  ['4', VERSION_4, false],
])('commits a coordinated review where Spec Kitty %s looks for it', async (_, tree, isInMain) => {
  const { main, own } = runningMission('coordinated 3.2');
  commit(main, {
    ...tree,
    [`${PATH}/meta.json`]: read(join(main, PATH, 'meta.json')).replace(
      '{',
      '{"mission_type": "research", ',
    ),
  });
  git(own, 'rm', '--quiet', `${PATH}/meta.json`);
  commit(own, { [LOG]: STALE + logText([move(5, 'WP01', 'planned', 'in_review')]) });
  must(
    await rejectReview(join(main, PATH), { wpId: 'WP01', reviewer: 'rev', feedback: 'Fix it.' }),
  );
  const hasReview = (checkout) =>
    git(checkout, 'ls-tree', '-r', 'HEAD').includes('review-cycle-1.md');
  expect([main, own].map(hasReview)).toEqual([isInMain, true]);
  expect([main, own].map((checkout) => git(checkout, 'status', '--porcelain'))).toEqual(['', '']);
  expect(JSON.parse(read(join(own, PATH, 'status.json'))).mission_type).toBe('');
});

describe('canceled work', () => {
  it('frees its dependents when an operator gave the reason', async () => {
    const root = copyCase('canceled-dependency');
    git(root, 'init', '--quiet');
    const directory = join(root, 'kitty-specs/hen-house-01K7HENH');
    expect(nextStep(must(await readMission(directory)))).toMatchObject({
      reason: 'claimable',
      wpId: 'WP02',
    });
    const request = { wpId: 'WP02', actor: 'ann', commit: false };
    must(await startImplementation(directory, request));
    must(
      await moveWorkPackage(directory, {
        ...request,
        to: 'approved',
        evidence: { review: approval },
      }),
    );
    expect(mergeReadinessOf(must(await readMission(directory)))).toEqual({
      isReady: true,
      blockers: [],
    });
  });

  it.each([
    ['in_progress', true, 'blocked', 'canceled-work-in-workspace'],
    ['in_progress', false, 'merge', 'ok'],
    ['planned', true, 'merge', 'ok'],
  ])('from %s, with lanes.json: %s, gives the step %s', async (lane, withLanes, kind, code) => {
    const world = missionIn(lane, { withLanes, others: [{ id: 'WP02', lane: 'approved' }] });
    must(await world.move({ to: 'canceled', reason: 'Not needed.' }));
    expect([
      nextStep(must(await readMission(world.directory))).kind,
      codeOf(await markMerged(world.directory)),
    ]).toEqual([kind, code]);
  });
});

describe('workspaceOf', () => {
  const withPlan = (text, meta) =>
    missionFrom({ ...missionFiles([{ id: 'WP01' }], meta), 'lanes.json': text });

  it('gives the worktree, the branch, its parent and what to merge', () => {
    expect(workspaceOf(withPlan(`\uFEFF${LANES}\r\n`), 'WP02')).toEqual({
      id: 'lane-b',
      wpIds: ['WP02'],
      path: '.worktrees/001-demo-lane-b',
      branch: 'kitty/mission-001-demo-lane-b',
      parent: 'kitty/mission-001-demo',
      toMerge: ['abc1234', 'kitty/mission-001-demo-lane-c', BRANCH],
      sparsePatterns: [],
    });
    expect(workspaceOf(withPlan(LANES, { coordination_branch: 'coord' }), 'WP01')).toMatchObject({
      parent: 'coord',
      sparsePatterns: { length: 3 },
    });
    expect(['WP03', 'WP09'].map((id) => workspaceOf(withPlan(LANES), id))).toEqual([null, null]);
  });

  it.each([
    ['{'],
    [LANES.replace('lane-a', '../a')],
    [LANES.replace('abc1234', '--force')],
    [LANES.replace('kitty/', '-')],
  ])('gives nothing from a lanes.json that is broken or unsafe', (text) => {
    const mission = withPlan(text);
    expect([workspaceOf(mission, 'WP01'), codesOf(mission.diagnostics)]).toEqual([
      null,
      ['lanes-invalid'],
    ]);
  });
});
