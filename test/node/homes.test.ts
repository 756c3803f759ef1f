import { rmSync, writeFileSync } from 'node:fs';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { boardOf, findMission, nextStep } from 'worklanes';
import { readMission, readProject, readRetrospective, startImplementation } from 'worklanes/node';
import {
  BRANCH,
  commit,
  FOLDER,
  identify,
  LOG,
  PATH,
  planFiles,
  runningMission,
  runRemedy,
  STALE,
  TOPOLOGIES,
} from '../support/homes.js';
import {
  codeOf,
  codesOf,
  errorOf,
  git,
  logText,
  MISSION_ID,
  missionFiles,
  missionOf,
  move,
  must,
  read,
  scratch,
  scratchRepository,
  timeAt,
  under,
  writeTree,
} from '../support/index.js';

afterEach(() => vi.unstubAllEnvs());

const start = (checkout, wpId, actor) => startImplementation(join(checkout, PATH), { wpId, actor });
const lanesOf = ({ workPackages }) => workPackages.map(({ lane }) => lane).join();

const [FLAT, COORDINATED, ...DEFAULTS] = Object.keys(TOPOLOGIES);
const BRANCHED = [COORDINATED, ...DEFAULTS];

it.each(['003-bike-lane-map', '003-bus-lane-a'])(
  'lists the mission %s on its own branch',
  async (name) => {
    const root = scratchRepository(under('kitty-specs/003-bike', missionFiles([{ id: 'WP01' }])));
    const [branch, worktree] = [`kitty/mission-${name}`, join(scratch(), name)];
    git(root, 'worktree', 'add', '--quiet', '-b', branch, worktree);
    const meta = { ...TOPOLOGIES[DEFAULTS[0]], mission_branch: branch };
    commit(worktree, under(`kitty-specs/${name}`, missionFiles([{ id: 'WP01' }], meta)));
    const folders = async () => must(await readProject(root)).missions.map(({ folder }) => folder);
    expect(await folders()).toEqual(['003-bike', name]);
    git(root, 'worktree', 'remove', worktree);
    expect(await folders()).toEqual(['003-bike', name]);
  },
);

describe('a worktree that cannot find the main checkout', () => {
  it('is not written in a bare repository until the target branch is checked out', async () => {
    const { main } = runningMission(FLAT, 'bare');
    const lane = join(scratch(), 'lane');
    git(main, 'worktree', 'add', '--quiet', lane, BRANCH, '--force');
    git(main, 'switch', '--quiet', '--detach');
    expect(codesOf(must(await readMission(join(lane, PATH))).diagnostics)).toEqual([
      'main-checkout-unknown',
    ]);
    runRemedy(errorOf(await start(lane, 'WP01', 'bob')));
    expect([
      codeOf(await start(lane, 'WP01', 'bob')),
      codeOf(await start(lane, 'WP02', 'bob')),
    ]).toEqual(['claim-conflict', 'ok']);
  });

  it('is not written beside a separate git directory until git records that checkout', async () => {
    const { main } = runningMission(FLAT, 'separate git directory');
    const lane = join(scratch(), 'lane');
    git(main, 'worktree', 'add', '--quiet', '-b', 'lane', lane, BRANCH);
    runRemedy(errorOf(await start(lane, 'WP01', 'bob')), main);
    expect([
      codeOf(await start(lane, 'WP01', 'bob')),
      codeOf(await start(lane, 'WP02', 'bob')),
    ]).toEqual(['claim-conflict', 'ok']);
  });

  it('is not written when the branch of a 4.x mission is gone', async () => {
    const { main, lane, removeWorktree } = runningMission(DEFAULTS[0]);
    removeWorktree();
    git(main, 'branch', '-D', BRANCH);
    expect(codeOf(await start(lane, 'WP01', 'bob'))).toBe('main-checkout-unknown');
  });
});

it.each(BRANCHED)('shows the live board of a %s mission in a fresh clone', async (topology) => {
  const fresh = scratch();
  git(fresh, 'clone', '--quiet', runningMission(topology).main, '.');
  expect(must(await readProject(identify(fresh))).missions.map(lanesOf)).toEqual([
    'claimed,planned',
  ]);
  expect(must(await readRetrospective(fresh, 'shed')).kind).toBe('insufficient');
  runRemedy(errorOf(await start(fresh, 'WP02', 'bob')));
  const isOneCheckout = topology.startsWith('single branch');
  expect(codeOf(await start(fresh, 'WP02', 'bob'))).toBe(isOneCheckout ? 'claim-conflict' : 'ok');
});

it('follows a reopened mission back to its branch', async () => {
  const { main, meta } = runningMission(COORDINATED);
  const reopened = logText([
    { event_type: 'MissionReopened', event_id: 'r', timestamp: timeAt(60) },
  ]);
  commit(main, planFiles({ ...meta, baseline_merge_commit: 'abc1234' }, STALE + reopened));
  expect(must(await readMission(join(main, PATH)))).toMatchObject({
    source: { kind: 'worktree' },
    lifecycle: 'active',
  });
});

describe('from', () => {
  it('files reads a linked worktree as it stands', async () => {
    const { lane } = runningMission(COORDINATED);
    expect(lanesOf(must(await readMission(join(lane, PATH), { from: 'files' })))).toBe(
      'planned,planned',
    );
    const previous = must(await readProject(lane));
    writeTree(lane, { [LOG]: '{' });
    expect(must(await readProject(lane, { from: 'files', previous }))).toMatchObject({
      missions: [],
      diagnostics: [{ code: 'invalid-json', folder: FOLDER }],
    });
  });

  it('a revision reads what that commit holds', async () => {
    const { main } = runningMission(FLAT);
    commit(main, under('kitty-specs/archive/old', missionFiles([{ id: 'WP01', lane: 'done' }])));
    rmSync(join(main, 'kitty-specs'), { recursive: true });
    const at = (revision) => ({ from: { revision } });
    expect(must(await readMission(join(main, PATH), at('HEAD~2')))).toMatchObject({
      source: { kind: 'revision', revision: 'HEAD~2', commit: git(main, 'rev-parse', 'HEAD~2') },
      workPackages: [{ lane: 'planned', title: 'Part WP01' }, {}],
    });
    expect(must(await readProject(main, at('work'))).missions.map(lanesOf)).toEqual([
      'claimed,planned',
      'done',
    ]);
    expect(codeOf(await readMission(join(main, PATH), at('HEAD~3')))).toBe('folder-not-found');
    for (const revision of ['nope', '--output=x', '-1', '', 'a\nb', 'HEAD:kitty-specs', undefined])
      expect(codeOf(await readProject(main, at(revision)))).toBe('revision-not-found');
    expect(codeOf(await readProject(main, { from: 'HEAD' }))).toBe('invalid-request');
    expect(codeOf(await readProject(scratch(), at('HEAD')))).toBe('not-a-git-repository');
  });
});

it('lists the missions inside an archive folder, and does not write to them', async () => {
  const files = missionFiles([{ id: 'WP01', lane: 'planned' }]);
  const root = scratchRepository({
    ...under('kitty-specs/archive/001-a', files),
    ...under('kitty-specs/_done/002-b', files),
    ...under('kitty-specs/003-c', files),
    'kitty-specs/archive/README.md': '',
    'kitty-specs/notes/ideas.md': '',
  });
  const { missions } = must(await readProject(root));
  expect(
    missions.map((mission) => [mission.folder, mission.archived, boardOf(mission).ready.length]),
  ).toEqual([
    ['003-c', false, 1],
    ['001-a', true, 0],
    ['002-b', true, 0],
  ]);
  expect(
    codeOf(await startImplementation(missions[1].directory, { wpId: 'WP01', actor: 'ann' })),
  ).toBe('mission-read-only');
  expect(codeOf(await readMission(join(root, 'kitty-specs/archive')))).toBe('folder-not-found');
});

describe('the number of git processes', () => {
  async function countGit(work) {
    const bin = scratch({ calls: '' });
    const real = execFileSync('sh', ['-c', 'command -v git']).toString().trim();
    writeFileSync(join(bin, 'git'), `#!/bin/sh\necho >> ${bin}/calls\nexec ${real} "$@"\n`, {
      mode: 0o755,
    });
    vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
    await work();
    vi.unstubAllEnvs();
    return read(join(bin, 'calls')).length;
  }

  it('is none for uncoordinated missions', async () => {
    const { main, lane } = runningMission(FLAT);
    expect(await countGit(() => Promise.all([readProject(main), readProject(lane)]))).toBe(0);
  });

  it('is one for 400 missions on branches, and none while they rest', async () => {
    const root = scratchRepository({ '.kittify/config.yaml': '' });
    const stream = Array.from({ length: 400 }, (_, index) => {
      const branch = `kitty/mission-m${index}`;
      const files = missionFiles([{ id: 'WP01', lane: 'claimed' }], {
        ...TOPOLOGIES[DEFAULTS[0]],
        mission_branch: branch,
      });
      const changes = Object.entries(files).map(
        ([path, text]) =>
          `M 644 inline kitty-specs/m${index}/${path}\ndata ${text.length}\n${text}\n`,
      );
      return `commit refs/heads/${branch}\ncommitter A <a@example.invalid> 1 +0000\ndata 0\n${changes.join('')}`;
    });
    execFileSync('git', ['fast-import', '--quiet'], { cwd: root, input: stream.join('') });
    await sleep(60);
    let previous;
    expect(await countGit(async () => (previous = must(await readProject(root))))).toBe(1);
    expect(previous.missions.map(lanesOf)).toEqual(Array(400).fill('claimed'));
    expect(await countGit(() => readProject(root, { previous }))).toBe(0);
  });
});

describe('lifecycle', () => {
  const withMeta = (lanes, meta = {}, rows = []) => {
    const wps = lanes.map((lane, index) => ({ id: `WP0${index + 1}`, lane }));
    const files = missionFiles(wps, meta);
    return missionOf(wps, {
      ...files,
      'status.events.jsonl': files['status.events.jsonl'] + logText(rows),
    });
  };
  const reopened = (second) => ({
    event_type: 'MissionReopened',
    payload: { reopened_at: timeAt(second) },
  });
  const resumed = (extra) => move(70, 'WP01', 'done', 'planned', { force: true, ...extra });
  const merged = { merged_at: timeAt(50), accepted_at: timeAt(40) };

  it.each([
    ['draft', 'blocked', [null]],
    ['planned', 'implement', ['planned', 'blocked', 'canceled']],
    ['active', 'implement', ['planned', 'done']],
    ['active', 'implement', ['claimed'], {}, [move(5, 'WP01', 'claimed', 'planned')]],
    ['finished', 'merge', ['approved', 'canceled']],
    ['accepted', 'merge', ['approved'], { accepted_at: timeAt(40) }],
    ['accepted', 'blocked', ['planned'], { accepted_at: timeAt(40) }],
    ['merged', 'complete', ['planned'], merged],
    ['merged', 'complete', ['planned'], { baseline_merge_commit: 'abc1234' }],
    ['discarded', 'complete', ['in_progress'], { ...merged, discarded_at: timeAt(45) }],
    ['merged', 'complete', ['done'], merged, [reopened(45)]],
    ['finished', 'complete', ['done'], merged, [reopened(60)]],
    ['active', 'implement', ['done'], merged, [resumed()]],
    ['active', 'implement', ['done'], { baseline_merge_commit: 'abc1234' }, [resumed()]],
    ['merged', 'complete', ['done'], merged, [resumed({ actor: 'migration:backfill' })]],
  ])('is %s, with the step %s, for %j and %j', (lifecycle, step, ...given) => {
    const mission = withMeta(...given);
    expect([mission.lifecycle, nextStep(mission).kind]).toEqual([lifecycle, step]);
    if (step !== 'implement') expect(boardOf(mission).ready).toEqual([]);
    expect(mission.meta).toMatchObject(given[1] ?? {});
  });
});

it.each([
  ['plain', 'plain'],
  [MISSION_ID, 'lantern-oil-01KQQSCW'],
  ['01KQQSCW', 'lantern-oil-01KQQSCW'],
  ['01M6AAAA', 'lantern-01M6AAAA'],
  ['shed', '007-shed'],
  ['007', '007-shed'],
  ['lantern', 'lantern-01M6AAAA'],
  ['lantern-oil', 'lantern-oil-01KQQSCW'],
  ['7', 'mission-not-found'],
  ['Plain', 'mission-not-found'],
  ['twin', 'mission-ambiguous'],
])('the handle %s finds %s', (handle, expected) => {
  const missions = ['plain', '007-shed', 'lantern-01M6AAAA', '001-twin', '002-twin'].map(
    (folder) => ({ folder, id: null }),
  );
  const found = findMission(
    [...missions, { folder: 'lantern-oil-01KQQSCW', id: MISSION_ID }],
    handle,
  );
  expect(
    found.match(
      ({ folder }) => folder,
      ({ code }) => code,
    ),
  ).toBe(expected);
});
