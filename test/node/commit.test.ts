import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import {
  advanceChange,
  annotateWorkPackage,
  readFeedback,
  readMission,
  rejectReview,
  startImplementation,
} from 'worklanes/node';
import { besideACuttingCli } from '../../scripts/stress/cutting-cli.js';
import { workerEntry } from '../../scripts/stress/pool.js';
import { commit, runRemedy } from '../support/homes.js';
import {
  codeOf,
  codesOf,
  errorOf,
  git,
  logText,
  MISSION_ID,
  MISSION_PATH,
  move,
  must,
  note,
  read,
  scratch,
  scratchMission,
  writeTree,
} from '../support/index.js';

const PLANNED = [{ id: 'WP01', lane: 'planned' }];
const LOG = `${MISSION_PATH}/status.events.jsonl`;
const hook = (root, script, name = 'pre-commit') =>
  writeFileSync(join(root, '.git/hooks', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
const start = (directory, options) =>
  startImplementation(directory, { wpId: 'WP01', actor: 'ann', ...options });
const remark = (directory, text, options) =>
  annotateWorkPackage(directory, { wpId: 'WP01', actor: 'ann', delta: { note: text }, ...options });
const notesAt = async (directory, from) =>
  must(await readMission(directory, { from })).workPackages[0].status.notes;
const statusOf = (root) => git(root, 'status', '--porcelain');

it('keeps the old bytes when the file size limit is reached, and touches no signal', () => {
  const rows = Array.from({ length: 40 }, (_, index) =>
    note(index + 1, 'WP01', { note: 'x'.repeat(200) }),
  );
  const { root, directory, log } = scratchMission(PLANNED);
  appendFileSync(log, logText(rows));
  const before = read(log);
  const program = `
    process.on('SIGXFSZ', () => undefined);
    process.send = (code) => code !== 'ready' && console.log(code, ['SIGTERM', 'SIGINT', 'SIGHUP', 'exit'].map((name) => process.listenerCount(name)).join());
    await import(${JSON.stringify(workerEntry())});
    process.emit('message', ${JSON.stringify({ operation: 'startImplementation', directory, request: { wpId: 'WP01', actor: 'ann' } })});`;
  const run = (limit) =>
    execFileSync('sh', [
      '-c',
      `ulimit -f ${limit}; exec "$0" --input-type=module -e "$1"`,
      process.execPath,
      program,
    ]).toString();
  expect(run(8)).toBe('write-failed 0,0,0,0\n');
  expect([read(log), statusOf(root)]).toEqual([before, ` M ${LOG}`]);
  expect(run('unlimited')).toBe('ok 0,0,0,0\n');
});

describe('beside the CLI', () => {
  it("leaves the user's index free while hooks run", async () => {
    const { root, directory } = scratchMission(PLANNED);
    writeTree(root, { theirs: '1' });
    hook(root, 'env -u GIT_INDEX_FILE git add theirs');
    must(await start(directory));
    expect(statusOf(root)).toBe('A  theirs');
  });

  it('commits on top of a commit that lands while its hook runs', async () => {
    const { root, directory } = scratchMission(PLANNED);
    hook(
      root,
      '[ -e theirs ] || { echo 1 > theirs; unset GIT_INDEX_FILE; git add theirs; git commit -qnm Theirs; }',
    );
    must(await start(directory));
    expect([
      git(root, 'show', 'HEAD:theirs'),
      statusOf(root),
      git(root, 'rev-list', '--count', 'HEAD'),
    ]).toEqual(['1', '', '3']);
  });

  it.each([true, false])(
    'puts back the rows that were cut from the file, with commit: %s',
    async (choice) => {
      const { directory, log } = scratchMission(PLANNED);
      const before = read(log);
      must(await start(directory));
      writeFileSync(log, before);
      expect(codeOf(await start(directory, { actor: 'bob' }))).toBe('claim-conflict');
      must(await remark(directory, 'Later.', { commit: choice }));
      expect(must(await readMission(directory)).workPackages[0].lane).toBe('in_progress');
    },
  );

  it('puts back rows whose loss the CLI has committed, but not those that the user reverted', async () => {
    const { root, directory, log } = scratchMission(PLANNED);
    const before = read(log);
    must(await remark(directory, 'Cut.'));
    commit(root, { [LOG]: before + logText([note(7, 'WP01', { note: 'Theirs.' })]) });
    must(await remark(directory, 'Reverted.'));
    expect(await notesAt(directory)).toEqual(['Theirs.', 'Cut.', 'Reverted.']);
    must(await remark(directory, 'Mistake.'));
    git(root, 'revert', '--no-edit', 'HEAD');
    must(await remark(directory, 'Last.'));
    expect(await notesAt(directory)).not.toContain('Mistake.');
  });

  it.runIf(process.platform === 'linux').each(['demo', '001', '01KQQSCW', MISSION_ID])(
    'holds the lock named %s',
    async (name) => {
      const { root, directory } = scratchMission(PLANNED);
      hook(root, `! flock --nonblock .git/spec-kitty-locks/${name}.status.lock true`);
      expect(codeOf(await start(directory))).toBe('ok');
    },
  );

  it.runIf(process.platform === 'linux')('loses no row while that cuts the log', async () => {
    await expect(besideACuttingCli(30, 0.1)).resolves.toContain('30');
  });
});

describe('while git is in the middle of something', () => {
  it.each([
    ['merge', ['merge', '--no-commit', '--no-ff', 'other']],
    ['squash', ['merge', '--squash', 'other']],
    ['revert', ['revert', '--no-commit', 'HEAD']],
    ['cherry-pick', ['cherry-pick', 'other']],
    ['rebase', ['rebase', 'other']],
    ['am', ['am', 'patch']],
  ])('a write names the %s, and leaves it to be aborted', async (operation, args) => {
    const { root, directory, log } = scratchMission(PLANNED, { tree: { '.gitignore': 'patch' } });
    git(root, 'switch', '--quiet', '--create', 'other');
    commit(root, { file: 'theirs' });
    writeTree(root, { patch: `${git(root, 'format-patch', '-1', '--stdout')}\n` });
    git(root, 'switch', '--quiet', 'work');
    commit(root, { file: 'ours' });
    spawnSync('git', args, { cwd: root });
    const before = read(log);
    for (const choice of [undefined, true, false])
      expect(errorOf(await start(directory, { commit: choice }))).toMatchObject({
        code: 'git-operation-in-progress',
        operation,
      });
    expect(read(log)).toBe(before);
    git(root, .../"git (.*)"/.exec(errorOf(await start(directory)).message)[1].split(' '));
    expect(codeOf(await start(directory))).toBe('ok');
  });
});

describe('a hook', () => {
  const EACH = 'for file in $(git diff --cached --name-only); do';
  const TIDY = `sed -i 's/^  *"/"/; s/it\\.$/it.\\n/' $file`;

  it.each([
    [
      'mends a file and fails',
      `status=0; ${EACH} [ -z "$(tail -c1 $file)" ] || { echo >> $file; status=1; }; done; exit $status`,
    ],
    ['reformats and stages', `${EACH} ${TIDY}; git add $file; done`],
    ['reformats and does not stage', `${EACH} ${TIDY}; done`],
    ['stages a file of its own', 'date > stamp; git add stamp'],
  ])('that %s leaves a whole write and a clean tree', async (_, script) => {
    const { root, directory } = scratchMission([{ id: 'WP01', lane: 'in_review' }]);
    hook(root, script);
    must(await rejectReview(directory, { wpId: 'WP01', reviewer: 'rev', feedback: 'Fix it.' }));
    expect(must(await readFeedback(directory, 'WP01')).review.body.trim()).toBe('Fix it.');
    expect([statusOf(root), git(root, 'rev-list', '--count', 'HEAD')]).toEqual(['', '2']);
  });

  it('that changes what the files say fails the write, and leaves no commit', async () => {
    const { root, directory } = scratchMission(PLANNED);
    hook(root, `sed -i '$d' ${LOG}; git add ${LOG}`);
    expect(codeOf(await start(directory))).toBe('commit-failed');
    expect([statusOf(root), git(root, 'rev-list', '--count', 'HEAD')]).toEqual(['', '1']);
  });

  it.each([
    ['pre-commit', 'aborted', '1'],
    ['post-commit', 'ok', '2'],
  ])('that hangs as %s is stopped by the signal, which gives %s', async (name, code, commits) => {
    const { root, directory } = scratchMission(PLANNED);
    const [controller, pid] = [new AbortController(), join(scratch(), 'pid')];
    hook(root, `echo $$ > ${pid}.new; mv ${pid}.new ${pid}; exec sleep 600`, name);
    const writes = [
      start(directory, { signal: controller.signal }),
      remark(directory, 'Queued.', { signal: controller.signal }),
    ];
    writes[0] = writes[0].then(codeOf);
    await vi.waitFor(() => read(pid), 30_000);
    controller.abort();
    expect([await writes[0], codeOf(await writes[1])]).toEqual([code, 'aborted']);
    expect([statusOf(root), git(root, 'rev-list', '--count', 'HEAD')]).toEqual(['', commits]);
    await vi.waitFor(
      () =>
        expect(spawnSync('ps', ['-o', 'stat=', read(pid).trim()]).stdout.toString()).toMatch(
          /^(?:Z|$)/,
        ),
      30_000,
    );
  });

  it('that leaves a child running is not waited for', async () => {
    const { root, directory } = scratchMission(PLANNED);
    const pid = join(scratch(), 'pid');
    hook(root, `sleep 600 & echo $! > ${pid}`);
    must(await start(directory));
    expect(process.kill(Number(read(pid)))).toBe(true);
  });
});

it('gives the writes of one process their turns in call order, whatever the timeout', async () => {
  const { root, directory } = scratchMission(PLANNED);
  hook(root, 'sleep 0.02');
  const texts = Array.from({ length: 25 }, (_, index) => String(index));
  const results = await Promise.all(
    texts.map((text) => remark(directory, text, { lockTimeoutMs: 1 })),
  );
  expect(new Set(results.map(codeOf))).toEqual(new Set(['ok']));
  expect(await notesAt(directory, { revision: 'HEAD' })).toEqual(texts);
});

it('refuses a write whose signal has fired', async () => {
  const { root, directory } = scratchMission(PLANNED, {
    tree: { 'openspec/changes/gate/tasks.md': '' },
  });
  const options = { signal: AbortSignal.abort() };
  expect(
    [await start(directory, options), await advanceChange(root, 'gate', options)].map(codeOf),
  ).toEqual(['aborted', 'aborted']);
  expect(existsSync(join(root, '.git/spec-kitty-locks'))).toBe(false);
});

it('commits on a retry what an interrupted write left', async () => {
  const { root, directory } = scratchMission(PLANNED);
  must(await start(directory, { commit: false }));
  expect(must(await start(directory))).toMatchObject({
    committed: true,
    rows: { transitions: [] },
  });
  git(root, 'reset', '--quiet', 'HEAD~', '--', MISSION_PATH);
  writeTree(root, { '.git/worklanes/scratch/old-1': '' });
  must(await start(directory));
  expect([statusOf(root), git(root, 'rev-list', '--count', 'HEAD')]).toEqual(['', '2']);
});

it('says so when the index stays locked after the commit', async () => {
  const { root, directory } = scratchMission(PLANNED);
  hook(root, 'mkdir .git/index.lock');
  expect(codesOf(must(await start(directory)).diagnostics)).toEqual(['index-not-updated']);
  rmSync(join(root, '.git/index.lock'), { recursive: true });
  hook(root, '');
  must(await remark(directory, 'Next.'));
  expect(statusOf(root)).toBe('');
});

it('works with autocrlf and safecrlf, and keeps the line ends', async () => {
  const { root, directory, log } = scratchMission(PLANNED);
  git(root, 'config', 'core.autocrlf', 'true');
  git(root, 'config', 'core.safecrlf', 'true');
  rmSync(log);
  git(root, 'checkout', '--', LOG);
  must(await start(directory));
  must(await remark(directory, 'Again.'));
  expect(read(log)).not.toMatch(/[^\r]\n/);
  await sleep(20);
  expect([
    await notesAt(directory, { revision: 'HEAD' }),
    git(root, '-c', 'core.safecrlf=false', 'status', '--porcelain'),
  ]).toEqual([['Again.'], '']);
});

it('works through a filter that stores other bytes', async () => {
  const { root, directory } = scratchMission(PLANNED);
  mkdirSync(join(root, '.git/info'), { recursive: true });
  writeTree(root, { '.git/info/attributes': 'status.* filter=coded\n' });
  git(root, 'config', 'filter.coded.clean', 'base64');
  must(await start(directory));
  expect(Buffer.from(git(root, 'show', `HEAD:${LOG}`), 'base64').toString()).toContain(
    'in_progress',
  );
});

it('refuses a log that is marked skip-worktree, until that is undone', async () => {
  const { root, directory, log } = scratchMission(PLANNED);
  git(root, 'update-index', '--skip-worktree', LOG);
  const refused = errorOf(await start(directory));
  expect([refused.code, read(log)]).toEqual([
    'log-not-checked-out',
    logText([move(0, 'WP01', 'genesis', 'planned')]),
  ]);
  runRemedy(refused);
  expect(codeOf(await start(directory))).toBe('ok');
});
