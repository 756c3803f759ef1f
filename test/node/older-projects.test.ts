import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkMission, flowOf, nextStep, overviewOf, parseEventLog } from 'worklanes';
import * as node from 'worklanes/node';
import {
  codesOf,
  copyCase,
  errorOf,
  git,
  logOf,
  logText,
  missionFiles,
  missionOf,
} from '../support/index.js';
import { move, must, note, read, scratchMission, writeTree } from '../support/index.js';
import { given, play } from '../support/play.js';

const FOLDER = 'kitty-specs/hen-house-01K7HENH';
const findings = async (root, options) =>
  must(await node.checkProject(root, options))
    .findings.filter(({ code }) => code !== 'status-missing')
    .map(({ severity, code }) => `${severity} ${code}`);

async function open(name) {
  const root = copyCase(name);
  return { root, mission: must(await node.readMission(join(root, FOLDER))) };
}

describe('a value that decides no lane', () => {
  it('is left out of a row that still counts, and stops only Spec Kitty', async () => {
    const { root, mission } = await open('foreign-evidence');
    expect([mission.workPackages[0].lane, mission.diagnostics]).toMatchObject([
      'done',
      [{ code: 'row-key-invalid', line: 5, field: 'evidence.review' }],
    ]);
    expect(await findings(root)).toEqual(['error row-key-invalid']);
  });

  it('takes nothing sound along with it', () => {
    const review = { reviewer: 'rex', verdict: 'approved', reference: 'PR 7' };
    const odd = {
      actor: { tool: 'ann', id: 7 },
      reason: 7,
      execution_mode: null,
      evidence: { review, repos: 'all' },
      policy_metadata: { agent: 7, own: 1 },
    };
    const { transitions, annotations } = logOf([
      move(1, 'WP01', 'genesis', 'planned', odd),
      note(2, 'WP01', { note: 'Hi.', subtasks: ['T001'] }),
    ]);
    expect(transitions[0]).toMatchObject({
      actor: 'ann',
      reason: null,
      executionMode: '',
      evidence: { review },
      policyMetadata: { own: 1 },
    });
    expect(annotations[0].delta).toEqual({ note: 'Hi.' });
  });

  it.each(['event_id', 'wp_id', 'at', 'from_lane', 'to_lane', 'force'])('is never %s', (key) => {
    const row = move(1, 'WP01', 'genesis', 'planned', { evidence: 7, [key]: 7 });
    const { code, field, message } = errorOf(parseEventLog(logText([row])));
    expect([code, field, /remove/i.test(message)]).toEqual(['invalid-row', key, false]);
  });
});

it('takes a CloudEvent for a newer tool, whatever else is wrong, and advises no removal', async () => {
  const root = copyCase('newer-row-format');
  writeTree(root, {
    '.kittify/metadata.yaml': '',
    [`${FOLDER}/status.events.jsonl`]: `oops\n${read(join(root, FOLDER, 'status.events.jsonl'))}`,
  });
  git(root, 'init', '--quiet');
  const errors = [
    errorOf(await node.readMission(join(root, FOLDER))),
    errorOf(await node.repairMission(join(root, FOLDER))),
  ];
  expect(errors).toMatchObject(Array(2).fill({ code: 'newer-format', damage: 'newer', line: 3 }));
  const [{ message, remedy }] = must(await node.checkProject(root)).findings;
  expect(message).toContain('upgrade worklanes');
  expect(message + remedy).not.toMatch(/remove|repair/i);
});

it('gives a file with no id the one in its name', async () => {
  const { root, mission } = await open('old-file-without-id');
  expect([mission.layout, mission.workPackages[0].lane, nextStep(mission).kind]).toEqual([
    'frontmatter',
    'done',
    'complete',
  ]);
  expect(await findings(root)).toEqual(['warning wp-field-missing']);
  expect(must(await node.readWorkPackage(mission.directory, 'WP01')).body).toBe('Build it.\n');
});

describe('a move straight out of for_review', () => {
  const withVersion = (version) => ({
    '.kittify/metadata.yaml': `spec_kitty:\n  version: ${version}\n`,
  });

  it.each([
    ['2.1.3', []],
    ['3.1.0', []],
    ['3.1.1', ['warning illegal-transition']],
    ['3.10.0', ['warning illegal-transition']],
    ['4.0.0rc9', ['warning illegal-transition']],
    ['', ['warning illegal-transition']],
  ])('in version %j gives %j', async (version, expected) => {
    const root = copyCase('legal-when-written');
    writeTree(root, withVersion(version));
    expect(await findings(root)).toEqual(expected);
  });

  it('is no error when the project was upgraded after it', async () => {
    const { root, log, directory } = scratchMission([], { tree: withVersion('3.0.3') });
    const rows = [
      move(1, 'WP01', 'genesis', 'for_review', { force: true, reason: 'So.' }),
      move(2, 'WP01', 'for_review', 'approved'),
    ];
    writeTree(directory, {
      ...missionFiles([{ id: 'WP01' }]),
      'status.events.jsonl': read(log) + logText(rows),
    });
    writeTree(root, withVersion('3.2.6'));
    expect(await findings(root, { since: 'HEAD' })).toEqual([]);
  });
});

it('counts work that was taken back as a first pass', async () => {
  const { mission } = await open('work-taken-back');
  expect(flowOf(mission, { now: new Date() })).toMatchObject({ rejections: 0, firstPassRate: 1 });
});

describe('activated profiles', () => {
  const CHARTER = 'charter: .kittify/charter.yaml\nactivated_agent_profiles: [joiner-jo]';
  const ALL = ['joiner-jo', 'retired-ron'];

  it.each([
    ['a list', {}, ['joiner-jo'], []],
    ['no key', { 'config.yaml': 'other: 1' }, ALL, []],
    ['an empty list', { 'config.yaml': 'activated_agent_profiles: []' }, [], []],
    [
      'a charter',
      { 'config.yaml': CHARTER, 'charter.yaml': 'activated_agent_profiles: [retired-ron]' },
      ['retired-ron'],
      [],
    ],
    ['a missing charter', { 'config.yaml': CHARTER }, ALL, ['profile-activation-unknown']],
    [
      'a charter outside the project',
      { 'config.yaml': 'charter: ../charter.yaml' },
      ALL,
      ['profile-activation-unknown'],
    ],
    [
      'no list',
      { 'config.yaml': 'activated_agent_profiles: joiner-jo' },
      ALL,
      ['profile-activation-unknown'],
    ],
  ])('with %s', async (_, files, ids, codes) => {
    const root = copyCase('deactivated-profile');
    writeTree(join(root, '.kittify'), files);
    const { profiles, entries, diagnostics } = must(await node.loadProfiles(root));
    expect([
      profiles.map(({ profileId }) => profileId),
      entries.length,
      codesOf(diagnostics),
    ]).toEqual([ids, 2, codes]);
  });

  it('still inherit from one that is not', async () => {
    const root = copyCase('deactivated-profile');
    const file = '.kittify/doctrine/agent_profiles/joiner-jo.agent.yaml';
    writeTree(root, {
      [file]: read(join(root, file)).replace(
        'routing-priority: 40',
        'specializes-from: retired-ron',
      ),
    });
    expect(must(await node.loadProfiles(root)).profiles).toMatchObject([{ routingPriority: 90 }]);
  });
});

it('says when a review file contradicts the log', async () => {
  const { directory } = scratchMission([{ id: 'WP01', lane: 'in_review' }]);
  must(await node.rejectReview(directory, { wpId: 'WP01', reviewer: 'rex', feedback: 'Fix it.' }));
  const codes = async () => [
    codesOf(must(await node.readWorkPackage(directory, 'WP01')).reviews[0].diagnostics),
    codesOf(must(await node.readFeedback(directory, 'WP01')).review.diagnostics),
  ];
  expect(await codes()).toEqual([[], []]);
  const file = 'tasks/WP01-part/review-cycle-1.md';
  writeTree(directory, { [file]: read(join(directory, file)).replace('rejected', 'approved') });
  expect(await codes()).toEqual(Array(2).fill(['review-verdict-differs']));
});

it('calls a mission started in its overview exactly when its lifecycle does', () => {
  const world = play([{ id: 'WP01' }, { id: 'WP02' }]);
  const state = () => [
    world.mission().lifecycle,
    overviewOf(world.mission()).phases.implement.status,
  ];
  given(world.move('ann', 'canceled', 'WP02'));
  expect(state()).toEqual(['planned', 'pending']);
  given(world.start('ann'), world.release());
  expect(state()).toEqual(['active', 'in_progress']);
});

it.each([
  ['planned', ['warning']],
  ['approved', ['warning']],
  ['canceled', []],
])('reports a work package that is %s and has no file as %j', (lane, severities) => {
  const mission = missionOf([], {
    'status.events.jsonl': logText([
      move(1, 'WP01', 'genesis', lane, { force: true, reason: 'So.' }),
    ]),
  });
  expect(checkMission(mission)).toMatchObject(
    severities.map((severity) => ({ code: 'wp-file-missing', severity, wpId: 'WP01' })),
  );
});

it.each([
  [
    [
      { id: 'WP01', deps: ['WP02'] },
      { id: 'WP02', deps: ['WP01'], lane: null },
    ],
    'dependency-cycle',
  ],
  [[{ id: 'WP01', deps: ['WP01'], lane: null }], 'self-dependency'],
  [
    [
      { id: 'WP01', deps: ['WP01'] },
      { id: 'WP02', deps: ['WP09'], lane: null },
    ],
    'ok',
  ],
])('seeds %j with %s', (wps, code) => {
  expect(play(wps).write('seed', 'ann')).toBe(code);
});

it.each([
  [['approved', 'planned'], /WP01 is approved.*markMerged/],
  [['approved', 'in_progress'], /WP02 is under way.*planned/],
])('advises on a missing branch with work that is %j', (lanes, advice) => {
  const world = play(
    lanes.map((lane, index) => ({ id: `WP0${index + 1}`, lane })),
    { lanes: { 'lane-a': ['WP01', 'WP02'] } },
  );
  const found = checkMission(world.mission(), { branches: ['kitty/mission-001-demo'] }).filter(
    ({ code }) => code === 'branch-missing',
  );
  expect(found.map(({ message, remedy }) => `${message} ${remedy}`)).toEqual([
    expect.stringMatching(advice),
  ]);
});
