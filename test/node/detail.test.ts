import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { boardOf, overviewOf, reduceLog, unmetDependencies } from 'worklanes';
import { readProject, readWorkPackage } from 'worklanes/node';
import { commit, FOLDER, PATH, runningMission } from '../support/homes.js';
import {
  codeOf,
  git,
  idsOf,
  eventId,
  logText,
  MISSION_ID,
  MISSION_PATH,
  missionFiles,
  move,
  must,
  note,
  scratch,
  scratchMission,
  scratchRepository,
  under,
  wpFile,
  writeTree,
} from '../support/index.js';
import { rowsOf } from '../view/histories.js';

const LOG = 'status.events.jsonl';
const WPS = [
  { id: 'WP01', subtasks: ['T002', 'T001', 'T003', 'T004'] },
  { id: 'WP02', deps: ['WP01', 'WP09'] },
];

async function detailOf(rows, files = {}, wpId = 'WP01') {
  const root = scratch(
    under(MISSION_PATH, { ...missionFiles(WPS), [LOG]: logText(rows), ...files }),
  );
  return must(await readWorkPackage(join(root, MISSION_PATH), wpId));
}

const pointer = (cycle) => `review-cycle://001-demo/WP01-part/review-cycle-${cycle}.md`;
const reviewFile = (cycle) => ({
  [`tasks/WP01-part/review-cycle-${cycle}.md`]: `---\ncycle_number: ${cycle}\nwp_id: WP01\nmission_slug: 001-demo\nreviewer_agent: rita\nreviewed_at: '2026-03-01T09:10:00Z'\nverdict: rejected\n---\n\nLook ${cycle}.\n`,
});
const review = (verdict, reference = 'approval:WP01', reviewer = 'rita') => ({
  reviewer,
  verdict,
  reference,
});
const LANES = {
  'lanes.json': JSON.stringify({
    lanes: [
      { lane_id: 'lane-a', wp_ids: ['WP01'] },
      { lane_id: 'lane-planning', wp_ids: ['WP02'] },
    ],
  }),
};

describe('a work package', () => {
  const tasks = {
    'tasks.md':
      '## WP01\n- [x] T001 Dig\n- [x] T002 Pour\n- [ ] T003 Level\n- [x] T005 Not on the roster\n',
  };

  it('has subtasks from its roster, with ticks only where the log is silent', async () => {
    const rows = [
      ...rowsOf([[0, 'planned']]),
      note(5, 'WP01', { subtasks: { T002: 'planned', T004: 'skipped', T006: 'done' } }),
    ];
    expect(await detailOf(rows, tasks)).toMatchObject({
      subtasks: [
        { id: 'T002', title: 'Pour', status: 'planned', source: 'log' },
        { id: 'T001', title: 'Dig', status: 'done', source: 'tasks.md' },
        { id: 'T003', title: 'Level', status: null, source: null },
        { id: 'T004', title: null, status: 'skipped', source: 'log' },
      ],
      subtaskProgress: { finished: 2, total: 4 },
    });
    expect((await detailOf(rowsOf([[0, 'done']]), tasks)).subtaskProgress).toBeNull();
  });

  it.each([
    ['planned', false],
    ['approved', true],
  ])('says whether a dependency in %s is met', async (lane, isMet) => {
    expect((await detailOf(rowsOf([[0, lane]]), {}, 'WP02')).dependencies).toEqual([
      { id: 'WP01', title: 'Part WP01', lane, isMet },
    ]);
  });

  it('reads without a readable file or tasks.md', async () => {
    const empty = {
      body: null,
      subtasks: [],
      implementer: null,
      reviewer: null,
      workspace: null,
      staleness: null,
    };
    const files = { 'tasks/WP01-part.md': '---\n[\n---\n', 'tasks.md': Buffer.from([0xff]) };
    expect(await detailOf([], files)).toMatchObject(empty);
    expect(await detailOf(rowsOf([[0, 'planned']], 'WP07'), {}, 'WP07')).toMatchObject(empty);
  });

  it('gives errors as values', async () => {
    const { root, directory } = scratchMission([{ id: 'WP01' }]);
    expect(codeOf(await readWorkPackage(directory, 'WP07'))).toBe('wp-not-found');
    expect(codeOf(await readWorkPackage(join(root, 'kitty-specs/none'), 'WP01'))).toBe(
      'folder-not-found',
    );
    writeTree(directory, { [LOG]: 'torn\n' });
    expect(codeOf(await readWorkPackage(directory, 'WP01'))).toBe('invalid-json');
  });

  it('follows the live log, or the copy that is asked for', async () => {
    const { main } = runningMission('coordinated 3.2');
    const read = async (from) => must(await readWorkPackage(join(main, PATH), 'WP01', { from }));
    writeTree(main, { [`${PATH}/tasks/WP01-part.md`]: `${wpFile({ id: 'WP01' })}Edited.\n` });
    const copies = [await read('live'), await read('files'), await read({ revision: 'HEAD' })];
    expect(
      copies.map(({ workPackage, body }) => [workPackage.lane, body.includes('Edited.')]),
    ).toEqual([
      ['claimed', true],
      ['planned', true],
      ['planned', false],
    ]);
  });
});

describe('who did the work', () => {
  const claim = (agent, actor = 'ivy') => [1, 'claimed', { actor, policy_metadata: { agent } }];

  it.each([
    ['the agent of the claim', [claim('codex')], 'codex'],
    ['its actor, when the agent is unknown', [claim('unknown')], 'ivy'],
    ['its actor, when the agent is a marker', [claim('__resolved_agent_absent__')], 'ivy'],
    ['nobody in a made-up claim', [claim('rita', 'migration:backfill')], null],
    [
      'the submitter, when the claim names nobody',
      [
        claim('user', 'implement-command'),
        [2, 'in_progress', { actor: 'user' }],
        [3, 'for_review', { actor: 'codex' }],
      ],
      'codex',
    ],
    [
      'not whoever unblocked it',
      [claim(null), [2, 'blocked'], [3, 'in_progress', { actor: 'boss' }]],
      'ivy',
    ],
    [
      'the last to claim',
      [
        claim('codex'),
        [2, 'planned'],
        [3, 'claimed', { actor: { tool: 'claude', role: null, profile: null, model: null } }],
      ],
      'claude',
    ],
    [
      'not the reviewer who sent it back',
      [claim(null), [2, 'in_review'], [3, 'in_progress', { actor: 'rita' }]],
      'ivy',
    ],
  ])('the implementer is %s', async (_, steps, name) => {
    expect((await detailOf(rowsOf([[0, 'planned'], ...steps]))).implementer).toBe(name);
  });

  const evidence = (name) => ({ evidence: { review: review('approved', 'x', name) } });

  it.each([
    [
      'from the result',
      [[1, 'approved', { review_result: review('approved'), ...evidence('eve') }]],
      'rita',
    ],
    ['else from the evidence', [[1, 'approved', evidence('eve')]], 'eve'],
    [
      "never a merge's",
      [
        [1, 'approved', evidence('eve')],
        [2, 'done', { actor: 'merge', ...evidence('max') }],
      ],
      'eve',
    ],
    [
      "never a backfill's",
      [[1, 'approved', { actor: 'migration:backfill', ...evidence('eve') }]],
      null,
    ],
    ['never unknown', [[1, 'approved', evidence('unknown')]], null],
  ])('the reviewer is %s', async (_, steps, name) => {
    expect((await detailOf(rowsOf([[0, 'in_review'], ...steps]))).reviewer).toBe(name);
  });

  it('takes each verdict from the last row that cites the file, never from the file', async () => {
    const rows = rowsOf([
      [0, 'in_review'],
      [1, 'planned', { review_ref: pointer(1) }],
      [2, 'in_review'],
      [3, 'planned', { review_result: review('changes_requested', pointer(2)) }],
      [4, 'approved', { review_ref: pointer(2) }],
      [5, 'in_review'],
      [6, 'approved', { review_result: review('approved', pointer(3)) }],
      [7, 'done', { actor: 'merge', evidence: { review: review('approved', pointer(1)) } }],
    ]);
    const { reviews } = await detailOf(rows, Object.assign({}, ...[1, 2, 3, 11].map(reviewFile)));
    expect(reviews.map(({ cycleNumber, verdict }) => [cycleNumber, verdict])).toEqual([
      [1, 'changes_requested'],
      [2, 'approved'],
      [3, 'approved'],
      [11, null],
    ]);
  });
});

describe('staleness', () => {
  const BRANCH = 'kitty/mission-001-demo-lane-a';

  function commitAt(checkout, minutesAgo, ...args) {
    const date = new Date(Date.now() - minutesAgo * 60_000).toISOString();
    const command = args.length > 0 ? args : ['commit', '--allow-empty', `--message=${minutesAgo}`];
    execFileSync('git', command, {
      cwd: checkout,
      env: { ...process.env, GIT_COMMITTER_DATE: date },
      stdio: 'pipe',
    });
  }

  function inProgress(shellPid, meta = {}) {
    const rows = [
      ...rowsOf([
        [0, 'planned'],
        [1, 'claimed', { policy_metadata: { shell_pid: shellPid } }],
        [2, 'in_progress'],
      ]),
      move(9, 'WP02', 'genesis', 'in_progress'),
    ];
    const tree = under(MISSION_PATH, { ...LANES, [LOG]: logText(rows) });
    const { root, directory } = scratchMission([{ id: 'WP01' }, { id: 'WP02' }], {
      meta: { target_branch: 'work', ...meta },
      tree,
    });
    commitAt(root, 120);
    const worktree = join(root, '.worktrees/001-demo-lane-a');
    const state = async (wpId = 'WP01') => {
      const { staleness, workspace } = must(await readWorkPackage(directory, wpId));
      return [staleness, workspace?.exists];
    };
    const addWorktree = () => git(root, 'worktree', 'add', '--quiet', '-b', BRANCH, worktree);
    return { root, worktree, state, addWorktree };
  }

  it('goes by the last commit of its own in a real worktree', async () => {
    const { root, worktree, state, addWorktree } = inProgress(null);
    expect(await state()).toEqual(['stale', false]);
    addWorktree();
    expect(await state()).toEqual(['stale', true]);
    commitAt(worktree, 11);
    expect(await state()).toEqual(['stale', true]);
    commitAt(root, 1);
    commitAt(worktree, 0, 'merge', '--no-edit', 'work');
    expect(await state()).toEqual(['stale', true]);
    commitAt(worktree, 2);
    expect(await state()).toEqual(['fresh', true]);
    git(root, 'worktree', 'remove', worktree);
    expect(await state()).toEqual(['fresh', false]);
  });

  it.each([
    ['is running', () => process.pid, 'fresh'],
    ['has ended', () => spawnSync('git', ['--version']).pid, 'stale'],
    ['cannot exist', () => 2 ** 40, 'stale'],
  ])('when the process that claimed it %s', async (_, pid, expected) => {
    const { worktree, state, addWorktree } = inProgress(pid());
    addWorktree();
    commitAt(worktree, 60);
    expect(await state()).toEqual([expected, true]);
  });

  it.each([null, 'no such..branch', 'a\0b'])(
    'is judged when the target branch is %j',
    async (target) => {
      const { worktree, state, addWorktree } = inProgress(null, { target_branch: target });
      addWorktree();
      commitAt(worktree, -1);
      expect(await state()).toEqual(['fresh', true]);
    },
  );

  it('does not count what it inherited from a remote-tracking branch', async () => {
    const { root, worktree, state, addWorktree } = inProgress(null);
    addWorktree();
    commitAt(worktree, 1);
    git(root, 'update-ref', 'refs/remotes/origin/kitty/mission-001-demo', BRANCH);
    expect(await state()).toEqual(['stale', true]);
  });

  it.each([
    ['a recent start', { at: new Date().toISOString() }, 'fresh'],
    ['an old start', {}, 'stale'],
    ['a start that was made up', { at: new Date().toISOString(), actor: 'migration' }, 'unknown'],
    [
      'a process id from before the machine started',
      { policy_metadata: { shell_pid: process.pid, shell_pid_created_at: '1000.5' } },
      'stale',
    ],
  ])('with no commit, and %s, is %j', async (_, fields, expected) => {
    const rows = rowsOf([
      [0, 'planned'],
      [1, 'claimed', fields],
      [2, 'in_progress', fields],
    ]);
    expect((await detailOf(rows)).staleness).toBe(expected);
  });

  it('goes by the claim in a folder that git does not know, and does not apply to planning', async () => {
    const { worktree, state } = inProgress(null);
    mkdirSync(worktree, { recursive: true });
    expect(await state()).toEqual(['stale', true]);
    expect(await state('WP02')).toEqual(['not_applicable', undefined]);
    const file = wpFile({ id: 'WP01' }).replace(
      'title',
      'execution_mode: planning_artifact\ntitle',
    );
    const { staleness } = await detailOf(rowsOf([[0, 'in_progress']]), {
      'tasks/WP01-part.md': file,
    });
    expect(staleness).toBe('not_applicable');
  });
});

describe("a project's facts", () => {
  const NONE = {
    name: null,
    version: null,
    schemaVersion: null,
    health: 'schema_drift',
    branch: null,
  };

  it.each([
    [{ 'config.yaml': '' }, {}],
    [{ 'config.yaml': '[', 'metadata.yaml': 'spec_kitty: 3' }, {}],
    [
      {
        'config.yaml': 'project: {slug: " "}',
        'metadata.yaml': 'spec_kitty: {schema_version: new}',
      },
      {},
    ],
    [
      { 'metadata.yaml': 'spec_kitty: {version: 3.10, schema_version: 4}' },
      { version: '3.10', schemaVersion: 4 },
    ],
  ])('come from %j', async (files, facts) => {
    expect(must(await readProject(scratch(under('.kittify', files))))).toMatchObject({
      ...NONE,
      ...facts,
    });
  });

  it('name the branch of the folder that was given, and follow a revision', async () => {
    const { main, own } = runningMission('coordinated 3.2');
    commit(main, { '.kittify/config.yaml': 'project: {slug: shed}' });
    expect(must(await readProject(own))).toMatchObject({
      name: 'shed',
      branch: `kitty/mission-${FOLDER}`,
    });
    expect(must(await readProject(main, { from: { revision: 'HEAD~' } }))).toMatchObject({
      name: null,
      branch: null,
    });
    git(main, 'checkout', '--quiet', '--detach');
    expect(must(await readProject(main)).branch).toBeNull();
  });
});

it("reaches every fact of Spec Kitty's status contract", async () => {
  const stamps = {
    created_at: '2025-12-01T00:00:00+00:00',
    accepted_at: null,
    merged_at: null,
    discarded_at: null,
  };
  const override = {
    at: '2026-01-01T00:00:20Z',
    actor: 'abe',
    wp_id: 'WP01',
    reason: 'Good enough.',
  };
  const rejection = review('changes_requested', pointer(1));
  const actor = { tool: 'codex', role: 'implementer', profile: 'bea', model: null };
  const rows = [
    ...rowsOf([
      [0, 'planned'],
      [1, 'claimed', { policy_metadata: { agent: 'codex' } }],
      [2, 'in_review', { force: true, reason: 'Skipped ahead.' }],
      [3, 'planned', { review_ref: pointer(1), review_result: rejection }],
      [4, 'in_progress', { actor }],
    ]),
    move(10, 'WP02', 'genesis', 'canceled', { reason: 'Not needed.' }),
    move(11, 'WP03', 'genesis', 'planned'),
    move(12, 'WP04', 'genesis', 'blocked'),
    note(20, 'WP01', {
      subtasks: { T001: 'done' },
      assignee: 'ann',
      model: '__resolved_model_absent__',
      review: override,
    }),
  ];
  const frontmatter =
    'work_package_id: WP01\ntitle: Floor\nphase: Ground\nrole: implementer\nagent_profile: bea\nmodel: small\nsubtasks: [T001, T002]\nowned_files: [src/**]\ndependencies: [WP02]\nrequirement_refs: [FR-1]\ntracker_refs: [T-7]\nexecution_mode: code_change\ntask_type: implement\npriority: P1\nmerge_target_branch: main\nplanning_base_branch: work';
  const root = scratchRepository({
    '.kittify/config.yaml': 'project:\n  slug: garden\n',
    '.kittify/metadata.yaml': 'spec_kitty:\n  version: 3.2.6\n  schema_version: 3\n',
    ...under(MISSION_PATH, {
      ...missionFiles([{ id: 'WP02' }, { id: 'WP03', deps: ['WP02'] }], {
        ...stamps,
        mission_number: 1,
        mission_type: 'software-dev',
        friendly_name: 'Shed',
        topology: 'lanes',
      }),
      ...LANES,
      ...reviewFile(1),
      [LOG]: logText(rows),
      'tasks.md': '## WP01\n- [ ] T001 Dig\n',
      'tasks/WP01-part.md': `---\n${frontmatter}\n---\nLay it.\n`,
    }),
  });
  const project = must(await readProject(root));
  const [mission] = project.missions;
  const detail = must(await readWorkPackage(mission.directory, 'WP01'));

  expect(project).toMatchObject({
    name: 'garden',
    version: '3.2.6',
    schemaVersion: 3,
    health: 'healthy',
    branch: 'work',
    missions: { length: 1 },
  });
  expect(mission).toMatchObject({
    id: MISSION_ID,
    slug: '001-demo',
    number: 1,
    type: 'software-dev',
    targetBranch: 'main',
    meta: { ...stamps, topology: 'lanes' },
    documents: ['plan.md', 'spec.md', 'tasks.md'],
  });
  expect(mission.id.slice(0, 8)).toBe('01KQQSCW');
  expect(idsOf(mission.workPackages)).toEqual(['WP01', 'WP02', 'WP03', 'WP04']);
  expect(reduceLog(mission.log)).toMatchObject({ eventCount: 8, last: { eventId: eventId(12) } });
  expect(overviewOf(mission)).toMatchObject({
    name: 'Shed',
    createdAt: stamps.created_at,
    lastActivity: '2026-01-01T00:00:12.000001+00:00',
    lifecycle: 'active',
    counts: { in_progress: 1, canceled: 1, planned: 1, blocked: 1 },
    progress: { total: 4, donePercent: 0 },
    next: { kind: 'implement', wpId: 'WP03' },
    phases: {
      specify: { status: 'complete', basis: 'document' },
      plan: { status: 'complete' },
      tasks: { status: 'complete' },
      implement: { status: 'in_progress' },
      review: { status: 'pending' },
    },
  });
  expect(detail.workPackage).toMatchObject({
    id: 'WP01',
    title: 'Floor',
    file: 'tasks/WP01-part.md',
    lane: 'in_progress',
    metadata: {
      phase: 'Ground',
      role: 'implementer',
      agentProfile: 'bea',
      model: 'small',
      subtasks: ['T001', 'T002'],
      ownedFiles: ['src/**'],
      dependencies: ['WP02'],
      requirementRefs: ['FR-1'],
      trackerRefs: ['T-7'],
      executionMode: 'code_change',
      taskType: 'implement',
      priority: 'P1',
      mergeTargetBranch: 'main',
      planningBaseBranch: 'work',
    },
    status: {
      subtasks: { T001: 'done' },
      forceCount: 1,
      lastEventId: eventId(4),
      lastTransitionAt: rows[4].at,
      reviewResult: rejection,
      review: { actor: 'abe' },
      agent: 'codex',
      assignee: 'ann',
      model: null,
    },
  });
  const lastMove = detail.history.find(
    ({ row }) => row.eventId === detail.workPackage.status.lastEventId,
  );
  expect(lastMove.row.actorDetails).toEqual(actor);
  expect(mission.workPackages[1].cancellation).toEqual({
    reason: 'Not needed.',
    isByOperator: true,
  });
  expect(unmetDependencies(mission, mission.workPackages[2])).toEqual([]);
  expect(idsOf(boardOf(mission).ready)).toEqual(['WP03']);
  expect(detail).toMatchObject({
    body: 'Lay it.\n',
    history: { length: 6 },
    implementer: 'codex',
    reviewer: 'rita',
    subtaskProgress: { finished: 1, total: 2 },
    staleness: 'stale',
    dependencies: [{ id: 'WP02', title: 'Part WP02', lane: 'canceled', isMet: true }],
    subtasks: [
      { id: 'T001', title: 'Dig', status: 'done' },
      { id: 'T002', title: null, status: null },
    ],
    reviews: [{ cycleNumber: 1, verdict: 'changes_requested', cycle: { reviewerAgent: 'rita' } }],
    workspace: {
      id: 'lane-a',
      branch: 'kitty/mission-001-demo-lane-a',
      path: '.worktrees/001-demo-lane-a',
      exists: false,
    },
  });
});
