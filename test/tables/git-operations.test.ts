import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { moveWorkPackage, readMission, repairMission } from 'worklanes/node';
import { codeOf, git, must, read, scratchMission, writeTree } from '../support/index.js';

const WPS = ['WP01', 'WP02', 'WP03'].map((id) => ({ id, lane: 'planned' }));
const DRIVER = `"${resolve('node_modules/.bin/tsx')}" --tsconfig "${resolve('tsconfig.json')}" "${resolve('examples/merge-driver.ts')}" %O %A %B`;

describe.each(['the driver', 'plain markers', 'diff3 markers'])('with %s,', (style) => {
  function repository() {
    const { root, directory, log } = scratchMission(WPS);
    if (style === 'diff3 markers') git(root, 'config', 'merge.conflictStyle', 'diff3');
    if (style === 'the driver') {
      git(root, 'config', 'merge.worklanes.driver', DRIVER);
      git(root, 'config', 'merge.keep.driver', 'true');
      const lines = ['status.events.jsonl merge=worklanes', 'status.json merge=keep'];
      writeTree(root, {
        '.git/info/attributes': lines.map((line) => `kitty-specs/**/${line}\n`).join(''),
      });
    }
    const claim = async (wpId) => {
      must(await moveWorkPackage(directory, { wpId, actor: 'ann', to: 'claimed' }));
      return git(root, 'rev-parse', 'HEAD');
    };
    /** Runs git and repairs, answering with `removed` only if asked. Gives the claimed work. */
    const run = async (operation, target, removed) => {
      const { status } = spawnSync('git', ['-c', 'core.editor=true', operation, target], {
        cwd: root,
      });
      const before = read(log);
      const first = await repairMission(directory);
      expect(codeOf(first)).toBe(removed ? 'rows-removed' : 'ok');
      if (removed) {
        expect(read(log)).toBe(before);
        must(await repairMission(directory, { removed }));
      }
      git(root, 'add', '--all');
      if (status !== 0) git(root, '-c', 'core.editor=true', operation, '--continue');
      const { workPackages, diagnostics } = must(await readMission(directory));
      expect([git(root, 'status', '--porcelain'), diagnostics]).toEqual(['', []]);
      return workPackages.filter(({ claim: held }) => held).map(({ id }) => id);
    };
    return { root, claim, run, switchTo: (...args) => git(root, 'switch', '--quiet', ...args) };
  }

  it('a revert takes out its own row alone', async () => {
    const { claim, run } = repository();
    const first = await claim('WP01');
    await claim('WP02');
    expect(await run('revert', first)).toEqual(['WP02']);
  });

  it('a cherry-pick brings its own row alone', async () => {
    const { claim, run, switchTo } = repository();
    switchTo('--create', 'other');
    await claim('WP01');
    const second = await claim('WP02');
    switchTo('work');
    await claim('WP03');
    expect(await run('cherry-pick', second)).toEqual(['WP02', 'WP03']);
  });

  describe.each(['merge', 'rebase'])('a %s', (operation) => {
    it.each([
      ['drop', ['WP02']],
      ['restore', ['WP01', 'WP02']],
    ])('asks about a row that one side reverted, and can %s it', async (removed, claimed) => {
      const { root, claim, run, switchTo } = repository();
      await claim('WP01');
      switchTo('--create', 'other');
      git(root, 'revert', '--no-edit', 'HEAD');
      switchTo('work');
      await claim('WP02');
      expect(await run(operation, 'other', removed)).toEqual(claimed);
    });

    it('leaves out a row that both sides reverted', async () => {
      const { root, claim, run, switchTo } = repository();
      const first = await claim('WP01');
      git(root, 'branch', 'other');
      for (const [branch, wpId] of [
        ['other', 'WP02'],
        ['work', 'WP03'],
      ]) {
        switchTo(branch);
        git(root, 'revert', '--no-commit', first);
        git(root, 'commit', '--quiet', `--message=Undo it on ${branch}`);
        await claim(wpId);
      }
      expect(await run(operation, 'other')).toEqual(['WP02', 'WP03']);
    });
  });
});
