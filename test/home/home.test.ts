import fc from 'fast-check';
import { err, ok } from 'neverthrow';
import { describe, expect, it } from 'vitest';
import { isBranchAmong, isWorkspace } from '../../src/home/branch-names.js';
import { checkNotBehind } from '../../src/home/checkout.js';
import { branchOf } from '../../src/home/facts.js';
import { homeOf } from '../../src/home/home.js';
import { parseMissionMeta } from '../../src/mission/identity.js';
import { codesOf, errorOf, logOf, logText, move, must, timeAt } from '../support/index.js';

const moves = (ids) => ids.map((id) => move(id, 'WP01', 'planned', 'claimed'));
const copy = (directory, ids, extra = {}) => ({
  directory,
  log: ids === 'damaged' ? err('damaged') : ok(ids && { rows: logOf(moves(ids)) }),
  ...extra,
});
const main = (ids, extra) => copy('/main', ids, extra);
const own = (ids, extra) => copy('/own', ids, extra);

const LOCAL = { ref: 'refs/heads/shed', commit: 'abc' };
const REMOTE = { ref: 'refs/remotes/origin/shed', commit: 'abc' };
const SPARSE = { sparse: { checkout: '/repo', commit: 'abc' } };
const branch = (kind, branchCopy, extra = {}) => ({
  ...{ name: 'shed', holdsPlan: false, worktree: '/tree', directory: '/own' },
  ...{ kind, copy: branchCopy },
  ...((kind === 'parked' || kind === 'incomplete') && { tip: LOCAL, occupant: 'nothing' }),
  ...extra,
});

function decide(facts) {
  const home = homeOf({ root: '/repo', main: null, branch: null, ...facts });
  const { plan, live, source, refusal, diagnostics } = home;
  return [
    plan.directory,
    live.directory,
    source.kind,
    refusal?.code ?? 'ok',
    ...codesOf(diagnostics),
  ].join(' ');
}

const MISSING = 'coordination-worktree-missing';
const twice = (code) => `${code} ${code}`;

describe('homeOf gives the plan, the log, the source, the refusal and the diagnostics of', () => {
  it.each([
    ['a flat mission', { main: main([1]) }, '/main /main checkout ok'],
    ['a sparse checkout', { main: main([1], SPARSE) }, '/main /main revision log-not-checked-out'],
    [
      'a stray worktree',
      { main: main([1]), stray: { kind: 'no-target' } },
      `/main /main checkout ${twice('main-checkout-unknown')}`,
    ],
    [
      'a coordination worktree',
      { main: main([1]), branch: branch('checked-out', own([1, 2])) },
      '/main /own worktree ok',
    ],
    [
      'a coordination worktree whose log is damaged',
      { main: main([1]), branch: branch('checked-out', own('damaged')) },
      '/main /own worktree ok',
    ],
    [
      'two logs that have diverged',
      { main: main([1, 3]), branch: branch('checked-out', own([1, 2])) },
      '/main /own worktree ok logs-diverged',
    ],
    [
      'a main checkout that is ahead',
      { main: main([1, 2]), branch: branch('checked-out', own([1])) },
      `/main /main checkout ${twice('main-checkout-ahead')}`,
    ],
    [
      'a stray worktree that is ahead',
      { main: main([1, 2]), stray: { kind: 'no-target' }, branch: branch('checked-out', own([1])) },
      '/main /own worktree ok',
    ],
    [
      'a branch without the folder, before any move',
      { main: main(null), branch: branch('checked-out', null) },
      `/main /main checkout ${MISSING}`,
    ],
    [
      'a branch without a worktree',
      { main: main([1]), branch: branch('parked', own([1, 2])) },
      `/main /own branch ${MISSING}`,
    ],
    [
      'a branch whose worktree is on another',
      { main: main([1]), branch: branch('parked', own([1, 2]), { occupant: 'worktree' }) },
      `/main /own branch ${twice(MISSING)}`,
    ],
    [
      'a worktree that has lost the folder',
      { main: main([1]), branch: branch('incomplete', own([1, 2])) },
      `/main /own branch ${twice(MISSING)}`,
    ],
    [
      'a branch that is gone',
      { main: main([1]), branch: branch('gone', null) },
      `/main /main checkout ${twice('coordination-branch-deleted')}`,
    ],
    [
      'a branch that is gone, but has left its folder',
      { main: main([1]), branch: branch('gone', own([1, 2])) },
      `/main /own worktree ${MISSING}`,
    ],
    [
      'a mission that only its own worktree has',
      { branch: branch('checked-out', own([1]), { holdsPlan: true }) },
      '/own /own worktree ok',
    ],
    [
      'a mission on its own branch that main has too',
      { main: main([1]), branch: branch('checked-out', own([1, 2]), { holdsPlan: true }) },
      '/own /own worktree ok',
    ],
    [
      'a mission whose own branch is gone',
      { main: main([1]), branch: branch('gone', null, { holdsPlan: true }) },
      '/main /main checkout ok',
    ],
  ])('%s', (_, facts, expected) => expect(decide(facts)).toBe(expected));
});

it('finds no home where no copy is left', () => {
  expect(homeOf({ root: '/repo', main: null, branch: branch('gone', null) })).toBeUndefined();
});

it.each([
  [{}, 'git -C /repo worktree add --force -- /tree shed'],
  [{ occupant: 'worktree' }, 'git -C /tree switch -- shed'],
  [{ occupant: 'folder' }, null],
  [
    { tip: REMOTE, worktree: "/it's" },
    `git -C /repo branch -- shed ${REMOTE.ref} && git -C /repo worktree add --force -- '/it'\\''s' shed`,
  ],
])('gives a branch without a worktree, and %j, the remedy %s', (extra, remedy) => {
  const facts = { root: '/repo', main: main([1]), branch: branch('parked', own([1]), extra) };
  expect(homeOf(facts).refusal.remedy).toBe(remedy);
});

it('writes only to a checkout, and explains a refusal briefly, with git commands or none', () => {
  const ids = fc.oneof(fc.subarray([1, 2, 3]), fc.constantFrom(null, 'damaged'));
  const state = fc
    .tuple(
      fc.constantFrom('checked-out', 'incomplete', 'parked', 'gone'),
      ids,
      fc.boolean(),
      fc.boolean(),
    )
    .map(([kind, log, isThere, holdsPlan]) =>
      branch(kind, isThere || kind === 'incomplete' ? own(log) : null, { holdsPlan }),
    );
  fc.assert(
    fc.property(ids, state, (log, facts) => {
      const { refusal, live } = homeOf({ root: '/repo', main: main(log), branch: facts });
      if (!refusal) {
        const isShared = facts.kind === 'checked-out' && live === facts.copy;
        return isShared || (facts.holdsPlan && facts.copy === null);
      }
      expect(refusal.message.length).toBeLessThan(300);
      expect(refusal.message).not.toContain('git -C');
      if (facts.kind === 'gone') expect(refusal.remedy).toBeNull();
      return (refusal.remedy?.split(' && ') ?? []).every((step) => step.startsWith('git '));
    }),
  );
});

it.each([
  [{}, null],
  [{ coordination_branch: 'c' }, { name: 'c', holdsPlan: false }],
  [{ coordination_branch: 'c', merged_at: timeAt(9) }, null],
  [{ mission_branch: 'm' }, null],
  [
    { mission_branch: 'm', topology: 'single_branch', topology_source: 'default' },
    { name: 'm', holdsPlan: true },
  ],
])('follows a mission with %j to %j', (fields, expected) => {
  const meta = must(parseMissionMeta(JSON.stringify(fields), 'shed'));
  expect(branchOf(meta, logOf([]))).toEqual(expected);
});

it.each([
  ['the same moves', [1], [1], false, 'ok'],
  ['more moves', [1, 2], [1], false, 'ok'],
  ['fewer moves', [1], [1, 2], false, 'git -C /repo switch -- main'],
  ['fewer moves, while another worktree has the target', [1], [1, 2], true, null],
  ['moves of its own too', [1, 3], [1, 2], false, null],
])('a checkout with %s than its target', (_, ours, theirs, isCheckedOut, expected) => {
  const target = { name: 'main', text: logText(moves(theirs)), isCheckedOut };
  const checked = checkNotBehind('/repo', logOf(moves(ours)), target);
  expect(checked.isOk() ? 'ok' : errorOf(checked).remedy).toBe(expected);
});

it('tells a workspace from a mission whose name looks like one', () => {
  const known = new Set(['kitty/mission-003-bike']);
  const isKnown = (name) => isBranchAmong(known, `kitty/mission-${name}`);
  expect(['003-bike-lane-a', '003-bike-lane-map', '004-car-lane-a'].map(isKnown)).toEqual([
    true,
    false,
    false,
  ]);
  const worktree = { path: '/tree', branch: 'kitty/mission-bus-lane-a' };
  expect([isWorkspace(worktree, 'bus'), isWorkspace(worktree, '005-bus-lane-a')]).toEqual([
    true,
    false,
  ]);
});
