import {
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { boardOf, buildMission, historyOf, reduceLog } from 'worklanes';
import { loadProfiles, readMission, readProject } from 'worklanes/node';
import {
  codeOf,
  codesOf,
  copyCase,
  errorOf,
  logText,
  MISSION_PATH,
  missionFiles,
  move,
  must,
  read,
  scratch,
  scratchRepository,
  under,
  vectors,
  wpFile,
  writeTree,
} from '../support/index.js';

const readCase = async (name) =>
  must(await readMission(join(copyCase(name), 'kitty-specs/001-lantern')));
const planned = missionFiles([{ id: 'WP01', lane: 'planned' }]);
const projectOf = (missions) =>
  scratch(
    Object.assign(
      {},
      ...Object.entries(missions).map(([name, files]) => under(`kitty-specs/${name}`, files)),
    ),
  );

describe('reported bugs', () => {
  it.each([
    ['fast-clock', { lane: 'in_progress' }],
    ['stale-approval', { lane: 'planned' }],
    ['foreign-rows', { lane: 'claimed' }],
    ['legacy-pointer', { lane: 'planned' }],
    ['old-rejection-blocks', { lane: 'approved', verdict: 'approved' }],
    ['live-log-elsewhere', { lane: 'for_review' }],
    ['release-then-reclaim', { lane: 'claimed', runtimeAgent: 'tooly' }],
    ['reopened-migrated-approval', { lane: 'approved' }],
  ])('%s', async (name, wp) => {
    expect((await readCase(name)).workPackages).toMatchObject([wp]);
  });

  it('names a stale approval that was set aside, and nothing in a reopened one', async () => {
    const { diagnostics, log } = await readCase('stale-approval');
    expect(diagnostics).toMatchObject([
      {
        code: 'row-set-aside',
        line: historyOf(log, 'WP01').find(({ setAside }) => setAside).row.line,
      },
    ]);
    expect(reduceLog((await readCase('reopened-migrated-approval')).log).setAside).toEqual([]);
  });

  it('reads newer subtask values', async () => {
    const [{ lane, status }] = (await readCase('new-subtask-values')).workPackages;
    expect([lane, ...Object.values(status.subtasks)]).toEqual(['claimed', 'skipped', 'skipped']);
  });

  it('has three measures of progress', async () => {
    expect(boardOf(await readCase('progress-and-columns')).progress).toMatchObject({
      total: 2,
      done: 0,
      mergeReady: 1,
      weightedPercent: 75,
    });
  });
});

describe('readMission', () => {
  it('gives what buildMission gives for the same texts, and writes nothing', async () => {
    const files = {
      'tasks/doing/one/WP01-a.md':
        `\uFEFF${wpFile({ id: 'WP01' }).replace('Part', 'Café')}`.replaceAll('\n', '\r\n'),
      'tasks/doing/notes.md': '',
      'plan.md': '',
    };
    const root = projectOf({ old: files });
    const directory = join(root, 'kitty-specs/old');
    const snapshot = () =>
      readdirSync(root, { recursive: true }).map((path) => [
        path,
        statSync(join(root, path)).mtimeMs,
      ]);
    const before = snapshot();
    const mission = must(await readMission(`${directory}/`));
    expect(mission).toEqual(must(buildMission({ directory, files })));
    expect(mission.workPackages).toMatchObject([{ title: 'Café WP01', lane: 'in_progress' }]);
    expect(snapshot()).toEqual(before);
  });

  it('reads a mission that is outside any project, or behind a link that the caller gives', async () => {
    expect(must(await readMission(scratch(planned))).workPackages).toHaveLength(1);
    const link = join(scratch(), 'link');
    symlinkSync(join(projectOf({ a: planned }), 'kitty-specs/a'), link);
    expect(must(await readMission(link)).folder).toBe('a');
  });

  it('names a folder that is missing, or holds no mission', async () => {
    const root = projectOf({ a: planned });
    for (const path of [
      'kitty-specs/b',
      'nope/kitty-specs/b',
      'nope',
      '.',
      'kitty-specs/a/meta.json',
    ].map((step) => join(root, step))) {
      expect(errorOf(await readMission(path))).toMatchObject({
        code: 'folder-not-found',
        file: path,
      });
    }
    expect(codeOf(await readMission(undefined))).toBe('folder-not-found');
  });

  it('keeps a file that is not UTF-8, or not a file, on the board', async () => {
    const latin1 = Buffer.from(
      vectors('wp-parse').find(({ bytes_base64 }) => bytes_base64).bytes_base64,
      'base64',
    );
    const root = projectOf({
      a: { ...planned, 'tasks/WP01-part.md': latin1, 'tasks/WP02.md': null },
    });
    const { workPackages, diagnostics } = must(await readMission(join(root, 'kitty-specs/a')));
    expect(workPackages).toMatchObject([{ lane: 'planned', metadata: null }, { id: 'WP02' }]);
    expect(diagnostics).toMatchObject([
      { code: 'file-not-utf8', file: join(root, 'kitty-specs/a/tasks/WP01-part.md') },
      { code: 'file-unreadable' },
    ]);
  });

  it.each(['status.events.jsonl', 'meta.json', 'tasks', 'tasks/done', ''])(
    'does not follow a link at %j out of the project',
    async (path) => {
      const outside = scratch({ ...planned, 'tasks/done': null });
      const directory = join(projectOf({ a: planned }), 'kitty-specs/a');
      rmSync(join(directory, path), { recursive: true, force: true });
      symlinkSync(join(outside, path), join(directory, path));
      expect(codeOf(await readMission(directory))).toBe('path-outside-repository');
    },
  );

  it('follows a link that stays inside, and reports one that dangles', async () => {
    const root = projectOf({ a: planned, b: {} });
    symlinkSync('a', join(root, 'kitty-specs/alias'));
    symlinkSync('gone', join(root, 'kitty-specs/a/tasks/WP02.md'));
    const mission = must(await readMission(join(root, 'kitty-specs/alias')));
    expect([mission.workPackages[0].lane, ...codesOf(mission.diagnostics)]).toEqual([
      'planned',
      'file-unreadable',
    ]);
  });
});

describe('readProject', () => {
  it('reports each bad mission and goes on', async () => {
    const root = projectOf({
      a: planned,
      damaged: { 'status.events.jsonl': '{' },
      huge: { 'status.events.jsonl': '' },
      latin1: { 'status.events.jsonl': Buffer.from([0xe9]) },
      meta: { 'meta.json': '[' },
      z: planned,
    });
    truncateSync(join(root, 'kitty-specs/huge/status.events.jsonl'), 300 << 20);
    const { missions, diagnostics } = must(await readProject(root));
    expect(missions.map(({ folder }) => folder)).toEqual(['a', 'z']);
    expect(diagnostics.map(({ code, file }) => [code, file.split('/').at(-2)])).toEqual([
      ['invalid-json', 'damaged'],
      ['input-too-large', 'huge'],
      ['file-not-utf8', 'latin1'],
      ['meta-unreadable', 'meta'],
    ]);
  });

  it('tells a new project from a wrong path', async () => {
    expect(must(await readProject(scratch({ '.kittify': null })))).toMatchObject({
      name: null,
      branch: null,
      missions: [],
      diagnostics: [],
    });
    expect(codeOf(await readProject(scratch()))).toBe('folder-not-found');
  });

  it('lets the event loop run', async () => {
    const root = projectOf(
      Object.fromEntries(Array.from({ length: 400 }, (_, index) => [`m${index}`, planned])),
    );
    let hasTicked = false;
    setImmediate(() => (hasTicked = true));
    expect(must(await readProject(root)).missions).toHaveLength(400);
    expect(hasTicked).toBe(true);
  });

  const claimed = logText([move(0, 'WP01', 'genesis', 'claimed')]);
  const CHANGES = {
    'a rewrite of the same size and time': (directory) => {
      const log = join(directory, 'status.events.jsonl');
      writeFileSync(log, claimed);
      utimesSync(log, 1000, 1000);
    },
    'a rename over the log': (directory) =>
      renameSync(join(scratch({ log: claimed }), 'log'), join(directory, 'status.events.jsonl')),
    'an edited work package': (directory) =>
      writeFileSync(
        join(directory, 'tasks/WP01-part.md'),
        wpFile({ id: 'WP01' }).replace('Part', 'Bart'),
      ),
    'a deleted log': (directory) => rmSync(join(directory, 'status.events.jsonl')),
    'a new work package': (directory) =>
      writeTree(directory, { 'tasks/WP02.md': wpFile({ id: 'WP02' }) }),
    'a file in place of the tasks': (directory) => {
      rmSync(join(directory, 'tasks'), { recursive: true });
      writeTree(directory, { tasks: '' });
    },
    'a deleted mission': (directory) => rmSync(directory, { recursive: true }),
    'a new mission': (directory) => writeTree(`${directory}2`, { 'spec.md': '' }),
  };

  describe.each([
    ['at once', 0],
    ['later', 80],
  ])('with the previous result, %s', (_, delay) => {
    it.each(Object.keys(CHANGES))('sees %s, and keeps the other mission', async (name) => {
      const root = projectOf({ a: planned, b: planned });
      utimesSync(join(root, 'kitty-specs/b/status.events.jsonl'), 1000, 1000);
      if (delay) await sleep(delay);
      const previous = must(await readProject(root));
      CHANGES[name](join(root, 'kitty-specs/b'));
      const next = must(await readProject(root, { previous }));
      expect(next).not.toEqual(previous);
      expect(next).toEqual(must(await readProject(root)));
      expect(next.missions[0]).toBe(previous.missions[0]);
    });
  });

  it('accepts a previous result that was cloned', async () => {
    const root = scratch(under(MISSION_PATH, planned));
    const previous = structuredClone(must(await readProject(root)));
    expect(must(await readProject(root, { previous })).missions[0]).toBe(previous.missions[0]);
    expect(must(await readProject(root, { previous: await readProject(root) }))).toEqual(previous);
  });
});

describe('loadProfiles', () => {
  const samples = copyCase('profile-vanishes');
  const good = read(join(samples, 'good.agent.yaml'));

  it('returns a bad file with its path and field, beside the good ones', async () => {
    const { profiles, diagnostics, errors } = must(await loadProfiles(samples, { project: ['.'] }));
    expect(profiles.map(({ profileId }) => profileId)).toEqual(['good', 'old']);
    expect(codesOf(diagnostics)).toEqual(['profile-scalar-role']);
    expect(errors).toMatchObject([
      { file: join(samples, 'bad.agent.yaml'), field: 'roles', profileId: 'bad' },
    ]);
  });

  it('enters a linked folder once, and reports one that leads outside', async () => {
    const root = scratch({ 'team/good.agent.yaml': good, '.kittify/profiles': null });
    symlinkSync(join(root, 'team'), join(root, '.kittify/profiles/team'));
    symlinkSync(join(root, 'team'), join(root, 'team/loop'));
    symlinkSync(samples, join(root, '.kittify/profiles/outside'));
    expect(must(await loadProfiles(root))).toMatchObject({
      profiles: [{ profileId: 'good' }],
      errors: [{ code: 'path-outside-repository' }],
    });
    expect(codeOf(await loadProfiles(root, { org: 'team' }))).toBe('invalid-request');
  });

  it('layers the folders, and reads the graph beside the built-in one', async () => {
    const pack = scratch({
      'agent_profiles/good.agent.yaml': `${good}routing-priority: 70\n`,
      'agent_profile.graph.yaml':
        'edges: [{source: "agent_profile:kid", target: "agent_profile:good", relation: specializes_from}]',
    });
    const root = scratch({
      '.kittify/profiles/deep/x.agent.yaml': 'profile-id: good\nname: Renamed\n',
      '.kittify/profiles/latin1.agent.yaml': Buffer.from([0xe9]),
      'org/kid.agent.yaml': good.replace('good', 'kid'),
    });
    symlinkSync(pack, join(root, '.kittify/agent_profiles'));
    const { profiles, errors } = must(
      await loadProfiles(root, { builtIn: join(pack, 'agent_profiles'), org: ['org', 'missing'] }),
    );
    expect(profiles).toMatchObject([
      { name: 'Renamed' },
      { profileId: 'kid', routingPriority: 70 },
    ]);
    expect(codesOf(errors)).toEqual(['file-not-utf8', 'path-outside-repository']);
  });
});

it('says why the name and version of a project are unknown', async () => {
  const root = scratchRepository({ '.kittify/metadata.yaml': 'spec_kitty:\n\tversion: 3.2.0\n' });
  for (const from of ['live', { revision: 'HEAD' }]) {
    expect(must(await readProject(root, { from }))).toMatchObject({
      version: null,
      settingsDiagnostics: [{ code: 'config-invalid', line: 2 }],
    });
  }
});
