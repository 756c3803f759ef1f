import { join } from 'node:path';
import { expect, it } from 'vitest';
import { moveWorkPackage, readProject } from 'worklanes/node';
import { FOLDER, runningMission } from '../support/homes.js';
import { errorOf, git, must, scratchMission, writeTree } from '../support/index.js';

const claim = { wpId: 'WP01', to: 'claimed', actor: 'ann' };

// A `reftable` folder makes the library ask git for the refs. An empty one does so with any version of git.
it.each(['plain', 'bare'])(
  'reads the same from git as from the files of a %s repository',
  async (kind) => {
    const { main, own } = runningMission('coordinated 3.2', kind);
    const fromFiles = must(await readProject(main));
    writeTree(git(main, 'rev-parse', '--path-format=absolute', '--git-common-dir'), {
      reftable: null,
    });
    expect(must(await readProject(main))).toEqual(fromFiles);
    must(await moveWorkPackage(join(main, 'kitty-specs', FOLDER), { ...claim, wpId: 'WP02' }));
    expect(git(own, 'log', '-1', '--format=%s')).toContain('WP02');
  },
);

it.each([
  ['revert', 'revert 1234567 Work'],
  ['cherry-pick', 'pick 1234567 Work'],
])('refuses to write while a series of %ss has paused', async (operation, todo) => {
  const { root, directory } = scratchMission([{ id: 'WP01', lane: 'planned' }]);
  writeTree(root, { '.git/sequencer/todo': `${todo}\n` });
  expect(errorOf(await moveWorkPackage(directory, claim))).toMatchObject({
    code: 'git-operation-in-progress',
    operation,
  });
});
