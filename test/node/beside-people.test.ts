import { execFile } from 'node:child_process';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { checkProject, readProject } from 'worklanes/node';
import { Writer } from '../../scripts/stress/pool.js';
import { commit, identify, runRemedy } from '../support/homes.js';
import { codeOf, errorOf, git, MISSION_PATH, must, read } from '../support/index.js';
import { scratch, scratchMission, writeTree } from '../support/index.js';
import { commitCount, hook, LOG, notesAt, OUTSIDE, PLANNED } from '../support/writes.js';
import { remark, start, statusOf } from '../support/writes.js';

const TWO = [...PLANNED, { id: 'WP02', lane: 'planned' }];

afterEach(() => vi.unstubAllEnvs());

describe("a person's commit", () => {
  it('never deletes the rows of the writes beside it', async () => {
    const { root, directory } = scratchMission(PLANNED, { tree: { '.gitignore': 'stop' } });
    const loop = `until [ -e stop ]; do echo 1 >> mine; git add mine && git commit -qm Mine; sleep 0.01; done 2>/dev/null; true`;
    const person = promisify(execFile)('sh', ['-c', loop], { cwd: root });
    const texts = Array.from({ length: 20 }, (_, index) => String(index));
    try {
      for (const text of texts) must(await remark(directory, text));
    } finally {
      writeTree(root, { stop: '' });
      await person;
    }
    expect(await notesAt(directory, { revision: 'HEAD' })).toEqual(texts);
    expect(git(root, 'log', '--format=', '--numstat', '--', LOG)).not.toMatch(/\t[1-9]\d*\t/);
  });

  it('keeps the rows of a writer that was killed in a hook', async () => {
    const { root, directory } = scratchMission(PLANNED);
    const signs = scratch();
    hook(root, `touch ${signs}/began; until [ -e ${signs}/go ]; do sleep 0.02; done`);
    const writer = await Writer.start();
    const request = { wpId: 'WP01', actor: 'ann', delta: { note: 'Ours.' } };
    void writer.run({ operation: 'annotateWorkPackage', directory, request });
    await vi.waitFor(() => read(join(signs, 'began')), 30_000);
    await writer.kill(false);
    writeTree(signs, { go: '' });
    await vi.waitFor(() => expect(existsSync(join(root, '.git/index.lock'))).toBe(false), 30_000);
    writeTree(root, { mine: '' });
    git(root, 'add', 'mine');
    git(root, 'commit', '--quiet', '--message=Mine');
    expect(await notesAt(directory, { revision: 'HEAD' })).toEqual(['Ours.']);
  });

  it('that lands during our hook gets ours on top', async () => {
    const { root, directory } = scratchMission(PLANNED);
    const land = 'git update-ref HEAD $(git commit-tree -p HEAD -m Theirs HEAD^{tree})';
    hook(root, `[ "$(git log -1 --format=%s)" = Theirs ] || ${land}`);
    must(await start(directory));
    expect([statusOf(root), commitCount(root)]).toEqual(['', 3]);
  });
});

describe('during our hook', () => {
  it("git pull --rebase --autostash erases no teammate's claim", async () => {
    const theirs = scratchMission(TWO);
    const root = scratch();
    git(root, 'clone', '--quiet', theirs.root, '.');
    must(await start(theirs.directory, { wpId: 'WP02', actor: 'bob' }));
    hook(identify(root), `${OUTSIDE} pull --quiet --rebase --autostash; true`);
    must(await start(join(root, MISSION_PATH), { commit: true }));
    expect(git(root, 'log', '--format=%s', 'origin/work..HEAD')).toContain('WP01');
    expect(git(root, 'diff', '--numstat', 'HEAD~', '--', LOG)).toMatch(/^2\t0\t/);
    expect([statusOf(root), commitCount(root)]).toEqual(['', 2]);
  });

  it('git switch main does not lead the commit to that branch', async () => {
    const { root, directory } = scratchMission(PLANNED);
    git(root, 'branch', 'main');
    hook(root, `${OUTSIDE} switch main; true`);
    must(await start(directory));
    expect(git(root, 'log', '--format=%s', 'main')).toBe('Start');
  });

  it('a merge cannot begin, so none is spoilt', async () => {
    const { root, directory } = scratchMission(PLANNED);
    git(root, 'switch', '--quiet', '--create', 'other');
    commit(root, { file: 'theirs' });
    git(root, 'switch', '--quiet', 'work');
    commit(root, { file: 'ours' });
    hook(root, `${OUTSIDE} merge other; true`);
    must(await start(directory));
    expect([statusOf(root), read(join(root, 'file'))]).toEqual(['', 'ours']);
  });

  it('no draft or backup shows in the working tree', async () => {
    const { root, directory } = scratchMission(PLANNED);
    const [seen, before] = [join(scratch(), 'seen'), readdirSync(directory)];
    hook(root, `ls -A ${MISSION_PATH} > ${seen}`);
    must(await start(directory));
    expect(read(seen).trim().split('\n').sort()).toEqual([...before, 'status.json'].sort());
  });
});

it('gives up when the branch changes while it waits for the index', async () => {
  const { root, directory, log } = scratchMission(PLANNED);
  git(root, 'branch', 'main');
  writeTree(root, { '.git/index.lock': '' });
  const write = start(directory);
  await vi.waitFor(() => expect(read(log)).toContain('claimed'), { timeout: 30_000, interval: 5 });
  git(root, 'symbolic-ref', 'HEAD', 'refs/heads/main');
  await sleep(300);
  rmSync(join(root, '.git/index.lock'));
  expect([codeOf(await write), commitCount(root), statusOf(root)]).toEqual([
    'commit-failed',
    1,
    '',
  ]);
});

describe("a checkout that is behind the mission's target branch", () => {
  async function behind() {
    const mission = scratchMission(TWO, { branch: 'main' });
    git(mission.root, 'branch', 'older');
    must(await start(mission.directory, { commit: true }));
    git(mission.root, 'switch', '--quiet', 'older');
    return mission;
  }

  it('is not written until it has switched', async () => {
    const { root, directory } = await behind();
    const refused = errorOf(await start(directory, { actor: 'bob' }));
    expect([refused.code, commitCount(root)]).toEqual(['checkout-behind-target', 1]);
    runRemedy(refused);
    expect(codeOf(await start(directory, { actor: 'bob' }))).toBe('claim-conflict');
  });

  it('is written once it has merged that branch', async () => {
    const { root, directory } = await behind();
    git(root, 'merge', '--quiet', 'main');
    expect(codeOf(await start(directory, { wpId: 'WP02', actor: 'bob' }))).toBe('ok');
  });
});

it('takes a leftover SQUASH_MSG in a clean tree for no squash', async () => {
  const { root, directory } = scratchMission(PLANNED);
  writeTree(root, { '.git/SQUASH_MSG': 'Squashed commit of the following:\n' });
  must(await start(directory));
  expect(git(root, 'log', '-1', '--format=%B')).toBe('chore(001-demo): move WP01 to in_progress');
});

it("passes on git's refusal of a repository that someone else owns", async () => {
  const { root } = scratchMission(PLANNED);
  vi.stubEnv('GIT_TEST_ASSUME_DIFFERENT_OWNER', '1');
  vi.stubEnv('GIT_CONFIG_GLOBAL', '/dev/null');
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
  const refusal = { code: 'git-failed', message: expect.stringContaining('safe.directory') };
  expect(errorOf(await readProject(root, { from: { revision: 'HEAD' } }))).toMatchObject(refusal);
  expect(errorOf(await checkProject(root, { since: 'HEAD' }))).toMatchObject(refusal);
});
