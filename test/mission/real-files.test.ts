import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import {
  boardOf,
  buildMission,
  columnsOf,
  DISPLAY_LANES,
  mergeReadinessOf,
  nextStep,
  parseAgentProfile,
  parseReviewCycle,
  parseRole,
  parseWPMetadata,
  reduceLog,
  renderAgentProfile,
  renderStatusJson,
  reviewAlertsOf,
  reviewCycleSchema,
} from 'worklanes';
import {
  advanceChange,
  answerChange,
  listReviewCycles,
  loadProfiles,
  readMission,
  readOpenSpecBoard,
  resolveReviewReference,
} from 'worklanes/node';
import {
  codeOf,
  codesOf,
  copyCase,
  errorOf,
  idsOf,
  logText,
  MISSION_PATH,
  missionFiles,
  missionFrom,
  missionOf,
  move,
  must,
  note,
  read,
  scratch,
  timeAt,
  under,
} from '../support/index.js';

const readCase = async (name, folder = 'hen-house-01K7HENH') =>
  readMission(join(copyCase(name), 'kitty-specs', folder));
const fileWith = (yaml, id = 'WP02') => `---\nwork_package_id: ${id}\n${yaml}\n---\n`;
const withRows = (rows) => missionOf([{ id: 'WP01' }], { 'status.events.jsonl': logText(rows) });
const review = (verdict) => ({ reviewer: 'rev', verdict, reference: 'pr' });

describe('verdicts', () => {
  it('come from the evidence when there is no result', async () => {
    const mission = must(await readCase('verdict-in-evidence'));
    const alerts = codesOf(reviewAlertsOf(mission, { now: timeAt(0) }));
    expect([mission.workPackages[0].verdict, alerts]).toEqual(['approved', ['self-approval']]);
  });

  it.each([
    ['rev', 'approved', []],
    ['merge', 'changes_requested', ['verdict-stale']],
  ])('after a rejection, evidence from %s gives %s', (actor, verdict, alerts) => {
    const mission = withRows([
      move(1, 'WP01', 'in_review', 'planned', { review_result: review('rejected') }),
      move(2, 'WP01', 'planned', 'done', {
        actor,
        force: true,
        evidence: { review: review('approved') },
      }),
    ]);
    expect([
      mission.workPackages[0].verdict,
      codesOf(reviewAlertsOf(mission, { now: timeAt(0) })),
    ]).toEqual([verdict, alerts]);
  });

  it('are still judged when the time is no time, which is said', () => {
    expect(
      reviewAlertsOf(withRows([move(1, 'WP01', 'in_review', 'done')]), { now: 'soon' }),
    ).toMatchObject([{ code: 'invalid-request', field: 'now' }, { code: 'verdict-missing' }]);
  });
});

it('shows work packages with no lane as not started, but not ids that only a note names', () => {
  const mission = missionOf([{ id: 'WP01' }, { id: 'WP02' }], {
    'status.events.jsonl': logText([
      move(1, 'WP01', 'genesis', 'done'),
      note(2, 'WP09', { note: 'Typo.' }),
    ]),
  });
  const columns = columnsOf(
    mission.workPackages,
    Object.fromEntries(DISPLAY_LANES.map((lane) => [lane, lane])),
  );
  expect([boardOf(mission).progress.donePercent, idsOf(columns[0].workPackages)]).toEqual([
    50,
    ['WP02'],
  ]);
});

describe('the log', () => {
  it('replays the rows of a slow clock', async () => {
    const { workPackages, log, diagnostics } = must(
      await readCase('slow-reviewer-clock', '001-lantern'),
    );
    expect([workPackages[0].lane, reduceLog(log).setAside, diagnostics]).toEqual([
      'approved',
      [],
      [],
    ]);
  });

  it('keeps work done that was merged over a rejection, and says so', async () => {
    const mission = must(await readCase('merged-over-a-rejection', '001-lantern'));
    expect([nextStep(mission).kind, codesOf(mission.diagnostics)]).toEqual([
      'complete',
      ['merged-over-rejection'],
    ]);
  });

  it('passes over a transition that names no work package', () => {
    expect(
      withRows([move(1, 'WP01', 'genesis', 'planned'), move(2, null, 'planned', 'done')]),
    ).toMatchObject({
      workPackages: [{ lane: 'planned' }],
      diagnostics: [{ code: 'row-without-wp', line: 2 }],
    });
  });

  it.each([
    ['a repeated seeding', [move(2, 'WP01', 'genesis', 'planned')], []],
    ['a copy of a row', [move(1, 'WP01', 'genesis', 'approved')], []],
    [
      'a row that later work overtook',
      [move(2, 'WP01', 'planned', 'claimed'), move(3, 'WP01', 'approved', 'blocked')],
      [],
    ],
    ['a move that was lost', [move(2, 'WP01', 'planned', 'claimed')], ['row-set-aside']],
    ['another row with the same id', [move(1, 'WP01', 'approved', 'done')], ['row-set-aside']],
  ])('names a set-aside row only when it could matter: %s', (_, rows, codes) => {
    expect(
      codesOf(withRows([move(1, 'WP01', 'genesis', 'approved'), ...rows]).diagnostics),
    ).toEqual(codes);
  });

  it('salvages the rows before a line that is torn inside a character', async () => {
    const bytes = Buffer.from(`${logText([move(1, 'WP01', 'genesis', 'planned')])}{"reason": "😀`);
    for (const cut of [1, 2, 3]) {
      expect(
        errorOf(await readMission(scratch({ 'status.events.jsonl': bytes.subarray(0, -cut) }))),
      ).toMatchObject({ code: 'invalid-json', line: 2, salvaged: { transitions: { length: 1 } } });
    }
  });

  it('hides markers everywhere but in status.json', () => {
    const { workPackages, log } = withRows([
      note(1, 'WP01', { model: '__resolved_model_absent__', role: 'reviewer' }),
    ]);
    for (const status of [workPackages[0].status, reduceLog(log).workPackages[0]])
      expect(status).toMatchObject({ model: null, role: 'reviewer' });
    expect(must(renderStatusJson(log, { version: 1 }))).toContain('__resolved_model_absent__');
  });
});

describe('a work package file', () => {
  it.each([
    'shell_pid: manual',
    'activity_log: []',
    'assignee: []',
    'base_commit: ""',
    'title: " "',
    'owned_files: src',
  ])('keeps its lane with %s', (yaml) => {
    expect(missionFrom({ 'tasks/WP02.md': fileWith(`lane: done\n${yaml}`) })).toMatchObject({
      workPackages: [{ lane: 'done' }],
      diagnostics: [{ code: 'wp-field-invalid', field: yaml.split(':')[0] }],
    });
  });

  it('reads subtasks with commas, and tags', () => {
    expect(
      must(
        parseWPMetadata(
          fileWith(
            'subtasks: T001, T002\npriority: !!int 010\ntitle: !!str 7\ncreated_at: !!timestamp 2026-01-01',
          ),
        ),
      ),
    ).toMatchObject({ subtasks: ['T001', 'T002'], priority: '010', title: '7' });
  });

  it.each([
    ['depends_on: [WP01]', ['WP01'], ['dependencies-misnamed']],
    ['Dependencies: WP01', ['WP01'], ['dependencies-misnamed']],
    ['base: &base\n  dependencies: [WP01]\n<<: *base', ['WP01'], []],
    ['dependencies: [WP01]\ndepends_on: [WP01]', ['WP01'], []],
    ['dependencies: []\ndepends_on: [WP01]', [], ['dependencies-unclear']],
    ...[
      'dependancies',
      'dependency',
      'depnedencies',
      'ependencies',
      'dependsOn',
      'depends',
      'deps',
    ].map((key) => [`${key}: [WP01]`, [], ['dependencies-unclear']]),
  ])('is not ready with %j', (yaml, dependencies, codes) => {
    const mission = missionOf(
      [
        { id: 'WP01', lane: 'in_progress' },
        { id: 'WP02', lane: 'planned' },
      ],
      { 'tasks/WP02-part.md': fileWith(yaml) },
    );
    expect([
      mission.workPackages[1].dependencies,
      codesOf(mission.diagnostics),
      boardOf(mission).ready,
    ]).toEqual([dependencies, codes, []]);
    expect(mergeReadinessOf(mission).blockers).toHaveLength(3);
  });

  it.each([
    'dependents: [WP03]',
    'description: Deps',
    'dependancies: []',
    'dependency_notes: None',
  ])('is ready with %j', (yaml) => {
    const mission = missionOf([{ id: 'WP02', lane: 'planned' }], {
      'tasks/WP02-part.md': fileWith(yaml),
    });
    expect([idsOf(boardOf(mission).ready), mission.diagnostics]).toEqual([['WP02'], []]);
  });

  it('has its repeated key named', async () => {
    expect(must(await readCase('repeated-key')).diagnostics).toMatchObject([
      { field: 'review_feedback', message: expect.stringContaining('"review_feedback"') },
    ]);
  });

  it('takes its title from its name, and has no agent unless it names one', () => {
    const { workPackages } = missionFrom({
      'tasks/WP02-lay-the_floor.md': fileWith('model: big'),
      'tasks/WP03.md': fileWith('agent: claude', 'WP03'),
    });
    expect(workPackages).toMatchObject([
      { title: 'Lay the floor', authoredAgent: null },
      { title: 'WP03', authoredAgent: { tool: 'claude' } },
    ]);
  });
});

it.each(['\n', '\r\n'])(
  'calls conflict markers a merge conflict in every kind of file, with %j',
  async (end) => {
    const conflict = (ours, theirs) =>
      ['<<<<<<< HEAD', ours, '=======', theirs, '>>>>>>> other', ''].join(end);
    const build = (files) =>
      buildMission({ directory: 'm', files }).match(
        ({ diagnostics }) => diagnostics[0],
        (error) => error,
      );
    const openspec = scratch(
      under('openspec/changes/a', {
        'tasks.md': conflict('- [ ] A', '- [x] A'),
        '.openspec.yaml': conflict('phase: coded', 'phase: done'),
      }),
    );
    const problems = [
      errorOf(await readCase('conflict-markers')),
      build({ 'meta.json': conflict('{}', '{}') }),
      build({ 'lanes.json': conflict('{}', '{}') }),
      build({ 'tasks/WP02.md': fileWith(conflict('lane: done', 'lane: planned')) }),
      build({ 'tasks/WP02.md': conflict(fileWith(''), fileWith('')) }),
      errorOf(parseAgentProfile(conflict('name: a', 'name: b'))),
      ...must(await readOpenSpecBoard(openspec)).changes[0].diagnostics,
    ];
    expect(problems.map(({ message }) => message.includes('merge conflict'))).toEqual(
      Array(8).fill(true),
    );
  },
);

it('says why a reference leads nowhere, and refuses what is no role or time', async () => {
  const cycle = {
    cycleNumber: 1,
    wpId: 'WP01',
    missionSlug: '001-demo',
    reviewerAgent: 'rev',
    reviewedAt: 'banana',
    body: 'Fix it.',
  };
  const root = scratch(
    under(MISSION_PATH, {
      ...missionFiles([{ id: 'WP01' }]),
      'tasks/WP01-part/review-cycle-1.md':
        '---\ncycle_number: 1\nwp_id: WP01\nmission_slug: 001-demo\nreviewer_agent: rev\nreviewed_at: banana\n---\nFix it.',
    }),
  );
  const reasonFor = async (reference) =>
    must(await resolveReviewReference(root, reference)).reason.code;
  expect(
    await Promise.all(
      [
        'review-cycle://nope/WP01/review-cycle-1.md',
        'review-cycle://001-demo/WP01-part/review-cycle-2.md',
        'PR#12',
      ].map(reasonFor),
    ),
  ).toEqual(['mission-not-found', 'pointer-unresolved', 'pointer-unresolved']);
  expect([parseRole('  '), parseReviewCycle(cycle)].map(codeOf)).toEqual([
    'role-empty',
    'review-field-invalid',
  ]);
  const [listed] = must(await listReviewCycles(join(root, MISSION_PATH), 'WP01'));
  expect(listed).toMatchObject({
    cycle: reviewCycleSchema.parse(cycle),
    diagnostics: [{ field: 'reviewed_at' }],
  });
});

describe('profiles', () => {
  const profile = read(
    join(copyCase('org-pack-profiles'), 'packs/farm/agent_profiles/fencer-fay.agent.yaml'),
  );

  it('come from the packs that the project declares', async () => {
    expect(must(await loadProfiles(copyCase('org-pack-profiles'))).entries).toMatchObject([
      { layer: 'org', profile: { profileId: 'fencer-fay' } },
    ]);
  });

  it.each([
    ['organisation_packs: [{name: a, path: packs/a/sub}]', 1, 0],
    ['doctrine: {org: {packs: [{name: a, local_path: packs/a, subdir: sub}]}}', 1, 0],
    ['organisation_packs: [{name: a, path: ../outside}, {name: b}, {path: missing}]', 0, 3],
    ['broken: [', 0, 1],
  ])('with %j load %i, and skip %i packs aloud', async (config, loaded, skipped) => {
    const root = scratch({
      'in/.kittify/config.yaml': config,
      'in/packs/a/sub/agent_profiles/a.agent.yaml': profile,
      'outside/agent_profiles/a.agent.yaml': profile,
    });
    const { profiles, diagnostics } = must(await loadProfiles(join(root, 'in')));
    expect([profiles.length, codesOf(diagnostics)]).toEqual([
      loaded,
      Array(skipped).fill('profile-pack-skipped'),
    ]);
  });

  it("come from Spec Kitty 4's folder, and keep grouped digits as text", async () => {
    const { profiles } = must(
      await loadProfiles(
        scratch({
          '.kittify/charter-packs/agent_profiles/a.agent.yaml': `${profile}\ndescription: "1_000"`,
        }),
      ),
    );
    expect(renderAgentProfile(profiles[0]).text).toContain("description: '1_000'");
  });
});

describe('OpenSpec', () => {
  it('has no card for a folder around changes, and does not write to it', async () => {
    const root = copyCase('nested-openspec-change');
    expect(must(await readOpenSpecBoard(root))).toMatchObject({
      changes: [],
      diagnostics: [{ code: 'change-nested', message: expect.stringContaining('garden/add-gate') }],
    });
    expect(codeOf(await advanceChange(root, 'garden'))).toBe('change-nested');
    expect(
      idsOf(
        must(
          await readOpenSpecBoard(
            scratch({ 'openspec/changes/a/specs/b/tasks.md': '', 'openspec/changes/c': null }),
          ),
        ).changes,
      ),
    ).toEqual(['a', 'c']);
  });

  it('says that the changes are in a store', async () => {
    expect(
      codesOf(
        must(await readOpenSpecBoard(scratch({ 'openspec/config.yaml': 'store: team' })))
          .diagnostics,
      ),
    ).toEqual(['store-elsewhere']);
  });

  it.each([
    ['[!x]*.md', 3],
    ['sub\\(a).md', 8],
  ])('tracks %s as OpenSpec does', async (glob, total) => {
    const boxes = (count) => '- [ ] Task\n'.repeat(count);
    const root = scratch({
      'openspec/schemas/own/schema.yaml': `{name: own, version: 1, artifacts: [{id: tasks, description: d, template: t.md, generates: '${glob}'}]}`,
      ...under('openspec/changes/a', {
        '.openspec.yaml': 'schema: own',
        'a.md': boxes(1),
        'b.md': boxes(2),
        'x.md': boxes(4),
        'sub/(a).md': boxes(8),
      }),
    });
    expect(must(await readOpenSpecBoard(root)).changes[0].tasks.total).toBe(total);
  });

  it('names a misspelt priorPhase, and does not guess where an answer leads', async () => {
    const root = scratch(
      under('openspec/changes/a', {
        '.openspec.yaml': 'schema: spec-driven\nphase: needs-human\npriorPhase: propsed',
        'needs-human.md': '# Why?',
      }),
    );
    expect(must(await readOpenSpecBoard(root)).changes).toMatchObject([
      { column: 'in-progress', diagnostics: [{ code: 'phase-unknown', field: 'priorPhase' }] },
    ]);
    expect(codeOf(await answerChange(root, 'a', { answer: 'So.' }))).toBe('phase-unknown');
  });
});
