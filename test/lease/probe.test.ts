import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import {
  isBlockedPreflight,
  isLeaseExpired,
  isResumeCandidate,
  leaseSchema,
  parseLease,
  probeJson,
  taskStatusSchema,
} from 'worklanes/lease';
import { listInFlight, probeTask } from 'worklanes/node';
import { leaseText, scratchTasks } from '../../scripts/support/leases.js';
import {
  camelKeys,
  codeOf,
  codesOf,
  errorOf,
  git,
  must,
  overridden,
  read,
  scratch,
  vectorFile,
  writeTree,
} from '../support/index.js';

const NONE = { openPullRequests: {} };
const READY = 'status: open/ready';

afterEach(() => vi.unstubAllEnvs());

describe('parseLease', () => {
  const { now, cases } = vectorFile('lease-payloads');

  it.each(cases)('$name', ({ name, text, expected: recorded }) => {
    const {
      valid,
      expired = false,
      warnings = [],
      ...fields
    } = overridden('lease-payloads', name, recorded);
    if (!valid) return expect(errorOf(parseLease(text))).toMatchObject(fields);
    const parsed = must(parseLease(text));
    expect(parsed).toMatchObject({ lease: camelKeys(fields), diagnostics: warnings });
    expect(isLeaseExpired(parsed.lease, now)).toBe(expired);
    expect(leaseSchema.parse(JSON.parse(JSON.stringify(parsed.lease)))).toEqual(parsed.lease);
  });

  it('reads a parsed payload too, and leaves the token out', () => {
    const lease = leaseSchema.parse(
      JSON.parse(leaseText('working', { lease_token: '22222222-2222-4222-8222-222222222222' })),
    );
    expect(JSON.stringify(lease)).not.toContain('2222');
    expect(taskStatusSchema.parse(' Closed/Done ')).toBe('closed/done');
  });
});

describe('the truth table', () => {
  const PLACES = {
    nothing: [false, false, null],
    parked: [true, true, null],
    pr: [true, true, 7],
    worktree: [true, false, null],
    branch: [false, true, null],
  };
  const [HELD, OTHER] = [
    ['claimed', 'working'],
    ['blocked', 'awaiting-review', 'responding', 'closing'],
  ];
  const [ANY_LEASE, BOTH] = [
    [null, ...HELD, ...OTHER],
    [true, false],
  ];

  it.each([
    [['open/ready', 'planning/draft', null], ['nothing'], BOTH, [null], false, false],
    [['open/ready'], ['nothing'], BOTH, ['claimed'], false, true],
    [['open/ready'], ['parked'], [true], ANY_LEASE, true, true],
    [['open/ready'], ['parked'], [false], [null, ...OTHER], false, true],
    [['open/ready', 'in-progress'], ['parked'], BOTH, HELD, true, true],
    [['in-progress', 'in-progress/blocked'], ['nothing', 'parked'], BOTH, [null], false, true],
    [['closed/done', 'closed/wontdo'], Object.keys(PLACES), BOTH, ANY_LEASE, false, true],
    [
      ['open/ready', 'in-progress', null],
      ['pr', 'worktree', 'branch'],
      BOTH,
      ANY_LEASE,
      false,
      true,
    ],
  ])('%j, %j, stamp %j, lease %j', (statuses, places, stamps, phases, resume, blocked) => {
    for (const taskStatus of statuses)
      for (const place of places)
        for (const stamp of stamps)
          for (const leasePhase of phases) {
            const [worktreeExists, branchExists, openPrNumber] = PLACES[place];
            const facts = {
              taskStatus,
              worktreeExists,
              branchExists,
              openPrNumber,
              leasePhase,
              readinessVerifiedAt: 'then',
              mainHeadIsVerifyStamp: stamp,
              isUncertain: false,
            };
            expect([isResumeCandidate(facts), isBlockedPreflight(facts)]).toEqual([
              resume,
              blocked,
            ]);
          }
  });
});

describe.each(['loose refs', 'packed refs', 'a linked worktree', 'a subfolder'])(
  'with %s',
  (setting) => {
    function project(tasks) {
      const root = scratchTasks(tasks);
      git(
        root,
        'commit',
        '--quiet',
        '--allow-empty',
        '--message=docs(tasks): verify stamped implementation-ready',
      );
      if (setting === 'packed refs') git(root, 'pack-refs', '--all');
      if (setting === 'a subfolder') return join(root, 'docs');
      if (setting !== 'a linked worktree') return root;
      git(root, 'worktree', 'add', '--quiet', '--detach', 'linked');
      return join(root, 'linked');
    }
    const classes = async (root, options = NONE) =>
      Object.fromEntries(
        must(await listInFlight(root, options)).tasks.map((task) => [task.basename, task.class]),
      );

    it('resumes a working lease although the tip of main is no stamp for it', async () => {
      const probe = must(
        await probeTask(
          project({
            a: { frontmatter: 'state: open/ready', lease: leaseText('working', { pr_number: 41 }) },
          }),
          'a',
          NONE,
        ),
      );
      expect(probeJson(probe)).toMatchObject({
        lease_present: true,
        lease_phase: 'working',
        lease_pr_number: 41,
        lease_expired: true,
        lease_holder: { owner_kind: 'cli' },
        main_head_is_verify_stamp: false,
        resume_candidate: true,
        blocked_preflight: true,
      });
    });

    it('gives the frontmatter results without a lease mirror', async () => {
      const verified = `${READY}\nreadiness_verified_at: 2026-03-01`;
      const root = project({
        stamped: { frontmatter: verified },
        unstamped: { frontmatter: verified },
        fresh: { frontmatter: READY, worktree: false, branch: false },
        busy: { frontmatter: 'status: in-progress' },
        submitted: { frontmatter: 'status: in-progress' },
        closed: { frontmatter: 'status: closed/done' },
        half: { frontmatter: READY, branch: false },
      });
      const probe = async (name) => must(await probeTask(root, name, NONE));
      expect(await probe('stamped')).toMatchObject({
        leasePresent: false,
        leasePhase: null,
        leasePrNumber: null,
        resumeCandidate: true,
        diagnostics: [],
      });
      expect(await probe('unstamped')).toMatchObject({
        resumeCandidate: false,
        blockedPreflight: true,
      });
      expect(await probe('fresh')).toMatchObject({
        resumeCandidate: false,
        blockedPreflight: false,
      });
      expect(await probe('absent')).toMatchObject({ taskStatus: null, blockedPreflight: false });
      expect(await classes(root, { openPullRequests: new Map([['task/submitted', 7]]) })).toEqual({
        stamped: 'other',
        unstamped: 'other',
        busy: 'implementing',
        submitted: 'awaiting-review',
        closed: 'stale',
      });
    });

    it('lets a lease in a review phase win over any frontmatter', async () => {
      const root = project({
        a: { frontmatter: 'status: closed/done', lease: leaseText('awaiting-review') },
        b: { frontmatter: 'status: in-progress', lease: leaseText('responding') },
        c: { frontmatter: 'status: closed/done', lease: leaseText('working') },
        d: { frontmatter: READY, lease: leaseText('claimed') },
        e: { frontmatter: 'status: in-progress', lease: leaseText('blocked') },
      });
      expect(await classes(root)).toEqual({
        a: 'awaiting-review',
        b: 'awaiting-review',
        c: 'stale',
        d: 'implementing',
        e: 'other',
      });
      expect(
        must(await listInFlight(root, { ...NONE, caps: { awaitingReview: 2 } })),
      ).toMatchObject({
        awaitingReviewCapReached: true,
        implementingCapReached: false,
      });
    });
  },
);

describe('bad input', () => {
  const idle = { frontmatter: READY, worktree: false, branch: false };

  it('blocks a second worker when a lease or a task cannot be read', async () => {
    const root = scratchTasks({
      invalid: { ...idle, lease: '{' },
      huge: { ...idle, lease: ' '.repeat(2 << 20) },
      yaml: { ...idle, frontmatter: 'a: [' },
    });
    git(root, 'update-ref', 'refs/sdlc/tasks/empty', 'HEAD');
    writeTree(root, { '.git/refs/sdlc/tasks/broken': 'garbage' });
    const expected = {
      invalid: 'lease-not-json',
      huge: 'input-too-large',
      yaml: 'frontmatter-invalid-yaml',
      empty: 'lease-unreadable',
      broken: 'lease-unreadable',
    };
    for (const [name, code] of Object.entries(expected)) {
      expect(must(await probeTask(root, name, NONE))).toMatchObject({
        leasePresent: false,
        blockedPreflight: true,
        diagnostics: [{ code }],
      });
    }
  });

  it('only warns of an unknown key, and needs no main branch', async () => {
    const root = scratchTasks({ a: { lease: leaseText('working', { colour: 'red' }) } });
    git(root, 'branch', '--move', 'trunk');
    const { leasePresent, diagnostics } = must(await probeTask(root, 'a', NONE));
    expect([leasePresent, ...codesOf(diagnostics)]).toEqual([true, 'lease-field-unknown']);
  });

  it('gives a clear error', async () => {
    const root = scratchTasks({});
    for (const name of ['../x', '--help', '', 'a/b', '*'])
      expect(codeOf(await probeTask(root, name, NONE))).toBe('unsafe-segment');
    for (const options of [undefined, { openPullRequests: Promise.resolve({}) }])
      expect(codeOf(await probeTask(root, 'a', options))).toBe('invalid-request');
    expect(codeOf(await probeTask(root, 'a.md', NONE))).toBe('invalid-request');
    expect(codeOf(await probeTask(scratch(), 'a', NONE))).toBe('not-a-git-repository');
    vi.stubEnv('PATH', scratch());
    expect(codeOf(await listInFlight(root, NONE))).toBe('git-not-found');
  });
});

it('lists 1,000 tasks with three git processes', async () => {
  const root = scratchTasks(
    Object.fromEntries(
      Array.from({ length: 1000 }, (_, index) => [
        `T-${index}`,
        { frontmatter: READY, lease: leaseText('working') },
      ]),
    ),
  );
  const bin = scratch();
  const realGit = execFileSync('which', ['git']).toString().trim();
  writeFileSync(join(bin, 'git'), `#!/bin/sh\necho >> '${bin}/calls'\nexec '${realGit}' "$@"\n`, {
    mode: 0o755,
  });
  vi.stubEnv('PATH', bin);
  expect(must(await listInFlight(root, NONE)).counts.implementing).toBe(1000);
  expect(read(join(bin, 'calls'))).toHaveLength(3);
});
