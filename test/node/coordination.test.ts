import { cpSync, existsSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, it, vi } from 'vitest';
import {
  moveWorkPackage,
  readFeedback,
  readMission,
  readProject,
  rejectReview,
} from 'worklanes/node';
import {
  codeOf,
  errorOf,
  git,
  logText,
  MISSION_PATH,
  missionFiles,
  move,
  must,
  read,
  scratch,
  scratchMission,
  under,
  writeTree,
} from '../support/index.js';
import { age } from '../support/writes.js';

const NAME = '001-demo-01KQQSCW';
const BRANCH = `kitty/mission-${NAME}`;
const LIVE_LOG = `kitty-specs/${NAME}/status.events.jsonl`;

/** The main checkout says `planned`; the coordination branch says `in_review`. */
function coordinated() {
  const mission = scratchMission([{ id: 'WP01', lane: 'planned' }], {
    meta: { coordination_branch: BRANCH },
    branch: 'main',
  });
  const worktree = join(mission.root, '.worktrees', `${NAME}-coord`);
  git(mission.root, 'worktree', 'add', '--quiet', '-b', BRANCH, worktree);
  const commit = () => [
    git(worktree, 'add', '--all'),
    git(worktree, 'commit', '--quiet', '--message=Coordinate'),
  ];
  writeTree(worktree, { [LIVE_LOG]: logText([move(1, 'WP01', 'genesis', 'in_review')]) });
  commit();
  return {
    ...mission,
    worktree,
    commit,
    removeWorktree: () => git(mission.root, 'worktree', 'remove', '--force', worktree),
  };
}

const laneAt = async (directory) => must(await readMission(directory)).workPackages[0].lane;
const reject = (directory) =>
  rejectReview(directory, { wpId: 'WP01', reviewer: 'rev', feedback: 'Fix it.', commit: true });

const block = (directory, options = {}) =>
  moveWorkPackage(directory, {
    wpId: 'WP01',
    to: 'blocked',
    actor: 'ann',
    force: true,
    reason: 'Rain.',
    ...options,
  });

afterEach(() => vi.unstubAllEnvs());

describe('a coordinated mission', () => {
  it('is read and written in its worktree, from any worktree', async () => {
    const { root, directory, worktree, log } = coordinated();
    const lane = join(scratch(), 'lane-a');
    git(root, 'worktree', 'add', '--quiet', '-b', 'lane-a', lane);
    const before = read(log);
    expect(codeOf(await block(directory, { commit: false }))).toBe('commit-required');
    must(await block(join(lane, MISSION_PATH)));
    for (const path of [directory, join(lane, MISSION_PATH), join(worktree, 'kitty-specs', NAME)])
      expect(await laneAt(path)).toBe('blocked');
    expect(must(await readProject(lane)).missions).toMatchObject([{ directory }]);
    expect(git(root, 'show', `${BRANCH}:${LIVE_LOG}`)).toContain('"blocked"');
    expect([read(log), git(worktree, 'status', '--porcelain')]).toEqual([before, '']);
  });

  it('keeps a review in the main checkout, and commits a copy with the row', async () => {
    const { root, directory } = coordinated();
    must(await reject(directory));
    const { path } = must(await readFeedback(directory, 'WP01'));
    expect(path).toBe(join(directory, 'tasks/WP01-part/review-cycle-1.md'));
    expect(
      git(root, 'show', `${BRANCH}:kitty-specs/${NAME}/tasks/WP01-part/review-cycle-1.md`),
    ).toBe(read(path));
  });

  it('is read from its branch without the worktree, and a write names the remedy', async () => {
    const { root, directory, removeWorktree } = coordinated();
    removeWorktree();
    expect(await laneAt(directory)).toBe('in_review');
    expect(errorOf(await block(directory))).toMatchObject({
      code: 'coordination-worktree-missing',
      remedy: expect.stringContaining('worktree add'),
    });
    git(root, 'worktree', 'add', '--quiet', join(scratch(), 'elsewhere'), BRANCH);
    must(await block(directory));
    expect(await laneAt(directory)).toBe('blocked');
  });

  it('finds a review that only the coordination worktree has', async () => {
    const { directory, worktree } = coordinated();
    must(await reject(directory));
    rmSync(join(directory, 'tasks/WP01-part'), { recursive: true });
    expect(must(await readFeedback(directory, 'WP01'))).toMatchObject({
      path: expect.stringContaining(worktree),
      review: { cycleNumber: 1 },
    });
  });

  it('is not misled by a leftover folder where its worktree was', async () => {
    const { directory, worktree, removeWorktree } = coordinated();
    removeWorktree();
    writeTree(worktree, { '.DS_Store': '' });
    expect([await laneAt(directory), codeOf(await block(directory))]).toEqual([
      'in_review',
      'coordination-worktree-missing',
    ]);
  });

  it('never commits from a copy of the project into the original', async () => {
    const copy = scratch();
    cpSync(coordinated().root, copy, { recursive: true });
    expect(codeOf(await block(join(copy, MISSION_PATH)))).toBe('coordination-worktree-missing');
  });

  it('is polled and written in the main checkout when that switches to its branch', async () => {
    const { root, directory, removeWorktree } = coordinated();
    removeWorktree();
    await sleep(80);
    const previous = must(await readProject(root));
    git(root, 'switch', '--quiet', BRANCH);
    writeTree(root, { [LIVE_LOG]: logText([move(1, 'WP01', 'genesis', 'claimed')]) });
    expect(must(await readProject(root, { previous })).missions[0].workPackages[0].lane).toBe(
      'claimed',
    );
    expect(codeOf(await block(directory))).toBe('ok');
  });

  it('is not written in a worktree that is on another branch', async () => {
    const { directory, worktree } = coordinated();
    git(worktree, 'switch', '--quiet', '--create', 'other');
    expect(codeOf(await block(directory))).toBe('coordination-worktree-missing');
  });

  it.each([
    [
      'no log',
      ({ worktree }) => [
        rmSync(join(worktree, LIVE_LOG)),
        writeTree(worktree, { [`${LIVE_LOG}.old`]: '' }),
      ],
      'planned',
    ],
    [
      'no mission',
      ({ worktree }) => rmSync(join(worktree, 'kitty-specs'), { recursive: true }),
      'planned',
    ],
    [
      'a folder for a log',
      ({ worktree }) => [
        rmSync(join(worktree, LIVE_LOG)),
        writeTree(worktree, { [`${LIVE_LOG}/x`]: '' }),
      ],
      'file-unreadable',
    ],
    [
      'a log past the limit',
      ({ worktree }) => truncateSync(join(worktree, LIVE_LOG), 257 << 20),
      'input-too-large',
    ],
  ])('reads the same from worktree and branch with %s', async (_, change, outcome) => {
    const mission = coordinated();
    const look = async () =>
      (await readMission(mission.directory)).match(
        ({ workPackages }) => workPackages[0].lane,
        ({ code }) => code,
      );
    change(mission);
    mission.commit();
    expect(await look()).toBe(outcome);
    mission.removeWorktree();
    expect(await look()).toBe(outcome);
  });

  it('gives no board rather than a stale one when the live log cannot be reached', async () => {
    const { root, directory, worktree, removeWorktree } = coordinated();
    rmSync(join(worktree, 'kitty-specs'), { recursive: true });
    symlinkSync(scratch(), join(worktree, 'kitty-specs'));
    expect(codeOf(await readMission(directory))).toBe('path-outside-repository');
    removeWorktree();
    vi.stubEnv('PATH', scratch());
    expect(must(await readProject(root))).toMatchObject({
      missions: [],
      diagnostics: [{ code: 'git-not-found', file: directory }, { folder: BRANCH }],
    });
    vi.unstubAllEnvs();
    for (const tip of ['garbage', 'a'.repeat(40)]) {
      writeTree(root, { [`.git/refs/heads/${BRANCH}`]: tip });
      expect(codeOf(await readMission(directory))).toBe('file-unreadable');
    }
  });

  it.each([
    ['loose', 'loose'],
    ['packed', 'loose'],
    ['packed', 'packed'],
  ])('is never stale when its %s branch moves and ends up %s', async (before, after) => {
    const { root, removeWorktree } = coordinated();
    removeWorktree();
    if (before === 'packed') git(root, 'pack-refs', '--all');
    await sleep(80);
    const previous = must(await readProject(root));
    git(root, 'update-ref', `refs/heads/${BRANCH}`, 'main');
    if (after === 'packed') git(root, 'pack-refs', '--all');
    const next = must(await readProject(root, { previous }));
    expect([previous, next].map(({ missions }) => missions[0].workPackages[0].lane)).toEqual([
      'in_review',
      'planned',
    ]);
  });
});

it('writes an uncoordinated mission in the main checkout, unless only the worktree has it', async () => {
  const { root, directory } = scratchMission([{ id: 'WP01', lane: 'planned' }]);
  const lane = join(root, '.worktrees/lane-a');
  git(root, 'worktree', 'add', '--quiet', '-b', 'lane-a', lane);
  writeTree(lane, under('kitty-specs/002-new', missionFiles([{ id: 'WP01', lane: 'planned' }])));
  age(join(lane, 'kitty-specs/002-new/status.events.jsonl'));
  must(await block(join(lane, MISSION_PATH)));
  must(await block(join(lane, 'kitty-specs/002-new')));
  expect([await laneAt(directory), await laneAt(join(lane, 'kitty-specs/002-new'))]).toEqual([
    'blocked',
    'blocked',
  ]);
  expect(existsSync(join(lane, MISSION_PATH, 'status.json'))).toBe(false);
});
