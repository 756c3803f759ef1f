import { expect, it } from 'vitest';
import { checkMission, DISPLAY_LANES, mergeReadinessOf, workspaceOf } from 'worklanes';
import { checkProject, readProject } from 'worklanes/node';
import { testMission, testMissionFiles } from 'worklanes/testing';
import { must, scratch } from '../support/index.js';

const EVERY_LANE = Object.fromEntries(
  DISPLAY_LANES.map((lane, index) => [`WP0${index}`, { lane, subtasks: ['T001'] }]),
);

it.each([undefined, '4.0.0'])(
  'reaches every displayed lane by legal moves, in version %s',
  async (specKittyVersion) => {
    const mission = testMission(EVERY_LANE, { specKittyVersion });
    expect(mission.workPackages.map(({ lane }) => lane)).toEqual(DISPLAY_LANES);
    expect([checkMission(mission), mission.log.transitions.filter(({ force }) => force)]).toEqual([
      [],
      [],
    ]);
    const root = scratch(testMissionFiles(EVERY_LANE, { specKittyVersion }));
    const [{ workPackages, dialect }] = must(await readProject(root)).missions;
    expect([workPackages, dialect]).toEqual([mission.workPackages, mission.dialect]);
    expect(must(await checkProject(root)).findings).toEqual([]);
  },
);

it('gives the same files every time', () => {
  expect(testMissionFiles(EVERY_LANE)).toEqual(testMissionFiles(EVERY_LANE));
});

it.each([
  ['claimed', 'implementer'],
  ['in_progress', 'implementer'],
  ['blocked', 'implementer'],
  ['in_review', 'reviewer'],
])('gives work that is %s to its holder, as %s', (lane, role) => {
  const [{ claim }] = testMission({ WP01: { lane, holder: 'ann' } }).workPackages;
  expect(claim).toMatchObject({ role, holder: 'ann' });
});

it('works in the order of dependencies and workspaces, and keeps titles and subtasks as given', () => {
  const title = 'a: "b"\n---';
  const subtasks = { T001: 'done', T002: 'planned' };
  const mission = testMission({
    WP01: { lane: 'in_progress', workspace: 'lane-a', title, subtasks },
    WP02: { lane: 'for_review', workspace: 'lane-b', dependencies: ['WP03', 'WP04'] },
    WP03: { lane: 'approved', workspace: 'lane-a' },
    WP04: 'canceled',
  });
  expect(mission.workPackages[0]).toMatchObject({ title, status: { subtasks } });
  expect(workspaceOf(mission, 'WP02').toMerge).toEqual(['kitty/mission-001-test-lane-a']);
});

it('makes approvals that Spec Kitty 4 would merge', () => {
  const mission = testMission(
    { WP01: { lane: 'approved', workspace: 'lane-a' } },
    { specKittyVersion: '4.0.0' },
  );
  expect(mergeReadinessOf(mission).isReady).toBe(true);
});

it.each([
  [
    { WP01: 'planned', WP02: { lane: 'claimed', dependencies: ['WP01'] } },
    /WP02 cannot start until.*WP01/,
  ],
  [{ WP01: { lane: 'planned', dependencies: ['WP09'] } }, /WP09/],
  [{ WP01: { lane: 'planned', dependencies: ['WP01'] } }, /itself/],
  [{ WP01: { lane: 'approved', holder: 'ann' } }, /nobody holds/],
  [{ WP01: { lane: 'for_review', subtasks: { T001: 'planned' } } }, /T001/],
  [
    {
      WP01: { lane: 'claimed', holder: 'ann', workspace: 'a' },
      WP02: { lane: 'claimed', workspace: 'a' },
    },
    /shares/,
  ],
  [{ WP01: { lane: 'planned', workspace: '../a' } }, /lane_id/],
  [{ WP01: 'aproved' }, /"aproved"/],
  [{ '../x': 'planned' }, /WP and digits/],
])('says why %j cannot exist', (workPackages, cause) => {
  expect(() => testMission(workPackages)).toThrow(cause);
});

it('keeps its files in the folder', () => {
  expect(() => testMissionFiles({}, { folder: '../x' })).toThrow(/folder/);
});
