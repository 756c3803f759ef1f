import { appendFileSync, cpSync, openSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { overviewOf } from 'worklanes';
import { readOverviews, readProject } from 'worklanes/node';
import { BRANCH, commit, FOLDER, LIVE, LOG, PATH } from '../support/homes.js';
import { runningMission, TOPOLOGIES, withhold } from '../support/homes.js';
import {
  codeOf,
  git,
  logText,
  missionFiles,
  move,
  must,
  read,
  scratch,
  under,
  wpFile,
  writeTree,
} from '../support/index.js';

vi.mock('node:fs', async (original) => {
  const fs = await original();
  return { ...fs, openSync: vi.fn(fs.openSync) };
});

const PLANNED = missionFiles([
  { id: 'WP01', lane: 'planned' },
  { id: 'WP02', lane: 'planned' },
]);
const LOG_NAME = 'status.events.jsonl';

/** A file that has only just been written is never trusted. */
const settled = () => sleep(60);

const projectOf = (...paths) =>
  scratch(Object.assign({}, ...paths.map((path) => under(`kitty-specs/${path}`, PLANNED))));

/** Reads, expects what `readProject` gives, and hands on the cache as a file would. */
async function expectFresh(root, cache, from) {
  vi.mocked(openSync).mockClear();
  const found = must(await readOverviews(root, { cache, from }));
  const opened = vi.mocked(openSync).mock.calls.map(([path]) => path);
  const { missions, diagnostics } = must(await readProject(root, { from }));
  expect(found.overviews).toStrictEqual(missions.map(overviewOf));
  expect(found.diagnostics).toStrictEqual(diagnostics);
  return { ...found, opened, cache: JSON.parse(JSON.stringify(found.cache)) };
}

async function cached(root) {
  await settled();
  return expectFresh(root);
}

describe('readOverviews', () => {
  it('opens no file of a mission that is as it was', async () => {
    const root = projectOf('b', 'a', 'archive/0');
    const first = await cached(root);
    const second = await expectFresh(root, first.cache);
    expect(second.overviews.map(({ folder }) => folder)).toEqual(['a', 'b', '0']);
    expect([first.opened.length > 0, second.opened]).toEqual([true, []]);
    expect(must(await readOverviews(root, { cache: first.cache })).cache).toBe(first.cache);
  });

  it('stores names and paths of any script in ASCII', async () => {
    const root = projectOf('café');
    writeTree(root, { 'kitty-specs/café/meta.json': '{"friendly_name":"Shed → 小屋 🌱"}' });
    const { cache, opened } = await expectFresh(root, (await cached(root)).cache);
    expect([cache.content, opened]).toEqual([expect.stringMatching(/^[ -~]+$/), []]);
  });

  const CHANGES = {
    'a new row': (b) =>
      appendFileSync(join(b, LOG_NAME), logText([move(5, 'WP01', 'planned', 'claimed')])),
    'an edit that keeps the size and the time': (b) => {
      const [log, { atime, mtime }] = [join(b, LOG_NAME), statSync(join(b, LOG_NAME))];
      writeFileSync(log, read(log).replace('planned', 'blocked'));
      utimesSync(log, atime, mtime);
    },
    'a new work package': (b) => writeTree(b, { 'tasks/WP03-part.md': wpFile({ id: 'WP03' }) }),
    'a broken prompt': (b) => writeTree(b, { 'tasks/WP01-part.md': 'No header.' }),
    'a document that has gone': (b) => rmSync(join(b, 'spec.md')),
    'a new name': (b) => writeTree(b, { 'meta.json': '{"friendly_name":"Other"}' }),
    'a rename': (b) => renameSync(b, `${b}2`),
    'a removal': (b) => rmSync(b, { recursive: true }),
    'a new mission': (b) => writeTree(`${b}2`, PLANNED),
  };

  it.each(Object.keys(CHANGES))('sees %s, and reads no other mission', async (name) => {
    const root = projectOf('a', 'b');
    const first = await cached(root);
    CHANGES[name](join(root, 'kitty-specs/b'));
    const second = await expectFresh(root, first.cache);
    expect(second.overviews).not.toEqual(first.overviews);
    expect(second.opened.filter((path) => path.includes('kitty-specs/a'))).toEqual([]);
    expect(second.cache).not.toEqual(first.cache);
  });

  it('reports an unreadable mission each time, until it is mended', async () => {
    const root = projectOf('a', 'b');
    const log = join(root, 'kitty-specs/b', LOG_NAME);
    appendFileSync(log, 'no row\n');
    const second = await expectFresh(root, (await cached(root)).cache);
    expect(second.diagnostics).toMatchObject([{ folder: 'b', code: 'invalid-json' }]);
    writeFileSync(log, PLANNED[LOG_NAME]);
    expect((await expectFresh(root, second.cache)).overviews).toHaveLength(2);
  });

  it.each(Object.keys(TOPOLOGIES).slice(1))('follows the branch of a %s mission', async (name) => {
    const { main, removeWorktree } = runningMission(name);
    const inWorktree = await cached(main);
    removeWorktree();
    await settled();
    const onBranch = await expectFresh(main, inWorktree.cache);
    const writer = join(scratch(), 'writer');
    git(main, 'worktree', 'add', '--quiet', '--detach', writer, BRANCH);
    commit(writer, { [LOG]: LIVE + logText([move(3, 'WP01', 'claimed', 'in_progress')]) });
    const before = await expectFresh(main, onBranch.cache);
    git(writer, 'branch', '--force', BRANCH);
    expect((await expectFresh(main, before.cache)).overviews[0].counts.in_progress).toBe(1);
  });

  it('reads a file of a commit again once git has its content', async () => {
    const { main } = runningMission('flat 3.2');
    const from = { revision: 'HEAD' };
    const fetch = withhold(main, `HEAD:${PATH}/tasks/WP01-part.md`);
    const lacking = await expectFresh(main, undefined, from);
    fetch();
    const whole = await expectFresh(main, lacking.cache, from);
    expect([lacking, whole].map(({ overviews }) => overviews[0].diagnosticCount)).toEqual([1, 0]);
  });

  it('keeps a mission whose branch lacks its folder', async () => {
    const { main, own, removeFolder, removeWorktree } = runningMission('coordinated 3.2');
    removeFolder();
    commit(own, {});
    removeWorktree();
    const first = await cached(main);
    const { overviews, opened } = await expectFresh(main, first.cache);
    expect([overviews.length, opened.filter((path) => path.includes(PATH))]).toEqual([1, []]);
  });

  it.each([
    ['the target of a link', 'store'],
    ['a folder above a live log', `.worktrees/${FOLDER}-coord/kitty-specs`],
  ])('refuses a mission once %s has moved out of the repository', async (_, path) => {
    const { main } = runningMission('coordinated 3.2');
    writeTree(main, under('store/linked', PLANNED));
    symlinkSync('../store/linked', join(main, 'kitty-specs/linked'));
    const first = await cached(main);
    const outside = join(scratch(), 'moved');
    renameSync(join(main, path), outside);
    symlinkSync(outside, join(main, path));
    const { diagnostics } = await expectFresh(main, first.cache);
    expect(diagnostics).toMatchObject([{ code: 'path-outside-repository' }]);
  });

  it('reads what a commit stores, whatever git is told to show in its place', async () => {
    const { main, removeWorktree } = runningMission('coordinated 3.2');
    removeWorktree();
    const first = await cached(main);
    git(main, 'replace', BRANCH, 'HEAD');
    expect((await expectFresh(main, first.cache)).overviews).toEqual(first.overviews);
  });

  it('keeps the copies of a mission apart', async () => {
    const { main } = runningMission('coordinated 3.2');
    const live = await cached(main);
    const files = await expectFresh(main, live.cache, 'files');
    expect([live, files].map(({ overviews }) => overviews[0].counts.claimed)).toEqual([1, 0]);
  });

  it("ignores another project's cache, and another version's", async () => {
    const [root, copy] = [projectOf('a'), scratch()];
    const { cache } = await cached(root);
    cpSync(root, copy, { recursive: true });
    CHANGES['a new row'](join(copy, 'kitty-specs/a'));
    await expectFresh(copy, cache);
    expect(cache.version).toBe(JSON.parse(readFileSync('package.json', 'utf8')).version);
    expect((await expectFresh(root, { ...cache, version: '0.0.1' })).opened).not.toEqual([]);
  });

  it('ignores a damaged cache', async () => {
    const root = projectOf('a');
    const { cache } = await cached(root);
    const { content } = cache;
    const withDigit = ([at, digit]) => ({
      ...cache,
      content: content.slice(0, at) + content.slice(at).replace(/\d/, digit),
    });
    const damaged = fc.oneof(
      fc.anything(),
      fc.nat(content.length).map((end) => ({ ...cache, content: content.slice(0, end) })),
      fc.tuple(fc.nat(content.length), fc.nat(9)).map(withDigit),
      fc
        .tuple(fc.constantFrom(...Object.keys(cache)), fc.jsonValue())
        .map(([key, value]) => ({ ...cache, [key]: value })),
    );
    await fc.assert(
      fc.asyncProperty(damaged, async (one) => void (await expectFresh(root, one))),
      { seed: 3, numRuns: 200 },
    );
  });

  it('refuses a folder that is no project', async () => {
    expect(codeOf(await readOverviews(scratch()))).toBe('folder-not-found');
  });
});
