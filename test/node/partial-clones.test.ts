import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkProject, readMission, readOverviews, readProject } from 'worklanes/node';
import { BRANCH, commit, LOG, PATH, runningMission, withhold } from '../support/homes.js';
import {
  codeOf,
  errorOf,
  git,
  missionFiles,
  must,
  scratch,
  scratchRepository,
} from '../support/index.js';

const UNFETCHED = { code: 'git-failed', message: expect.stringContaining('has not fetched') };

describe('what git has not fetched is never taken for absent', () => {
  it('stops a check for rows that have gone, in a blobless clone', async () => {
    const { main } = runningMission('flat 3.2');
    commit(main, { [LOG]: '' });
    git(main, 'config', 'uploadpack.allowFilter', 'true');
    const clone = scratch();
    git(clone, 'clone', '--quiet', '--filter=blob:none', `file://${main}`, '.');
    expect(codeOf(await checkProject(clone, { since: 'HEAD~' }))).toBe('git-failed');
    git(clone, 'show', `HEAD~:${LOG}`);
    const { findings } = must(await checkProject(clone, { since: 'HEAD~' }));
    expect(findings.map(({ code }) => code)).toContain('rows-gone');
  });

  it.each([LOG, PATH, 'kitty-specs'])('stops that check without the earlier %s', async (path) => {
    const { main } = runningMission('flat 3.2');
    commit(main, { [LOG]: '' });
    withhold(main, `HEAD~:${path}`);
    expect(errorOf(await checkProject(main, { since: 'HEAD~' }))).toMatchObject(UNFETCHED);
  });

  it.each(['', 'kitty-specs', PATH, `${PATH}/tasks`])(
    'refuses a revision without %j',
    async (path) => {
      const { main } = runningMission('flat 3.2');
      withhold(main, `HEAD:${path}`);
      const read = await readMission(join(main, PATH), { from: { revision: 'HEAD' } });
      expect(errorOf(read)).toMatchObject(UNFETCHED);
    },
  );

  it.each(['coordinated 3.2', 'single branch 4.x'])(
    'reports the branch of a %s mission, and reads it once it is whole',
    async (name) => {
      const { main, removeWorktree } = runningMission(name);
      removeWorktree();
      const whole = must(await readOverviews(main)).overviews;
      const fetch = withhold(main, `${BRANCH}:kitty-specs`);
      const { cache, diagnostics } = must(await readOverviews(main));
      const previous = must(await readProject(main));
      expect(diagnostics).toMatchObject([UNFETCHED]);
      fetch();
      expect(must(await readOverviews(main, { cache })).overviews).toEqual(whole);
      expect(must(await readProject(main, { previous })).missions).toHaveLength(1);
    },
  );
});

it('reads the log that a sparse checkout leaves out of a mission at its top', async () => {
  const root = scratchRepository(missionFiles([{ id: 'WP01', lane: 'claimed' }]));
  git(root, 'sparse-checkout', 'set', '--no-cone', '/*', '!/status.events.jsonl');
  expect(must(await readMission(root)).workPackages[0].lane).toBe('claimed');
});
