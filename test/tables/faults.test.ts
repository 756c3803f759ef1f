import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { escalateChange, moveWorkPackage, readMission, rejectReview } from 'worklanes/node';
import { PATH, runningMission, LOG, STALE, commit } from '../support/homes.js';
import {
  codeOf,
  git,
  logText,
  move,
  must,
  scratchMission,
  scratchRepository,
} from '../support/index.js';

/** Counts the file operations and git calls of a write, and spoils the one whose turn it is. */
const fault = vi.hoisted(() => {
  const state = { turn: -1, count: 0, manner: '', isArmed: false, hit: '' };
  const isDue = (name) => {
    if (!state.isArmed || state.count++ !== state.turn) return false;
    state.hit = name;
    return true;
  };
  return {
    state,
    isDue,
    full: () => Object.assign(new Error('no space left on device'), { code: 'ENOSPC' }),
  };
});

vi.mock('node:fs/promises', async (original) => {
  const real = await original();
  const spoil =
    (name) =>
    async (...args) => {
      if (!fault.isDue(name)) return real[name](...args);
      if (fault.state.manner === 'midway' && name === 'writeFile')
        return real.writeFile(args[0], args[1].slice(0, 9), args[2]);
      throw fault.full();
    };
  const names = [
    'writeFile',
    'readFile',
    'rename',
    'link',
    'copyFile',
    'mkdir',
    'rm',
    'chmod',
    'stat',
  ];
  return { ...real, ...Object.fromEntries(names.map((name) => [name, spoil(name)])) };
});

vi.mock('node:fs', async (original) => {
  const real = await original();
  const spoil =
    (name) =>
    (...args) => {
      if (fault.isDue(name)) throw fault.full();
      return real[name](...args);
    };
  return {
    ...real,
    ...Object.fromEntries(['openSync', 'mkdirSync', 'rmSync'].map((name) => [name, spoil(name)])),
  };
});

vi.mock('node:child_process', async (original) => {
  const real = await original();
  const spawn = (command, args, options) => {
    if (!fault.isDue(`git ${args.join(' ')}`)) return real.spawn(command, args, options);
    const script = fault.state.manner === 'midway' ? 'git "$@"; exit 1' : 'exit 1';
    return real.spawn('sh', ['-c', script, 'git', ...args], options);
  };
  return { ...real, spawn };
});

function stateOf(checkouts) {
  return checkouts.map((root) => ({
    head: git(root, 'rev-parse', 'HEAD'),
    status: git(root, 'status', '--porcelain', '--untracked-files=all'),
    files: readdirSync(root, { recursive: true })
      .filter((path) => !/^\.(?:git|worktrees)/.test(path))
      .map((path) => [
        path,
        statSync(join(root, path)).isFile() && readFileSync(join(root, path), 'utf8'),
      ]),
  }));
}

const laneAt = async (directory) => must(await readMission(directory)).workPackages[0].lane;
const rejection = { wpId: 'WP01', reviewer: 'rev', feedback: 'Fix it.' };

function missionWrite({ root, directory }, write, lane, others = []) {
  return {
    checkouts: [root, ...others],
    write: () => write(directory),
    expectWhole: async () => {
      expect(await laneAt(directory)).toBe(lane);
      for (const { status } of stateOf([root, ...others]))
        expect(status.replace(/^\?\? .*worklanes.*$/gm, '').trim()).toBe('');
    },
  };
}

const WRITES = {
  'a move': () =>
    missionWrite(
      scratchMission([{ id: 'WP01', lane: 'planned' }]),
      (directory) => moveWorkPackage(directory, { wpId: 'WP01', to: 'claimed', actor: 'ann' }),
      'claimed',
    ),
  'a rejection': () =>
    missionWrite(
      scratchMission([{ id: 'WP01', lane: 'in_review' }]),
      (directory) => rejectReview(directory, rejection),
      'planned',
    ),
  'a rejection in two checkouts': () => {
    const { main, own } = runningMission('coordinated 3.2');
    commit(own, { [LOG]: STALE + logText([move(5, 'WP01', 'planned', 'in_review')]) });
    return missionWrite(
      { root: main, directory: join(main, PATH) },
      (directory) => rejectReview(directory, rejection),
      'planned',
      [own],
    );
  },
  'an OpenSpec write': () => {
    const root = scratchRepository({
      'openspec/changes/gate/.openspec.yaml': 'schema: x\nphase: coded\n',
    });
    const read = (name) => readFileSync(join(root, 'openspec/changes/gate', name), 'utf8');
    return {
      checkouts: [root],
      write: () => escalateChange(root, 'gate', { question: 'Which wood?' }),
      expectWhole: () =>
        expect(read('.openspec.yaml') + read('needs-human.md')).toMatch(
          /phase: needs-human[^]*Which wood\?[^]*answered: false/,
        ),
    };
  },
};

describe.each(['at once', 'midway'])('when one step fails %s', (manner) => {
  it.each(Object.keys(WRITES))(
    '%s stands whole or not at all, as its result says',
    async (name) => {
      const codes = new Set();
      let world;
      for (let turn = 0; ; turn++) {
        world ??= WRITES[name]();
        const before = stateOf(world.checkouts);
        Object.assign(fault.state, { turn, manner, count: 0, hit: '', isArmed: true });
        const result = await world.write();
        fault.state.isArmed = false;
        codes.add(codeOf(result));
        if (result.isErr())
          expect(stateOf(world.checkouts), `${fault.state.hit}: ${result.error.message}`).toEqual(
            before,
          );
        else await world.expectWhole();
        if (fault.state.hit === '') break;
        if (result.isOk()) world = undefined;
      }
      expect([...codes]).toEqual(expect.arrayContaining(['ok', 'write-failed']));
      expect(codes).not.toContain('restore-failed');
    },
  );
});
