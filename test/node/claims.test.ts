import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { mergeReadinessOf, reviewAlertsOf } from 'worklanes';
import * as node from 'worklanes/node';
import { codeOf, codesOf, copyCase, git, MISSION_PATH, must, read } from '../support/index.js';
import { scratchMission, writeTree } from '../support/index.js';
import { lanesJson } from '../support/play.js';

const wpId = 'WP01';
const BRANCH = 'kitty/mission-001-demo-lane-a';
const versioned = (version) => ({
  '.kittify/metadata.yaml': `spec_kitty:\n  version: ${version}\n`,
});
const claimIn = async (directory) => must(await node.readMission(directory)).workPackages[0].claim;

it('takes a work package through a release, a submission and an approval, each in one commit', async () => {
  const { root, directory } = scratchMission([{ id: wpId, lane: 'planned', subtasks: ['T001'] }]);
  must(await node.startImplementation(directory, { wpId, actor: 'ann' }));
  const release = {
    wpId,
    actor: 'boss',
    reason: 'Gone.',
    claim: (await claimIn(directory)).eventId,
  };
  const codes = await Promise.all([
    node.releaseClaim(directory, release),
    node.startImplementation(directory, { wpId, actor: { tool: 'bob' } }),
    node.releaseClaim(directory, release),
    node.submitForReview(directory, { wpId, actor: 'ann', subtasks: ['T001'] }),
    node.submitForReview(directory, { wpId, actor: 'bob', subtasks: ['T001'] }),
    node.approveReview(directory, {
      wpId,
      reviewer: 'rex',
      reference: 'review-cycle://001-demo/WP01-part/review-cycle-1.md',
    }),
    node.approveReview(directory, { wpId, reviewer: 'rex' }),
  ]);
  expect(codes.map(codeOf)).toEqual([
    'ok',
    'ok',
    'claim-conflict',
    'claim-conflict',
    'ok',
    'pointer-unresolved',
    'ok',
  ]);
  expect(
    git(root, 'log', '-4', '--reverse', '--format=%s')
      .replace(/.* to /g, '')
      .split('\n'),
  ).toEqual(['planned', 'in_progress', 'for_review', 'approved']);
  expect(must(await node.checkProject(root)).findings).toEqual([]);
});

it('writes and repairs nothing in a project with a newer schema', async () => {
  const root = copyCase('newer-row-format');
  git(root, 'init', '--quiet');
  const directory = join(root, 'kitty-specs/hen-house-01K7HENH');
  const log = read(join(directory, 'status.events.jsonl'));
  for (const text of [log, `${log.split('\n')[0]}\n`]) {
    writeTree(directory, { 'status.events.jsonl': text });
    const results = await Promise.all([
      node.startImplementation(directory, { wpId, actor: 'ann', commit: false }),
      node.rejectReview(directory, { wpId, reviewer: 'rex', feedback: 'No.', commit: false }),
      node.repairMission(directory, { commit: false }),
    ]);
    expect(results.map(codeOf)).toEqual(Array(3).fill('schema-too-new'));
    expect(read(join(directory, 'status.events.jsonl'))).toBe(text);
  }
});

it("follows the project's dialect, also when only that has changed", async () => {
  const root = copyCase('self-approval');
  const before = must(await node.readProject(root));
  writeTree(root, versioned('4.0.0rc9'));
  const after = must(await node.readProject(root, { previous: before }));
  const alone = must(await node.readMission(after.missions[0].directory));
  expect(
    [before.missions[0], after.missions[0], alone].map((mission) => [
      mission.dialect,
      codesOf(reviewAlertsOf(mission, { now: new Date() })),
      codesOf(mergeReadinessOf(mission).blockers),
    ]),
  ).toEqual([
    ['3.2', ['self-approval'], []],
    ['4', ['self-approval'], ['self-approval']],
    ['4', ['self-approval'], ['self-approval']],
  ]);
});

it.each([
  ['4.0.0', true],
  ['3.2.6', false],
])('records where work on a single branch began, in %s: %s', async (version, isRecorded) => {
  const { root, directory } = scratchMission([{ id: wpId, lane: 'planned' }], {
    meta: { topology: 'single_branch' },
    tree: versioned(version),
  });
  const base = () =>
    git(root, 'for-each-ref', '--format=%(objectname)', 'refs/spec-kitty/wp-base/001-demo/WP01');
  const move = async (to) =>
    must(await node.moveWorkPackage(directory, { wpId, actor: 'ann', to }));
  await move('claimed');
  const expected = isRecorded ? git(root, 'rev-parse', 'HEAD') : '';
  await move('in_progress');
  expect(base()).toBe(expected);
  await move('canceled');
  expect(base()).toBe('');
});

describe('a branch after its approval', () => {
  async function approved(version = '4.0.0') {
    const wps = [
      { id: wpId, lane: 'for_review' },
      { id: 'WP02', lane: 'planned' },
    ];
    const lanes = lanesJson({ 'lane-a': [wpId, 'WP02'] });
    const tree = {
      ...versioned(version),
      '.gitignore': '.worktrees',
      [`${MISSION_PATH}/lanes.json`]: lanes,
    };
    const { root, directory } = scratchMission(wps, { meta: { target_branch: 'work' }, tree });
    const lane = join(root, '.worktrees/lane');
    git(root, 'worktree', 'add', '--quiet', '-b', BRANCH, lane);
    const commit = (file, checkout = lane) => {
      writeTree(checkout, { [file]: 'text' });
      git(checkout, 'add', file);
      git(checkout, 'commit', '--quiet', `--message=Add ${file}`);
    };
    commit('a.txt');
    must(await node.approveReview(directory, { wpId, reviewer: 'rex' }));
    const moved = async () =>
      must(await node.checkProject(root))
        .findings.filter(({ code }) => code === 'branch-moved')
        .map(({ severity }) => severity);
    return { root, directory, lane, commit, moved };
  }

  it.each([
    ['4.0.0', 'error'],
    ['3.2.6', 'warning'],
  ])('is reported when it gains code, in %s as %s', async (version, severity) => {
    const { commit, moved } = await approved(version);
    expect(await moved()).toEqual([]);
    commit('b.txt');
    expect(await moved()).toEqual([severity]);
  });

  it('is reported when it loses the approved commit', async () => {
    const { lane, moved } = await approved();
    git(lane, 'reset', '--quiet', '--hard', 'HEAD^');
    expect(await moved()).toEqual(['error']);
  });

  it("may take in its target, the mission's own files and the next work package", async () => {
    const { root, directory, lane, commit, moved } = await approved();
    commit('other.txt', root);
    git(lane, 'merge', '--quiet', '--no-edit', 'work');
    commit(`${MISSION_PATH}/notes.md`);
    expect(await moved()).toEqual([]);
    must(await node.startImplementation(directory, { wpId: 'WP02', actor: 'ann' }));
    commit('b.txt');
    expect(await moved()).toEqual([]);
  });
});
