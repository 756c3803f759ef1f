import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { checkProject, moveWorkPackage, readMission, repairMission } from 'worklanes/node';
import { commit, FOLDER, LIVE, LOG as COORDINATED_LOG, runningMission } from '../support/homes.js';
import {
  copyCase,
  errorOf,
  git,
  logText,
  missionFiles,
  move,
  must,
  read,
  scratchMission,
  scratchRepository,
  under,
  writeTree,
} from '../support/index.js';
import { age, hook, LOG } from '../support/writes.js';

const TWO = ['WP01', 'WP02'].map((id) => ({ id, lane: 'planned' }));
const lanesIn = async (directory) =>
  must(await readMission(directory)).workPackages.map(({ lane }) => lane);
const claim = async (directory, wpId) =>
  must(await moveWorkPackage(directory, { wpId, to: 'claimed', actor: 'ann' }));
const row = (index, extra) => logText([move(index, 'WP01', 'planned', 'claimed', extra)]);
const conflict = (ours, theirs) => `<<<<<<< HEAD\n${ours}=======\n${theirs}>>>>>>> other\n`;

const stateOf = (root) => [
  git(root, 'rev-parse', 'HEAD'),
  git(root, 'status', '--porcelain'),
  ...readdirSync(join(root, 'kitty-specs'), { recursive: true })
    .map((name) => join(root, 'kitty-specs', name))
    .map((path) => [path, statSync(path).isFile() && readFileSync(path, 'hex')]),
];

describe('repairMission', () => {
  it('mends committed conflict markers, which the error sends people to', async () => {
    const source = copyCase('conflict-markers');
    const files = readdirSync(source, { recursive: true }).filter((name) =>
      statSync(join(source, name)).isFile(),
    );
    const root = scratchRepository(
      Object.fromEntries(files.map((name) => [name, read(join(source, name))])),
    );
    const directory = join(root, 'kitty-specs/hen-house-01K7HENH');
    expect(errorOf(await readMission(directory)).message).toMatch(/merge conflict.*repairMission/);
    expect(must(await repairMission(directory))).toMatchObject({
      mended: ['conflict', 'status'],
      committed: true,
    });
    expect(await lanesIn(directory)).toEqual(['claimed']);
    expect(git(root, 'status', '--porcelain')).toBe('');
  });

  it('sets each torn line aside, to its last byte', async () => {
    const { root, directory, log } = scratchMission(TWO);
    const whole = read(log);
    for (const [tail, kept, name] of [
      [Buffer.from('{"note":"5 €').subarray(0, -1), String.raw`{"note":"5 \xe2\x82`, 'torn-1'],
      [Buffer.from('{"actor":\n\n'), '{"actor":\n\n', 'torn-2'],
    ]) {
      writeTree(root, { [LOG]: Buffer.concat([Buffer.from(whole), tail]) });
      expect(errorOf(await readMission(directory)).message).toContain('repairMission');
      const { setAside } = must(await repairMission(directory));
      expect(setAside).toEqual([join(directory, `status.events.${name}.txt`)]);
      expect([read(setAside[0]), read(log), git(root, 'status', '--porcelain')]).toEqual([
        kept,
        whole,
        '',
      ]);
    }
  });

  it.each(['\r', '\r\n'])('sets only the torn line aside when lines end in %j', async (end) => {
    const { root, directory, log } = scratchMission(TWO);
    const whole = `\uFEFF${read(log)}${row(3, { actor: 'Zoë' })}`.replaceAll('\n', end);
    writeTree(root, { [LOG]: `${whole}{"at${end}\u00a0` });
    const { setAside } = must(await repairMission(directory));
    expect([read(log), read(setAside[0])]).toEqual([whole, `{"at${end}\u00a0`]);
  });

  it('puts back committed rows that a torn file has lost', async () => {
    const { root, directory, log } = scratchMission(TWO);
    const whole = read(log);
    writeTree(root, { [LOG]: whole.slice(0, -20) });
    expect(must(await repairMission(directory)).mended).toEqual([
      'torn-line',
      'lost-rows',
      'status',
    ]);
    expect(read(log)).toBe(whole);
  });

  it('commits nothing after a stash has been popped into a conflict', async () => {
    const { root, directory, log } = scratchMission(TWO);
    const whole = read(log);
    writeTree(root, { [LOG]: whole + row(3) });
    git(root, 'stash');
    commit(root, { [LOG]: whole + row(4) });
    spawnSync('git', ['stash', 'pop'], { cwd: root });
    expect(must(await repairMission(directory))).toMatchObject({
      mended: ['conflict', 'status'],
      committed: false,
    });
    expect(read(log)).toBe(whole + row(3) + row(4));
  });

  it('needs git only to commit', async () => {
    const { directory } = scratchMission(TWO);
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv('PATH', '');
    expect(errorOf(await repairMission(directory)).code).toBe('git-not-found');
    expect(must(await repairMission(directory, { commit: false })).mended).toEqual(['status']);
  });

  it('follows the commit policy, and makes no log for a mission without one', async () => {
    const { root, directory, log } = scratchMission(TWO, { branch: 'main' });
    expect(errorOf(await repairMission(directory)).code).toBe('commit-choice-required');
    expect(must(await repairMission(directory, { commit: false }))).toMatchObject({
      mended: ['status'],
      committed: false,
    });
    rmSync(log);
    const before = stateOf(root);
    expect(must(await repairMission(directory)).mended).toEqual([]);
    expect(stateOf(root)).toEqual(before);
  });

  it('mends the live log of a coordinated mission, and leaves the main checkout alone', async () => {
    const { main, own } = runningMission('coordinated 3.2');
    writeTree(own, { [COORDINATED_LOG]: `${LIVE}{"at` });
    const before = stateOf(main);
    expect(must(await repairMission(join(main, 'kitty-specs', FOLDER))).mended).toContain(
      'torn-line',
    );
    expect([
      read(join(own, COORDINATED_LOG)),
      git(own, 'status', '--porcelain'),
      stateOf(main),
    ]).toEqual([LIVE, '', before]);
  });

  it('mends the copy that it is given, when the live one is elsewhere', async () => {
    const { main } = runningMission('coordinated 3.2');
    writeTree(main, { [COORDINATED_LOG]: conflict(LIVE, '') });
    must(await repairMission(join(main, 'kitty-specs', FOLDER), { commit: true }));
    expect(read(join(main, COORDINATED_LOG))).toBe(LIVE);
  });

  it('takes its first commit back when the second fails', async () => {
    const { main, own } = runningMission('coordinated 3.2');
    for (const checkout of [main, own]) commit(checkout, { [COORDINATED_LOG]: conflict(LIVE, '') });
    hook(main, '[ "$(git branch --show-current)" = work ]');
    const before = [main, own].map(stateOf);
    expect(errorOf(await repairMission(join(main, 'kitty-specs', FOLDER))).code).toBe(
      'commit-failed',
    );
    expect([main, own].map(stateOf)).toEqual(before);
  });

  it('leaves an archived mission as it is', async () => {
    const root = scratchRepository(under('kitty-specs/archive/001-demo', missionFiles(TWO)));
    const before = stateOf(root);
    const refused = errorOf(await repairMission(join(root, 'kitty-specs/archive/001-demo')));
    expect([refused.code, stateOf(root)]).toEqual(['mission-read-only', before]);
  });

  it('refuses to mend a log that is only on a branch', async () => {
    const { main, own } = runningMission('coordinated 3.2');
    commit(own, { [COORDINATED_LOG]: conflict(LIVE, '') });
    git(main, 'worktree', 'remove', own);
    expect(errorOf(await repairMission(join(main, 'kitty-specs', FOLDER))).code).toBe(
      'coordination-worktree-missing',
    );
  });

  it('either mends all, and then nothing, or refuses and leaves every byte', async () => {
    const mendable = [row(3), conflict(row(4), row(5)), conflict('', row(6)), '\n'];
    const hopeless = ['not json\n', '{"wp_id":1}\n', conflict(row(7), row(7, { actor: 'bo' }))];
    const damage = fc.tuple(
      fc.subarray(mendable),
      fc.constantFrom('', '', '', ...hopeless),
      fc.constantFrom('', '{"a'),
    );
    await fc.assert(
      fc.asyncProperty(damage, async ([parts, bad, tail]) => {
        const { root, directory, log } = scratchMission(TWO);
        writeTree(root, { [LOG]: read(log) + bad + parts.join('') + tail });
        age(log);
        const before = stateOf(root);
        const first = await repairMission(directory);
        expect(first.isErr()).toBe(bad !== '');
        const after = stateOf(root);
        if (first.isErr()) return void expect(after).toEqual(before);
        for (const line of parts.join('').match(/^\{.*/gm) ?? []) expect(read(log)).toContain(line);
        expect(must(await repairMission(directory))).toMatchObject({
          mended: [],
          committed: false,
        });
        expect(stateOf(root)).toEqual(after);
      }),
      { numRuns: 25 },
    );
  });
});

describe.each(['merge', 'rebase'])('a real git %s of two diverged logs', (operation) => {
  async function diverged(tree = {}) {
    const made = scratchMission(TWO, { tree });
    git(made.root, 'switch', '--quiet', '--create', 'other');
    await claim(made.directory, 'WP01');
    git(made.root, 'switch', '--quiet', 'work');
    await claim(made.directory, 'WP02');
    return made;
  }

  async function expectWhole({ root, directory }) {
    expect(await lanesIn(directory)).toEqual(['claimed', 'claimed']);
    for (const since of ['other', 'work@{1}'])
      expect(must(await checkProject(root, { since })).findings).toEqual([]);
    expect(git(root, 'status', '--porcelain')).toBe('');
  }

  it('goes through with the driver', async () => {
    const made = await diverged({
      '.gitattributes': 'status.events.jsonl merge=worklanes\nstatus.json merge=keep\n',
    });
    const driver = `"${resolve('node_modules/.bin/tsx')}" --tsconfig "${resolve('tsconfig.json')}" "${resolve('examples/merge-driver.ts')}" %O %A %B`;
    git(
      made.root,
      '-c',
      `merge.worklanes.driver=${driver}`,
      '-c',
      'merge.keep.driver=true',
      operation,
      'other',
    );
    expect(must(await repairMission(made.directory)).mended).toEqual(['status']);
    await expectWhole(made);
  });

  it('gets the rows of the other side when a driver fails, and so leaves no markers', async () => {
    const made = await diverged({ '.gitattributes': 'status.events.jsonl merge=broken\n' });
    spawnSync('git', ['-c', 'merge.broken.driver=false', operation, 'other'], { cwd: made.root });
    expect(must(await repairMission(made.directory)).mended).toEqual(['lost-rows', 'status']);
    expect(must(await repairMission(made.directory)).mended).toEqual([]);
    git(made.root, 'add', '--all');
    git(made.root, '-c', 'core.editor=true', operation, '--continue');
    await expectWhole(made);
  });

  it.each(['merge', 'diff3'])('is finished with repairMission, in the %s style', async (style) => {
    const made = await diverged();
    expect(
      spawnSync('git', ['-c', `merge.conflictStyle=${style}`, operation, 'other'], {
        cwd: made.root,
      }).status,
    ).toBe(1);
    const head = git(made.root, 'rev-parse', 'HEAD');
    expect(must(await repairMission(made.directory, { commit: true }))).toMatchObject({
      mended: ['conflict', 'status'],
      committed: false,
    });
    expect(git(made.root, 'rev-parse', 'HEAD')).toBe(head);
    git(made.root, 'add', '--all');
    git(made.root, '-c', 'core.editor=true', operation, '--continue');
    await expectWhole(made);
  });
});
