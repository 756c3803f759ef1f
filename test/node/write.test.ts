import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, it, vi } from 'vitest';
import {
  annotateWorkPackage,
  markMerged,
  moveWorkPackage,
  readMission,
  seedMission,
  startImplementation,
  startReview,
} from 'worklanes/node';
import { randomKills } from '../../scripts/stress/kills.js';
import {
  besideTheCli,
  claimRace,
  lockFileOf,
  manyWrites,
  rejectRace,
} from '../../scripts/stress/races.js';
import {
  codeOf,
  copyCase,
  errorOf,
  git,
  logText,
  MISSION_PATH,
  missionFiles,
  move,
  must,
  note,
  read,
  scratch,
  scratchMission,
  under,
  writeTree,
} from '../support/index.js';
import { age, hook, PLANNED } from '../support/writes.js';

const claim = (directory, options = {}) =>
  moveWorkPackage(directory, { wpId: 'WP01', to: 'claimed', actor: 'ann', ...options });

afterEach(() => vi.unstubAllEnvs());

describe('a write', () => {
  it('takes a mission from seeding to done, one commit at a time', async () => {
    const { root, directory, log } = scratchMission([{ id: 'WP01', subtasks: ['T1'] }]);
    rmSync(log);
    const wp = { wpId: 'WP01', actor: 'ann' };
    must(await seedMission(directory, wp));
    must(await startImplementation(directory, wp));
    expect(must(await startImplementation(directory, wp))).toMatchObject({
      committed: false,
      rows: { transitions: [] },
    });
    must(await annotateWorkPackage(directory, { ...wp, delta: { subtasks: { T1: 'done' } } }));
    must(
      await moveWorkPackage(directory, {
        ...wp,
        to: 'for_review',
        implementationEvidencePresent: true,
      }),
    );
    must(await startReview(directory, wp));
    must(
      await moveWorkPackage(directory, {
        ...wp,
        to: 'approved',
        reviewResult: { reviewer: 'ann', verdict: 'approved', reference: 'pr' },
      }),
    );
    must(await markMerged(directory));
    expect(JSON.parse(read(join(directory, 'status.json'))).summary.done).toBe(1);
    expect(git(root, 'log', '-2', '--format=%s')).toBe(
      'chore(001-demo): move WP01 to done\nchore(001-demo): move WP01 to approved',
    );
    expect([git(root, 'rev-list', '--count', 'HEAD'), git(root, 'status', '--porcelain')]).toEqual([
      '8',
      '',
    ]);
  });

  it("keeps the log's bytes and mode, and the snapshot's version", async () => {
    const { directory, log } = scratchMission(PLANNED, {
      tree: { [`${MISSION_PATH}/status.json`]: '\uFEFF{"schema_version": 2}' },
    });
    const before = `\uFEFF${read(log).replace('\n', '\r\n')}{"event_type":"Other", "x":1.0}`;
    writeFileSync(log, before);
    chmodSync(log, 0o664);
    age(log);
    must(await claim(directory));
    expect(read(log).startsWith(`${before}\n{"actor": "ann"`)).toBe(true);
    expect(statSync(log).mode & 0o777).toBe(0o664);
    expect(JSON.parse(read(join(directory, 'status.json')))).toMatchObject({
      schema_version: 2,
      work_packages: { WP01: { implementer_of_record: 'ann' } },
    });
  });

  it.each([
    ['foreign-rows', 'in_progress'],
    ['fast-clock', 'blocked'],
  ])('follows the rows of the %s report', async (name, to) => {
    const root = copyCase(name);
    git(root, 'init', '--quiet');
    const directory = join(root, 'kitty-specs/001-lantern');
    writeTree(directory, { 'tasks/WP01.md': '---\nwork_package_id: WP01\n---\n' });
    const before = read(join(directory, 'status.events.jsonl'));
    must(await claim(directory, { to, actor: 'bot-a', commit: false }));
    expect(read(join(directory, 'status.events.jsonl')).startsWith(before)).toBe(true);
    const { workPackages, log } = must(await readMission(directory));
    expect(workPackages[0].lane).toBe(to);
    expect(
      log.transitions.slice(0, -1).every(({ instant }) => instant < log.transitions.at(-1).instant),
    ).toBe(true);
  });

  const FAILURES = {
    'illegal-transition': ({ log }) =>
      appendFileSync(log, logText([move(5, 'WP01', 'planned', 'canceled')])),
    'invalid-json': ({ log }) => appendFileSync(log, '{"torn'),
    'commit-failed': ({ root }) => hook(root, 'echo No.; exit 1'),
    'file-unreadable': ({ directory }) => mkdirSync(join(directory, 'status.json')),
    'write-failed': ({ log }) => {
      renameSync(log, `${log}.real`);
      symlinkSync(`${log}.real`, log);
    },
    'git-not-found': () => vi.stubEnv('PATH', scratch()),
    'path-outside-repository': ({ root }) =>
      symlinkSync(scratch(), join(root, '.git/spec-kitty-locks')),
    'lock-unavailable': ({ root }) => {
      mkdirSync(dirname(lockFileOf(root)));
      symlinkSync(join(scratch(), 'lock'), lockFileOf(root));
    },
  };

  it.each(Object.keys(FAILURES))('changes nothing when it gives %s', async (code) => {
    const mission = scratchMission(PLANNED);
    FAILURES[code](mission);
    age(mission.log);
    const state = () => [
      read(mission.log),
      readdirSync(mission.directory),
      read(join(mission.root, '.git/refs/heads/work')),
    ];
    const before = state();
    expect(codeOf(await claim(mission.directory, { commit: true }))).toBe(code);
    expect(state()).toEqual(before);
    vi.unstubAllEnvs();
    expect(git(mission.root, 'ls-files', '*/status.json')).toBe('');
  });

  it('undoes the log when the snapshot cannot be written', async () => {
    const { root, directory, log } = scratchMission(PLANNED);
    writeTree(root, { '.git/worklanes/001-demo/.status.json.worklanes/in-the-way': '' });
    const before = read(log);
    expect(errorOf(await claim(directory))).toMatchObject({
      code: 'write-failed',
      file: join(directory, 'status.json'),
    });
    expect(read(log)).toBe(before);
  });

  it('is no success when a failing hook stashes the rows', async () => {
    const { root, directory } = scratchMission(PLANNED);
    must(
      await annotateWorkPackage(directory, {
        wpId: 'WP01',
        actor: 'ann',
        delta: { note: 'Tracks status.json.' },
      }),
    );
    hook(root, 'git stash --quiet; exit 1');
    expect(codeOf(await claim(directory))).toBe('commit-failed');
  });

  it('says so when the files cannot be restored either', async () => {
    const { root, directory } = scratchMission(PLANNED);
    hook(root, `rm -r ${MISSION_PATH}; exit 1`);
    expect(errorOf(await claim(directory)).message).toContain('Restoring the files failed too');
  });

  it('needs a repository', async () => {
    expect(
      codeOf(await claim(join(scratch(under(MISSION_PATH, missionFiles(PLANNED))), MISSION_PATH))),
    ).toBe('not-a-git-repository');
  });
});

describe('a commit', () => {
  it("leaves the user's changes alone, even when started from a git hook", async () => {
    const { root, directory } = scratchMission(PLANNED, {
      tree: { staged: '1', unstaged: '1', '.gitignore': 'status.json' },
    });
    writeTree(root, { staged: '2', unstaged: '2', [`${MISSION_PATH}/new.md`]: '' });
    git(root, 'add', 'staged');
    const before = git(root, 'status', '--porcelain');
    vi.stubEnv('GIT_INDEX_FILE', join(root, '.git/other-index'));
    must(await claim(directory));
    vi.unstubAllEnvs();
    expect(git(root, 'show', '--name-only', '--format=')).toBe(
      `${MISSION_PATH}/status.events.jsonl`,
    );
    expect(git(root, 'status', '--porcelain')).toBe(before);
  });

  it('waits for another git process, and names a lock that stays', async () => {
    const { root, directory } = scratchMission(PLANNED, { tree: {} });
    writeTree(root, { '.git/index.lock': '' });
    expect(errorOf(await claim(directory)).message).toMatch(
      /index\.lock[^]*delete the \.lock file/,
    );
    const pending = claim(directory);
    await sleep(200);
    rmSync(join(root, '.git/index.lock'));
    expect(codeOf(await pending)).toBe('ok');
  });

  it.each([
    ['main', '', 'commit-choice-required'],
    ['main', 'protection: {protected_branches: [release]}', 'ok'],
    ['release', 'protection: {protected_branches: [release]}', 'commit-choice-required'],
    ['work', 'auto_commit: False', 'commit-choice-required'],
    ['work', 'auto_commit: false\nagents: {auto_commit: true}', 'ok'],
    ['work', 'broken: [', 'commit-choice-required'],
  ])('on %s with settings %j gives %s', async (branch, config, code) => {
    const { directory } = scratchMission(PLANNED, {
      branch,
      tree: { '.kittify/config.yaml': config },
    });
    expect(codeOf(await claim(directory))).toBe(code);
    expect(must(await claim(directory, { to: 'blocked', commit: true })).committed).toBe(true);
  });

  it("must be chosen on the remote's default branch, and with no branch", async () => {
    const { root, directory } = scratchMission(PLANNED);
    git(root, 'update-ref', 'refs/remotes/origin/work', 'HEAD');
    git(root, 'symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/work');
    expect(codeOf(await claim(directory))).toBe('commit-choice-required');
    git(root, 'switch', '--detach');
    expect(codeOf(await claim(directory))).toBe('commit-choice-required');
    expect(must(await claim(directory, { commit: false })).committed).toBe(false);
    expect(git(root, 'rev-list', '--count', 'HEAD')).toBe('1');
  });
});

describe.runIf(process.platform === 'linux')('the lock', () => {
  it.each(['001-demo', 'other-slug'])(
    'waits while flock(1) holds %s, and not once that is killed',
    async (name) => {
      const { root, directory } = scratchMission(PLANNED, { meta: { mission_slug: 'other-slug' } });
      const lock = lockFileOf(root).replace('001-demo', name);
      mkdirSync(dirname(lock));
      const holder = spawn('flock', ['--no-fork', lock, 'sh', '-c', 'echo held; exec sleep 60']);
      await once(holder.stdout, 'data');
      expect(errorOf(await claim(directory, { lockTimeoutMs: 100 }))).toMatchObject({
        code: 'lock-timeout',
        file: lock,
      });
      const pending = claim(directory);
      holder.kill('SIGKILL');
      expect(codeOf(await pending)).toBe('ok');
      expect(existsSync(lock)).toBe(true);
    },
  );

  it('keeps flock(1) out until the commit is over', async () => {
    const { root, directory } = scratchMission(PLANNED);
    hook(root, `! flock --nonblock '${lockFileOf(root)}' true`);
    expect(codeOf(await claim(directory))).toBe('ok');
    expect(execFileSync('flock', ['--nonblock', lockFileOf(root), 'echo', 'free']).toString()).toBe(
      'free\n',
    );
  });

  it.each([
    ['one claim wins', () => claimRace(4, 3)],
    ['no write is lost', () => manyWrites(4, 4)],
    ['no write is lost beside the CLI', () => besideTheCli(2, 10)],
    ['one rejection wins', () => rejectRace(3, 2)],
    ['a kill tears nothing', () => randomKills(4)],
  ])('between processes, %s', async (_, scenario) => {
    await expect(scenario()).resolves.toBeTypeOf('string');
  });
});

it('parses each row of the log once for a write', async () => {
  const notes = Array.from({ length: 200 }, (_, index) => note(10 + index, 'WP01', { note: 'A' }));
  const { directory, log, root } = scratchMission([{ id: 'WP01', lane: 'planned' }]);
  appendFileSync(log, logText(notes));
  git(root, 'commit', '--quiet', '--all', '--message=Notes');
  const parse = vi.spyOn(JSON, 'parse');
  const request = { wpId: 'WP01', to: 'claimed', actor: 'ann', commit: false };
  must(await moveWorkPackage(directory, request));
  const count = parse.mock.calls.length;
  parse.mockRestore();
  expect(count).toBeLessThan(notes.length + 20);
});
