import { closeSync, existsSync, openSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ok } from 'neverthrow';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { buildMission, checkMission, nextStep, planWrite } from 'worklanes';
import { rejectReview } from 'worklanes/node';
import { Boundary } from '../../src/node/files/boundary.js';
import { addPath, emptyFingerprint, isUnchanged } from '../../src/node/files/fingerprint.js';
import { withLocks } from '../../src/node/store/lock.js';
import { loadTryLock } from '../../src/node/store/native-lock.js';
import { replaceFile } from '../../src/node/store/replace.js';
import { commit, LIVE, LOG, PATH, runningMission } from '../support/homes.js';
import {
  codeOf,
  errorOf,
  git,
  logText,
  missionFiles,
  missionOf,
  move,
  must,
  read,
  scratch,
  scratchMission,
  stamps,
  writeTree,
} from '../support/index.js';
import { commitCount, PLANNED, start, statusOf } from '../support/writes.js';

// Both keep their real code. The spies let a test act as another program at one exact moment.
vi.mock('../../src/node/store/native-lock.js', { spy: true });
vi.mock('../../src/node/store/replace.js', { spy: true });

const REVIEW = 'tasks/WP01-part/review-cycle-1.md';

const reject = (directory) =>
  rejectReview(directory, { wpId: 'WP01', reviewer: 'rev', feedback: 'Fix it.', commit: true });

afterEach(() => vi.useRealTimers());

it('refuses a write that only the causal rules would see', () => {
  // No row can be stamped later than this. A backfilled rollback wins that tie under one rule set only.
  const last = { actor: 'migration:backfill', at: '9999-12-31T23:59:59.999999+00:00' };
  const log = logText([move(1, 'WP01', 'in_review', 'planned', last)]);
  const mission = missionOf([{ id: 'WP01' }], { 'status.events.jsonl': log });
  const request = { kind: 'move', wpId: 'WP01', to: 'blocked', actor: 'ann' };
  expect(errorOf(planWrite(mission, request, stamps()))).toMatchObject({
    code: 'write-ineffective',
    message: expect.stringContaining('chronological rules WP01 would be planned'),
  });
});

describe('an archived mission', () => {
  const activeAndArchived = (wps) =>
    ['kitty-specs/001-demo', 'kitty-specs/archive/001-demo'].map((directory) =>
      must(buildMission({ directory, files: missionFiles(wps) })),
    );

  it('has no next step, even with work under way', () => {
    const missions = activeAndArchived([{ id: 'WP01', lane: 'in_progress' }]);
    expect(missions.map((mission) => nextStep(mission))).toMatchObject([
      { kind: 'implement' },
      { kind: 'blocked', reason: 'mission-closed', message: expect.stringContaining('archived') },
    ]);
  });

  it('gets a warning for a fault that is an error in an active one', () => {
    const missions = activeAndArchived([{ id: 'WP01', lane: 'planned', deps: ['WP09'] }]);
    expect(missions.map((mission) => checkMission(mission))).toMatchObject([
      [{ wpId: 'WP01', severity: 'error' }],
      [{ wpId: 'WP01', severity: 'warning' }],
    ]);
  });
});

describe('a lock', () => {
  // Windows keeps the name of a deleted file for as long as the file is open.
  it.skipIf(process.platform === 'win32')(
    'does not count on a file that its path no longer names',
    async () => {
      const path = join(scratch(), 'demo.status.lock');
      const tryLock = await loadTryLock();
      let rival;
      // Between our opening and our locking, the holder unlinks the file and a rival locks a new one.
      vi.mocked(loadTryLock).mockResolvedValueOnce((descriptor) => {
        rmSync(path);
        rival = openSync(path, 'w');
        return tryLock(rival) && tryLock(descriptor);
      });
      const attempt = () => withLocks([path], { lockTimeoutMs: 0 }, async () => ok());
      expect(codeOf(await attempt())).toBe('lock-timeout');
      closeSync(rival);
      expect(codeOf(await attempt())).toBe('ok');
    },
  );

  it('is shared by the commits of all missions, and not by a write that makes none', async () => {
    const { root, directory } = scratchMission(PLANNED);
    writeTree(root, { '.git/spec-kitty-locks': null });
    const lock = join(root, '.git/spec-kitty-locks/worklanes.commit.lock');
    const attempt = (options) => start(directory, { lockTimeoutMs: 0, ...options });
    const [byDefault, committing, notCommitting] = must(
      await withLocks([lock], {}, async () =>
        ok([await attempt(), await attempt({ commit: true }), await attempt({ commit: false })]),
      ),
    );
    for (const refused of [byDefault, committing])
      expect(errorOf(refused)).toMatchObject({ code: 'lock-timeout', file: lock });
    expect(must(notCommitting).committed).toBe(false);
  });
});

describe('a fingerprint', () => {
  const fileOf = () => join(scratch({ file: 'text' }), 'file');
  function fingerprintOf(path, stats) {
    const fingerprint = emptyFingerprint();
    addPath(fingerprint, path, stats);
    return fingerprint;
  }

  it('never vouches for a file that was read in the tick of its last change', () => {
    const path = fileOf();
    const stats = statSync(path);
    const readAfter = (ms) => {
      vi.setSystemTime(stats.ctimeMs + ms);
      return fingerprintOf(path, stats);
    };
    const holds = (ms) => isUnchanged(readAfter(ms), new Boundary([dirname(path)]));
    expect([0, 60_000].map(holds)).toEqual([false, true]);
  });

  it.each([
    ['fractions', 1_000_123, 16, 1000],
    ['whole seconds', 1_000_000, 2000, 10_000],
  ])('allows for the tick of a file system that stores %s', (_, ctimeMs, within, beyond) => {
    const path = fileOf();
    const stats = Object.assign(statSync(path), { ctimeMs });
    const isReliableAfter = (ms) => {
      vi.setSystemTime(ctimeMs + ms);
      return fingerprintOf(path, stats).isReliable;
    };
    expect([within, beyond].map(isReliableAfter)).toEqual([false, true]);
  });
});

describe('a rejection', () => {
  it('is refused during a merge in the main checkout, where a coordinated mission keeps reviews', async () => {
    const { main, own } = runningMission('coordinated 3.2');
    commit(own, {
      [LOG]: LIVE + logText([move(3, 'WP01', 'claimed', 'in_review', { force: true })]),
    });
    git(
      main,
      'merge',
      '--quiet',
      '--no-ff',
      '--no-commit',
      '--strategy=ours',
      git(own, 'rev-parse', 'HEAD'),
    );
    const state = () => [main, own].map((checkout) => [commitCount(checkout), statusOf(checkout)]);
    const before = state();
    expect(errorOf(await reject(join(main, PATH)))).toMatchObject({
      code: 'git-operation-in-progress',
      operation: 'merge',
      message: expect.stringContaining(`in ${main}. `),
    });
    expect(state()).toEqual(before);

    git(main, 'merge', '--abort');
    must(await reject(join(main, PATH)));
    expect(existsSync(join(main, PATH, REVIEW))).toBe(true);
  });

  it('never overwrites a review file that appeared after its number was chosen', async () => {
    const { root, directory, log } = scratchMission([{ id: 'WP01', lane: 'in_review' }]);
    const before = [read(log), commitCount(root)];
    vi.mocked(replaceFile).mockImplementationOnce((...args) => {
      writeTree(directory, { [REVIEW]: 'Theirs.' });
      return replaceFile(...args);
    });
    expect(errorOf(await reject(directory))).toMatchObject({
      code: 'write-failed',
      file: join(directory, REVIEW),
    });
    expect(read(join(directory, REVIEW))).toBe('Theirs.');
    expect([read(log), commitCount(root)]).toEqual(before);
  });
});
