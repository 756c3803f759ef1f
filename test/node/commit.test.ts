import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import {
  advanceChange,
  readFeedback,
  rejectReview,
  repairMission,
  seedMission,
} from 'worklanes/node';
import { workerEntry } from '../../scripts/stress/pool.js';
import { commit, runRemedy } from '../support/homes.js';
import {
  codeOf,
  codesOf,
  errorOf,
  git,
  logText,
  MISSION_ID,
  must,
  note,
  read,
  scratch,
  scratchMission,
  writeTree,
} from '../support/index.js';
import {
  age,
  commitCount,
  hook,
  LOG,
  notesAt,
  PLANNED,
  remark,
  start,
  statusOf,
} from '../support/writes.js';

it('keeps the old bytes when the file size limit is reached, and touches no signal', () => {
  const rows = Array.from({ length: 40 }, (_, index) =>
    note(index + 1, 'WP01', { note: 'x'.repeat(200) }),
  );
  const { root, directory, log } = scratchMission(PLANNED);
  appendFileSync(log, logText(rows));
  age(log);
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

it.runIf(process.platform === 'linux').each(['demo', '001', '01KQQSCW', MISSION_ID])(
  'holds the lock that the CLI names %s',
  async (name) => {
    const { root, directory } = scratchMission(PLANNED);
    hook(root, `! flock --nonblock .git/spec-kitty-locks/${name}.status.lock true`);
    expect(codeOf(await start(directory))).toBe('ok');
  },
);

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
  const END_WITH_NEWLINE = `status=0; ${EACH} [ -z "$(tail -c1 $file)" ] || { echo >> $file; status=1; }; done; exit $status`;
  const TIDY = `sed -i 's/^  *"/"/; s/it\\.$/it.\\n/' $file`;

  it.each([
    ['mends a file and fails', END_WITH_NEWLINE],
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

  it.each([
    ['pre-commit', 'date > stamp; git add stamp', 2],
    ['post-commit', '[ -e stamp ] || { date > stamp; git add stamp; git commit -qm Stamp; }', 3],
  ])(
    'that commits other files from %s is reported, and leaves a clean index',
    async (name, script, count) => {
      const { root, directory } = scratchMission(PLANNED);
      hook(root, script, name);
      expect(must(await start(directory)).diagnostics).toMatchObject([
        { code: 'other-files-committed', paths: ['stamp'] },
      ]);
      expect([statusOf(root), commitCount(root)]).toEqual(['', count]);
    },
  );

  it('that renumbers a list in the feedback does not fail the rejection', async () => {
    const { root, directory } = scratchMission([{ id: 'WP01', lane: 'in_review' }]);
    hook(root, `${EACH} sed -i 's/^5\\. /2. /' $file; git add $file; done`);
    must(
      await rejectReview(directory, {
        wpId: 'WP01',
        reviewer: 'rev',
        feedback: '1. Sand.\n5. Oil.',
      }),
    );
    expect(must(await readFeedback(directory, 'WP01')).review.body).toContain('2. Oil.');
    expect(statusOf(root)).toBe('');
  });

  it("that ends a torn row's file with a newline does not fail the repair", async () => {
    const { root, directory, log } = scratchMission(PLANNED);
    appendFileSync(log, '{"actor": "a", "at');
    hook(root, END_WITH_NEWLINE);
    const { setAside } = must(await repairMission(directory));
    expect([read(setAside[0]), statusOf(root)]).toEqual(['{"actor": "a", "at\n', '']);
  });

  it('that wants a short, conventional subject lets five work packages be seeded', async () => {
    const wps = [1, 2, 3, 4, 5].map((number) => ({ id: `WP0${number}` }));
    const { root, directory } = scratchMission(wps, { meta: { mission_slug: 'long-'.repeat(20) } });
    hook(
      root,
      `grep -qEx 'chore[(][a-z-]+[)]: [a-z].*[^.]' $1 && [ $(wc -c < $1) -le 72 ]`,
      'commit-msg',
    );
    must(await seedMission(directory, { actor: 'ann' }));
    expect(git(root, 'log', '-1', '--format=%s')).toMatch(/: move 5 work packages to planned$/);
  });

  it('that rewrites the subject does not hide the commit from the write', async () => {
    const { root, directory } = scratchMission(PLANNED);
    hook(root, 'date > stamp; git add stamp');
    hook(root, 'sed -i "1s/^/[shed] /" $1', 'commit-msg');
    must(await start(directory));
    expect(statusOf(root)).toBe('');
  });

  it('of any kind is skipped with hooks: false', async () => {
    const { root, directory } = scratchMission(PLANNED);
    const names = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'];
    for (const name of [...names, 'reference-transaction']) hook(root, 'touch ran; exit 1', name);
    expect(must(await start(directory, { hooks: false })).committed).toBe(true);
    expect(statusOf(root)).toBe('');
  });

  it('that has set unstaged work aside gets SIGINT and the time to put it back', async () => {
    const { root, directory } = scratchMission(PLANNED, { tree: { mine: 'Old.' } });
    const [controller, aside] = [new AbortController(), join(scratch(), 'aside')];
    writeTree(root, { mine: 'Unstaged.' });
    hook(
      root,
      `trap 'sleep 1.2; cp ${aside} mine; exit 1' INT; mv mine ${aside}; while :; do sleep 0.05; done`,
    );
    const write = start(directory, { signal: controller.signal });
    await vi.waitFor(() => read(aside), 30_000);
    controller.abort();
    expect([codeOf(await write), statusOf(root)]).toEqual(['aborted', ' M mine']);
    expect(read(join(root, 'mine'))).toBe('Unstaged.');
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
  expect([statusOf(root), git(root, 'rev-list', '--count', 'HEAD')]).toEqual(['', '2']);
});

it('says so when the index stays locked after the commit', async () => {
  const { root, directory } = scratchMission(PLANNED);
  hook(root, 'date > stamp; git add stamp');
  hook(root, 'touch .git/index.lock', 'post-commit');
  expect(codesOf(must(await start(directory)).diagnostics)).toContain('index-not-updated');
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
  const before = read(log);
  git(root, 'update-index', '--skip-worktree', LOG);
  const refused = errorOf(await start(directory));
  expect([refused.code, read(log)]).toEqual(['log-not-checked-out', before]);
  runRemedy(refused);
  expect(codeOf(await start(directory))).toBe('ok');
});
