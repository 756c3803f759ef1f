import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { readMission, readProject, startImplementation } from 'worklanes/node';
import { BRANCH, commit, LIVE, LOG, PATH, planFiles, REPOSITORIES } from '../support/homes.js';
import { runningMission, runRemedy, STALE, TOPOLOGIES } from '../support/homes.js';
import { codeOf, codesOf, errorOf, git, logText, move, must, timeAt } from '../support/index.js';

const start = (checkout, wpId, actor) => startImplementation(join(checkout, PATH), { wpId, actor });
const lanesOf = ({ workPackages }) => workPackages.map(({ lane }) => lane).join();

const [FLAT, COORDINATED, ...DEFAULTS] = Object.keys(TOPOLOGIES);
const BRANCHED = [COORDINATED, ...DEFAULTS];
const MISSING = 'coordination-worktree-missing';

const land =
  (mark) =>
  ({ main, own, meta }) => {
    commit(own, { [LOG]: STALE });
    commit(main, planFiles({ ...meta, ...mark }, LIVE));
  };

/** What the message says to do, where no command can be given. */
const BY_HAND = {
  'main-checkout-ahead': ({ main, own }) => {
    if (!existsSync(own)) git(main, 'worktree', 'add', '--quiet', own, BRANCH);
    commit(own, { [LOG]: LIVE });
  },
  'coordination-branch-deleted': ({ main }) => commit(main, planFiles({}, LIVE)),
};

/** The topologies that a state applies to, how to reach it, and what must then hold. */
const STATES = {
  'as created': [[FLAT], () => undefined, { source: 'checkout' }],
  'left out of a sparse checkout': [
    Object.keys(TOPOLOGIES),
    ({ main, own, meta }) =>
      git(
        meta.topology === 'lanes' ? main : own,
        'sparse-checkout',
        'set',
        '--no-cone',
        '/*',
        '!status.events.jsonl',
      ),
    { source: 'revision', refusal: 'log-not-checked-out' },
  ],
  'with its worktree': [BRANCHED, () => undefined, { source: 'worktree' }],
  'with only its branch': [
    BRANCHED,
    ({ removeWorktree }) => removeWorktree(),
    { source: 'branch', refusal: MISSING },
  ],
  'with its worktree deleted by hand': [
    BRANCHED,
    ({ own }) => rmSync(own, { recursive: true }),
    { source: 'branch', refusal: MISSING },
  ],
  'with only a remote-tracking branch': [
    BRANCHED,
    ({ main, removeWorktree }) => {
      removeWorktree();
      git(main, 'update-ref', `refs/remotes/origin/${BRANCH}`, BRANCH);
      git(main, 'branch', '-D', BRANCH);
    },
    { source: 'branch', refusal: MISSING },
  ],
  'with its worktree on another commit': [
    BRANCHED,
    ({ own }) => git(own, 'switch', '--quiet', '--detach', 'HEAD~'),
    { source: 'branch', refusal: MISSING, diagnostic: MISSING },
  ],
  'with its folder missing from its worktree': [
    BRANCHED,
    ({ removeFolder }) => removeFolder(),
    { source: 'branch', refusal: MISSING, diagnostic: MISSING },
  ],
  'with a branch that never got a lane row': [
    [COORDINATED],
    ({ main, own }) => {
      commit(own, { [LOG]: '{"event_type": "MissionCreated"}' });
      commit(main, { [LOG]: LIVE });
    },
    { source: 'checkout', refusal: 'main-checkout-ahead', diagnostic: 'main-checkout-ahead' },
  ],
  'with a branch that never got the folder': [
    [COORDINATED],
    ({ main, own, removeFolder, removeWorktree }) => {
      removeFolder();
      commit(own, {});
      removeWorktree();
      commit(main, { [LOG]: LIVE });
    },
    { source: 'checkout', refusal: 'main-checkout-ahead', diagnostic: 'main-checkout-ahead' },
  ],
  'with a row that only the main checkout has': [
    [COORDINATED],
    ({ main }) => commit(main, { [LOG]: STALE + logText([move(9, 'WP02', 'planned', 'blocked')]) }),
    { source: 'worktree', diagnostic: 'logs-diverged' },
  ],
  'with no branch': [
    [COORDINATED],
    ({ main, removeWorktree }) => {
      removeWorktree();
      git(main, 'branch', '-D', BRANCH);
      commit(main, { [LOG]: LIVE });
    },
    {
      source: 'checkout',
      refusal: 'coordination-branch-deleted',
      diagnostic: 'coordination-branch-deleted',
    },
  ],
  'merged by 3.2, with its worktree kept': [
    [COORDINATED],
    land({ baseline_merge_commit: 'abc1234' }),
    { source: 'checkout', isClosed: true },
  ],
  'merged by 4.x, with its worktree kept': [
    BRANCHED,
    land({ merged_at: timeAt(50) }),
    { source: 'checkout', isClosed: true },
  ],
};

describe.each(Object.keys(REPOSITORIES))('in a %s repository', (repository) => {
  const cells = Object.entries(STATES).flatMap(([state, [topologies]]) =>
    topologies.map((topology) => [topology, state]),
  );

  it.each(cells)('a %s mission %s has one board and one holder', async (topology, state) => {
    const [, arrange, expected] = STATES[state];
    const world = runningMission(topology, repository);
    await sleep(60);
    const previous = must(await readProject(world.main));
    arrange(world);
    const places = [world.main, world.lane, world.own].filter((place) => existsSync(place));

    for (const place of places) {
      const mission = must(await readMission(join(place, PATH)));
      expect([lanesOf(mission), mission.source.kind]).toEqual(['claimed,planned', expected.source]);
      expect(codesOf(mission.diagnostics)).toEqual([expected.diagnostic ?? []].flat());
      expect(must(await readProject(place))).toMatchObject({
        missions: [mission],
        diagnostics: [],
      });
      expect(codeOf(await start(place, 'WP01', 'bob'))).toBe(expected.refusal ?? 'claim-conflict');
    }
    const before = must(await readProject(world.main, { previous }));
    expect(before).toEqual(must(await readProject(world.main)));

    if (expected.refusal) {
      const refused = errorOf(await start(world.lane, 'WP02', 'bob'));
      expect(refused.remedy === null).toBe(expected.refusal in BY_HAND);
      if (refused.remedy) runRemedy(refused);
      else BY_HAND[expected.refusal](world);
    }
    const claims = [];
    for (const [index, place] of places.entries())
      claims.push(codeOf(await start(place, 'WP02', index === 0 ? 'ann' : `agent-${index}`)));
    expect(claims).toEqual(
      places.map((_, index) =>
        expected.isClosed ? 'mission-closed' : index === 0 ? 'ok' : 'claim-conflict',
      ),
    );
    const [after] = must(await readProject(world.main, { previous: before })).missions;
    expect(lanesOf(after)).toBe(expected.isClosed ? 'claimed,planned' : 'claimed,in_progress');
  });
});
