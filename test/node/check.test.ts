import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkProject, moveWorkPackage, rejectReview, repairMission } from 'worklanes/node';
import { runExample } from '../support/examples.js';
import { commit } from '../support/homes.js';
import {
  copyCase,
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

const LOG = `${MISSION_PATH}/status.events.jsonl`;
const findingsIn = async (root, options) => must(await checkProject(root, options)).findings;
const summary = async (root, options) =>
  (await findingsIn(root, options)).map(({ severity, code }) => `${severity} ${code}`);

/** WP01 has been rejected, and every file is the library's own. */
async function healthy() {
  const made = scratchMission([{ id: 'WP01', lane: 'planned' }]);
  must(
    await moveWorkPackage(made.directory, {
      wpId: 'WP01',
      to: 'in_review',
      actor: 'bo',
      force: true,
      reason: 'Ready',
    }),
  );
  must(
    await rejectReview(made.directory, { wpId: 'WP01', reviewer: 'bo', feedback: 'Too short.' }),
  );
  return made;
}

describe('checkProject', () => {
  it('passes a healthy project, and refuses a wrong folder or revision', async () => {
    const { root } = await healthy();
    expect(await findingsIn(root, { since: 'HEAD~2' })).toEqual([]);
    expect(errorOf(await checkProject(scratch())).code).toBe('folder-not-found');
    expect(errorOf(await checkProject(root, { since: '--all' })).code).toBe('revision-not-found');
  });

  it('warns when tasks.md and a file disagree', async () => {
    const findings = await findingsIn(copyCase('dependency-only-in-tasks-md'));
    expect(findings.filter(({ code }) => code !== 'status-missing')).toMatchObject([
      { code: 'tasks-dependencies-differ', severity: 'warning', wpId: 'WP02' },
    ]);
  });

  it('gives a damaged log its place and remedy, and goes on', async () => {
    const root = copyCase('conflict-markers');
    writeTree(root, {
      'kitty-specs/002-b/status.events.jsonl': '[]\n',
      'kitty-specs/003-c/meta.json': '{',
    });
    expect(await findingsIn(root)).toMatchObject([
      { code: 'not-an-object', severity: 'error', mission: '002-b' },
      { code: 'meta-unreadable', severity: 'error' },
      { code: 'invalid-json', severity: 'error', line: 2, remedy: 'Mend it with repairMission.' },
    ]);
  });

  it('makes an error of lost feedback only while it stands', async () => {
    const { root, directory } = await healthy();
    rmSync(join(directory, 'tasks/WP01-part'), { recursive: true });
    const [finding] = await findingsIn(root);
    expect(finding).toMatchObject({
      code: 'review-feedback-unresolved',
      severity: 'error',
      wpId: 'WP01',
    });
    expect(finding.message).toContain('There is no such file.');
    must(
      await moveWorkPackage(directory, {
        wpId: 'WP01',
        to: 'canceled',
        actor: 'bo',
        reason: 'Dropped',
      }),
    );
    expect(await summary(root)).toEqual(['warning reference-unresolved']);
  });

  it('explains a malformed pointer, and passes over free text', async () => {
    const cite = (index, reference) =>
      move(index, 'WP01', 'done', 'done', { force: true, reason: 'r', review_ref: reference });
    const log = logText([
      cite(1, 'review-cycle://x'),
      cite(2, 'PR #12'),
      cite(3, 'feedback://m/WP01/a.md'),
    ]);
    const findings = await findingsIn(
      scratch(
        under(MISSION_PATH, { ...missionFiles([{ id: 'WP01' }]), 'status.events.jsonl': log }),
      ),
    );
    expect(
      findings.filter(({ code }) => code === 'reference-unresolved').map(({ line }) => line),
    ).toEqual([1, 3]);
  });

  it('names the cause when status.json or tasks.md cannot be read', async () => {
    const { root, directory } = await healthy();
    const utf16 = Buffer.from('\uFEFF{}', 'utf16le');
    writeTree(directory, { 'status.json': utf16, 'tasks.md': utf16 });
    expect(await findingsIn(root)).toMatchObject([
      { code: 'file-not-utf8', severity: 'error', file: join(directory, 'status.json') },
      { code: 'file-not-utf8', severity: 'warning', file: join(directory, 'tasks.md') },
    ]);
  });

  it('passes over a mission that a sparse checkout leaves out', async () => {
    const { root } = await healthy();
    commit(root, { 'kitty-specs/002-b/meta.json': '{}' });
    git(root, 'sparse-checkout', 'set', 'kitty-specs/002-b');
    expect(await summary(root, { since: 'HEAD' })).not.toContain('error rows-gone');
  });

  it('finds a shared id and a shared number', async () => {
    const { root, directory } = await healthy();
    cpSync(directory, join(root, 'kitty-specs/001-copy'), { recursive: true });
    expect(await summary(root)).toEqual(
      expect.arrayContaining(['error mission-id-shared', 'warning mission-number-shared']),
    );
  });

  it('finds rows that have gone, with their log or their mission too', async () => {
    const { root, directory, log } = await healthy();
    commit(root, { [LOG]: `${read(log).split('\n')[0]}\n` });
    must(await repairMission(directory));
    expect(await summary(root)).toEqual([]);
    expect(await summary(root, { since: 'HEAD~2' })).toEqual(['error rows-gone']);
    rmSync(log);
    expect(await summary(root, { since: 'HEAD' })).toEqual([
      'error rows-gone',
      'warning log-missing',
    ]);
    rmSync(join(root, 'kitty-specs'), { recursive: true });
    expect(await findingsIn(root, { since: 'HEAD' })).toMatchObject([
      { code: 'rows-gone', mission: '001-demo' },
    ]);
  });

  it('takes no new mission for one that has gone', async () => {
    const { root, directory } = await healthy();
    rmSync(directory, { recursive: true });
    writeTree(root, {
      'kitty-specs/002-b/status.events.jsonl': logText([move(9, 'WP01', 'genesis', 'planned')]),
    });
    const findings = await findingsIn(root, { since: 'HEAD' });
    expect(findings.filter(({ code }) => code === 'rows-gone')).toMatchObject([
      { mission: '001-demo' },
    ]);
  });

  it('follows a mission into the archive and out again', async () => {
    const { root } = await healthy();
    writeTree(root, { 'kitty-specs/archive': null });
    git(root, 'mv', MISSION_PATH, 'kitty-specs/archive/001-demo');
    expect(await summary(root, { since: 'HEAD' })).toEqual([]);
    commit(root, {});
    git(root, 'mv', 'kitty-specs/archive/001-demo', MISSION_PATH);
    expect(await summary(root, { since: 'HEAD' })).toEqual([]);
  });
});

describe('examples/check.ts', () => {
  it('fails an OpenSpec project that has deleted all its missions, and passes one that had none', async () => {
    const { root } = await healthy();
    writeTree(root, { 'openspec/config.yaml': '' });
    git(root, 'rm', '-rq', '--ignore-unmatch', 'kitty-specs', '.kittify');
    git(root, 'commit', '--quiet', '--message=Remove the missions');
    const check = (base) => runExample('check.ts', root, '--base', base);
    expect([check('HEAD~1').status, check('HEAD').status]).toEqual([1, 0]);
  });

  it('exits with 1, sums up the moves, and lets no text forge an annotation', async () => {
    const { root, log } = await healthy();
    const forged = 'WP02\n::error::forged\r::stop-commands::x %0A::error::y ##[error]z';
    writeTree(root, {
      [LOG]: read(log) + logText([move(9, forged, 'genesis', 'approved')]),
      'kitty-specs/a,line=9::b\n::error::c/meta.json': '{',
    });
    const { status, stdout } = runExample('check.ts', root, '--base', 'HEAD~2', '--github');
    const commands = stdout.split(/[\r\n]/).filter((line) => /^\s*::|##\[/.test(line));
    expect(status).toBe(1);
    expect(
      commands.map(
        (line) => /^::(?:error|warning) file=[^,:]+(?:,line=\d+)?,title=([\w-]+)::/.exec(line)?.[1],
      ),
    ).toEqual(['status-lanes-differ', 'illegal-transition', 'meta-unreadable', 'wp-file-missing']);
    expect(commands.join()).not.toMatch(/%0A|##\[/);
    expect(stdout).toMatch(/^- 001-demo WP02 .*: wp-added to approved$/m);
  });
});
