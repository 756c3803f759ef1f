import { getEventListeners } from 'node:events';
import {
  appendFileSync,
  cpSync,
  existsSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readProject, watchProject } from 'worklanes/node';
import {
  BRANCH,
  commit,
  FOLDER,
  LIVE,
  LOG,
  planFiles,
  runningMission,
  STALE,
  TOPOLOGIES,
} from '../support/homes.js';
import {
  codeOf,
  git,
  logText,
  MISSION_PATH,
  missionFiles,
  move,
  must,
  note,
  read,
  scratch,
  scratchMission,
  scratchRepository,
  under,
  wpFile,
  writeTree,
} from '../support/index.js';
import { applyChanges, LANE_NAMES, projectLanes } from '../view/histories.js';

vi.mock('node:timers/promises', async (original) => {
  const timers = await original();
  return { ...timers, setTimeout: vi.fn(timers.setTimeout) };
});

const PLANNED = [
  { id: 'WP01', lane: 'planned' },
  { id: 'WP02', lane: 'planned' },
];
const CLAIM = logText([move(5, 'WP01', 'planned', 'claimed')]);
const moved = (wpId, from, to, mission = '001-demo') => ({
  kind: 'wp-moved',
  mission,
  wpId,
  from,
  to,
});
const CLAIMED = [
  moved('WP01', 'planned', 'claimed'),
  { kind: 'lifecycle-changed', mission: '001-demo', from: 'planned', to: 'active' },
];

const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 10 });
const openWatchers = () =>
  process.getActiveResourcesInfo().filter((name) => name === 'FSEventWrap').length;

/** Starts watching, and takes the first item. */
async function watching(root, options) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const updates = watchProject(root, { ...options, signal: stop.signal });
  const nextResult = async () => (await updates.next()).value;
  const next = async () => must(await nextResult());
  return { first: await next(), next, nextResult, updates, stop };
}

const kindsOf = ({ changes }) => changes.map(({ kind }) => kind);

describe('items', () => {
  it('gives the project as it is, then a move, and keeps the other missions', async () => {
    const { root, log } = scratchMission(PLANNED, {
      tree: under('kitty-specs/002-other', missionFiles(PLANNED)),
    });
    const { first, next } = await watching(root);
    expect(first).toEqual({ project: must(await readProject(root)), changes: [] });
    appendFileSync(log, CLAIM);
    const { project, changes } = await next();
    expect(changes).toEqual(CLAIMED);
    expect(project.missions[1]).toBe(first.project.missions[1]);
  });

  it('gives a slow consumer the latest state, and no backlog', async () => {
    const { root, log } = scratchMission(PLANNED);
    const { next } = await watching(root);
    appendFileSync(log, CLAIM);
    await next();
    appendFileSync(log, logText([move(6, 'WP01', 'claimed', 'in_progress')]));
    await sleep(20);
    appendFileSync(log, logText([move(7, 'WP01', 'in_progress', 'for_review')]));
    writeTree(root, under('kitty-specs/002-new', missionFiles(PLANNED)));
    expect((await next()).changes).toEqual([
      moved('WP01', 'claimed', 'for_review'),
      { kind: 'mission-added', mission: '002-new' },
    ]);
    appendFileSync(log, logText([move(8, 'WP02', 'planned', 'claimed')]));
    expect((await next()).changes).toEqual([moved('WP02', 'planned', 'claimed')]);
  });

  it("gives a change in the project's own facts, with no board change", async () => {
    const { root } = scratchMission(PLANNED);
    const { next } = await watching(root);
    writeTree(root, { '.kittify/config.yaml': 'project: {slug: shed}' });
    expect(await next()).toMatchObject({ project: { name: 'shed' }, changes: [] });
    git(root, 'checkout', '--quiet', '-b', 'other');
    expect(await next()).toMatchObject({ project: { branch: 'other' }, changes: [] });
  });

  it('names the mission whose lanes.json has broken', async () => {
    const { root, directory } = scratchMission(PLANNED);
    const { next } = await watching(root);
    writeTree(directory, { 'lanes.json': 'x' });
    expect(kindsOf(await next())).toEqual(['mission-updated']);
  });

  it('sees what no event reports, in a folder without git', async () => {
    const root = scratch({ ...under(MISSION_PATH, missionFiles(PLANNED)), elsewhere: null });
    const [log, target] = [`${MISSION_PATH}/status.events.jsonl`, 'elsewhere/log'].map((path) =>
      join(root, path),
    );
    renameSync(log, target);
    symlinkSync(target, log);
    const { next } = await watching(root);
    appendFileSync(target, CLAIM);
    await next();
    appendFileSync(target, logText([move(6, 'WP01', 'claimed', 'in_progress')]));
    expect((await next()).changes).toEqual([moved('WP01', 'claimed', 'in_progress')]);
  });

  it('ends on an error in the first read, and goes on after a later one', async () => {
    const codes = [];
    for await (const result of watchProject(join(scratch(), 'none'))) codes.push(codeOf(result));
    expect(codes).toEqual(['folder-not-found']);

    const root = join(scratch(under(`here/${MISSION_PATH}`, missionFiles(PLANNED))), 'here');
    const { next, nextResult } = await watching(root);
    renameSync(root, `${root}-away`);
    expect(codeOf(await nextResult())).toBe('folder-not-found');
    appendFileSync(join(`${root}-away`, MISSION_PATH, 'status.events.jsonl'), CLAIM);
    renameSync(`${root}-away`, root);
    expect((await next()).changes).toEqual(CLAIMED);
  });
});

describe('the texts of a mission', () => {
  const REVIEW = 'tasks/WP02-part/review-cycle-1.md';
  const wpUpdated = (wpId, mission = '001-demo') => ({ kind: 'wp-updated', mission, wpId });

  it('gives an item for an edit to a prompt, tasks.md or a review file', async () => {
    const { root, directory } = scratchMission(PLANNED);
    const { first, next } = await watching(root);
    const steps = [
      [() => appendFileSync(join(directory, 'tasks/WP01-part.md'), 'More.\n'), wpUpdated('WP01')],
      [
        () => appendFileSync(join(directory, 'tasks.md'), '- [ ] T001 Dig\n'),
        { kind: 'mission-updated', mission: '001-demo' },
      ],
      [() => writeTree(directory, { [REVIEW]: 'Too short.\n' }), wpUpdated('WP02')],
      [() => writeTree(directory, { [REVIEW]: 'Too slow!!\n' }), wpUpdated('WP02')],
      [() => rmSync(join(directory, REVIEW)), wpUpdated('WP02')],
    ];
    for (const [edit, change] of steps) {
      edit();
      const { project, changes } = await next();
      expect(changes).toEqual([change]);
      expect(project.missions[0]).toBe(first.project.missions[0]);
    }
  });

  it('gives one change for a work package, however many of its files changed', async () => {
    const { root, directory, log } = scratchMission(PLANNED);
    const { next } = await watching(root);
    for (const id of ['WP01', 'WP02']) appendFileSync(join(directory, `tasks/${id}-part.md`), 'A');
    writeTree(directory, { [REVIEW]: 'Too short.\n' });
    appendFileSync(log, CLAIM);
    expect((await next()).changes).toEqual([...CLAIMED, wpUpdated('WP02')]);
  });

  it('gives no change of the mission for a file that moves to another lane, or goes', async () => {
    const root = scratch(under(MISSION_PATH, { 'tasks/doing/WP01-a.md': wpFile({ id: 'WP01' }) }));
    const tasks = join(root, MISSION_PATH, 'tasks');
    const { next } = await watching(root);
    renameSync(join(tasks, 'doing'), join(tasks, 'for_review'));
    expect(kindsOf(await next())).toEqual(['wp-moved']);
    rmSync(join(tasks, 'for_review/WP01-a.md'));
    expect(kindsOf(await next())).toEqual(['wp-removed', 'lifecycle-changed']);
  });

  it("gives none for a file that is saved as it was, or for an editor's draft", async () => {
    const { root, directory, log } = scratchMission(PLANNED);
    const { next } = await watching(root);
    const prompt = 'tasks/WP02-part.md';
    writeTree(directory, {
      [prompt]: read(join(directory, prompt)),
      [`${prompt}~`]: 'Draft',
      'tasks/.#WP02-part.md': 'Lock',
      '.#tasks.md': 'Lock',
    });
    appendFileSync(log, CLAIM);
    expect((await next()).changes).toEqual(CLAIMED);
  });

  it("follows a review file in a coordinated mission's worktree", async () => {
    const { main, own } = runningMission('coordinated 3.2');
    const { next } = await watching(main);
    writeTree(own, { [`kitty-specs/${FOLDER}/${REVIEW}`]: 'Too short.\n' });
    expect((await next()).changes).toEqual([wpUpdated('WP02', FOLDER)]);
  });
});

describe('where a mission lives', () => {
  const start = `${LIVE}${logText([move(3, 'WP01', 'claimed', 'in_progress')])}`;

  it.each(Object.keys(TOPOLOGIES))('follows the live log of a %s mission', async (topology) => {
    const { main, own, lane } = runningMission(topology);
    const { next } = await watching(main);
    writeTree(lane, { [LOG]: STALE + logText([move(9, 'WP02', 'planned', 'canceled')]) });
    writeTree(topology === 'flat 3.2' ? main : own, { [LOG]: start });
    expect((await next()).changes).toEqual([moved('WP01', 'claimed', 'in_progress', FOLDER)]);
  });

  it('follows a mission that is only on a branch, into a worktree and out of the repository', async () => {
    const root = scratchRepository({ '.kittify/config.yaml': '' });
    const writer = join(scratch(), 'writer');
    git(root, 'worktree', 'add', '--quiet', '--detach', writer);
    const publish = (log) => {
      commit(writer, planFiles(TOPOLOGIES['single branch 4.x'], log));
      git(writer, 'branch', '--force', BRANCH);
    };
    const { next } = await watching(root);
    publish(LIVE);
    expect(await next()).toMatchObject({
      changes: [{ kind: 'mission-added', mission: FOLDER }],
      project: { missions: [{ source: { kind: 'branch' } }] },
    });
    git(root, 'pack-refs', '--all');
    publish(start);
    expect((await next()).changes).toEqual([moved('WP01', 'claimed', 'in_progress', FOLDER)]);

    git(writer, 'checkout', '--quiet', BRANCH);
    expect((await next()).project.missions[0].source.kind).toBe('worktree');
    appendFileSync(join(writer, LOG), logText([move(4, 'WP02', 'planned', 'claimed')]));
    expect((await next()).changes).toEqual([moved('WP02', 'planned', 'claimed', FOLDER)]);

    git(root, 'worktree', 'remove', '--force', writer);
    git(root, 'branch', '--delete', '--force', BRANCH);
    expect(kindsOf(await next())).toEqual(['mission-removed']);
  });

  it('follows a revision, and not the files', async () => {
    const { root, log } = scratchMission(PLANNED);
    const { next } = await watching(root, { from: { revision: 'HEAD' } });
    appendFileSync(log, CLAIM);
    commit(root, {});
    appendFileSync(log, logText([move(6, 'WP02', 'planned', 'claimed')]));
    expect((await next()).changes).toEqual(CLAIMED);
  });
});

describe('a write that is under way', () => {
  /** A second mission, whose change shows that the watcher has read everything written before it. */
  async function withWitness(tree = {}) {
    const made = scratchMission(PLANNED, {
      tree: { ...under('kitty-specs/002-witness', missionFiles(PLANNED)), ...tree },
    });
    // The clock stands still, so that no grace runs out on a slow machine.
    vi.useFakeTimers({ toFake: ['performance'] });
    onTestFinished(() => vi.useRealTimers());
    const { next } = await watching(made.root);
    let count = 100;
    const expectQuiet = async () => {
      appendFileSync(
        join(made.root, 'kitty-specs/002-witness/status.events.jsonl'),
        logText([note(count++, 'WP01', { note: 'Seen.' })]),
      );
      const { project, changes } = await next();
      expect([changes, project.diagnostics]).toEqual([
        [{ kind: 'wp-updated', mission: '002-witness', wpId: 'WP01' }],
        [],
      ]);
    };
    return { ...made, next, expectQuiet };
  }

  it('keeps a mission whose row is half written, even inside a character', async () => {
    const { log, next, expectQuiet } = await withWitness();
    const row = Buffer.from(logText([move(5, 'WP01', 'planned', 'claimed', { reason: '€' })]));
    const cuts = [0, 1, 40, row.indexOf('€') + 1, row.length - 2];
    for (const [index, end] of cuts.slice(1).entries()) {
      appendFileSync(log, row.subarray(cuts[index], end));
      await expectQuiet();
    }
    appendFileSync(log, row.subarray(-2));
    expect((await next()).changes).toEqual(CLAIMED);
  });

  it('gives no item for half a row that is taken back', async () => {
    const { log, next, expectQuiet } = await withWitness();
    const whole = read(log);
    appendFileSync(log, '{"actor');
    await expectQuiet();
    writeFileSync(log, whole);
    const pending = next();
    await sleep(100);
    appendFileSync(log, CLAIM);
    expect((await pending).changes).toEqual(CLAIMED);
  });

  it('invents nothing when tasks.md is emptied and written again', async () => {
    const { directory, log, next } = await withWitness(under(MISSION_PATH, { 'tasks.md': 'A' }));
    writeTree(directory, { 'tasks.md': '' });
    vi.mocked(sleep).mockImplementationOnce(async () => {
      writeTree(directory, { 'tasks.md': 'A' });
      appendFileSync(log, CLAIM);
    });
    expect((await next()).changes).toEqual(CLAIMED);
  });

  it('waits for the first row of a new mission', async () => {
    const { root, next, expectQuiet } = await withWitness();
    const log = 'kitty-specs/003-new/status.events.jsonl';
    writeTree(root, { [log]: CLAIM.slice(0, 20) });
    await expectQuiet();
    appendFileSync(join(root, log), CLAIM.slice(20));
    expect(kindsOf(await next())).toEqual(['mission-added']);
  });

  it('reports a row that stays torn, and the repair', async () => {
    const { log, next, expectQuiet } = await withWitness();
    appendFileSync(log, CLAIM.slice(0, 20));
    await expectQuiet();
    vi.advanceTimersByTime(3000);
    expect(await next()).toMatchObject({
      changes: [{ kind: 'mission-unreadable' }],
      project: { diagnostics: [{ damage: 'torn' }] },
    });
    appendFileSync(log, CLAIM.slice(20));
    expect(kindsOf(await next())).toEqual(['mission-recovered']);
  });

  it.each([
    'status.events.jsonl',
    'meta.json',
    'spec.md',
    'lanes.json',
    'tasks/WP01-part.md',
    'tasks/WP02-part/review-cycle-1.md',
  ])('invents nothing when %s is removed and written again', async (name) => {
    const stale = (id) => [
      `tasks/${id}-part.md`,
      wpFile({ id }).replace('title', 'lane: done\ntitle'),
    ];
    const { directory, log, next } = await withWitness(
      under(MISSION_PATH, {
        ...Object.fromEntries(['WP01', 'WP02'].map(stale)),
        'lanes.json': '{"lanes":[]}',
        'tasks/WP02-part/review-cycle-1.md': 'Too short.',
      }),
    );
    const [file, text] = [join(directory, name), read(join(directory, name))];
    rmSync(file);
    // The file returns once the watcher has read the mission without it, and pauses.
    vi.mocked(sleep).mockImplementationOnce(async () => {
      writeFileSync(file, text);
      appendFileSync(log, CLAIM);
    });
    expect((await next()).changes).toEqual(CLAIMED);
  });
});

describe('a random run', () => {
  const NAMES = ['001-a', '002-b', '003-c', '004-d'];
  const anyStep = fc.record({
    action: fc.constantFrom(
      'move',
      'move',
      'move',
      'rewrite',
      'create',
      'addFile',
      'removeFile',
      'remove',
      'rename',
      'replace',
      'damage',
      'checkout',
      'checkout',
      'reset',
    ),
    name: fc.constantFrom(...NAMES),
    other: fc.constantFrom(...NAMES),
    id: fc.constantFrom('WP01', 'WP02', 'WP03'),
    lane: fc.constantFrom(...LANE_NAMES),
    pauseMs: fc.constantFrom(0, 0, 0, 5, 70),
  });

  function act(root, { action, name, other, id, lane }, index) {
    const [folder, target] = [name, other].map((one) => join(root, 'kitty-specs', one));
    const log = join(folder, 'status.events.jsonl');
    const row = logText([move(10 + index, id, 'planned', lane, { force: true, reason: 'Moved.' })]);
    const viaCopy = (path, edit) => {
      cpSync(path, join(root, 'copy'), { recursive: true });
      edit(join(root, 'copy'));
      rmSync(path, { recursive: true });
      renameSync(join(root, 'copy'), path);
    };
    const actions = {
      move: () => appendFileSync(log, row),
      rewrite: () => viaCopy(log, (copy) => appendFileSync(copy, row)),
      create: () => writeTree(folder, missionFiles(PLANNED)),
      addFile: () => writeTree(folder, { [`tasks/${id}-part.md`]: wpFile({ id, deps: ['WP09'] }) }),
      removeFile: () => rmSync(join(folder, `tasks/${id}-part.md`), { force: true }),
      remove: () => rmSync(folder, { recursive: true }),
      rename: () => existsSync(target) || renameSync(folder, target),
      replace: () =>
        viaCopy(join(root, 'kitty-specs'), (copy) =>
          appendFileSync(join(copy, name, 'status.events.jsonl'), row),
        ),
      damage: () => appendFileSync(log, 'no row\n'),
      checkout: () => {
        commit(root, {});
        git(root, 'checkout', '--quiet', '-');
      },
      reset: () => git(root, 'checkout', '--quiet', '--force', 'HEAD', '--', '.'),
    };
    actions[existsSync(log) ? action : 'create']();
  }

  it.each([1, 2, 3, 4])(
    'ends as a fresh read does, and its changes add up (seed %i)',
    async (seed) => {
      const root = scratchRepository({
        '.kittify/config.yaml': '',
        ...under('kitty-specs/001-a', missionFiles(PLANNED)),
        ...under('kitty-specs/002-b', missionFiles(PLANNED)),
      });
      git(root, 'checkout', '--quiet', '-b', 'other');
      const { first, updates, stop } = await watching(root);
      const items = [first];
      const consumed = (async () => {
        for await (const result of updates) items.push(must(result));
      })();
      for (const [index, step] of fc.sample(anyStep, { seed, numRuns: 60 }).entries()) {
        act(root, step, index);
        await (step.pauseMs ? sleep(step.pauseMs) : nextTurn());
        if (index % 15 < 14) continue;
        const fresh = must(await readProject(root));
        await until(() => expect(items.at(-1).project).toEqual(fresh));
      }
      stop.abort();
      await consumed;
      let lanes = projectLanes(first.project);
      for (const [index, { project, changes }] of items.slice(1).entries()) {
        lanes = applyChanges(lanes, changes, project);
        expect(lanes).toEqual(projectLanes(project));
        expect(project).not.toEqual(items[index].project);
      }
      expect(items.length).toBeGreaterThan(4);
    },
  );
});

describe('the end', () => {
  const closed = () => until(() => expect(openWatchers()).toBe(0));

  it('leaves nothing open after break', async () => {
    const { root, log } = scratchMission(PLANNED);
    const { signal } = new AbortController();
    await closed();
    for await (const result of watchProject(root, { signal })) {
      if (must(result).changes.length > 0) {
        expect(openWatchers()).toBeGreaterThan(0);
        break;
      }
      appendFileSync(log, CLAIM);
    }
    await closed();
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });

  it('ends a wait on the signal, and leaves no timer', async () => {
    const { updates, stop } = await watching(scratchMission(PLANNED).root);
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => vi.useRealTimers());
    const pending = updates.next();
    while (vi.getTimerCount() === 0) await sleep(5);
    stop.abort();
    expect([await pending, vi.getTimerCount()]).toEqual([{ done: true, value: undefined }, 0]);
    vi.useRealTimers();
    await closed();
  });

  it('closes on the signal although nobody asks for another item', async () => {
    const { root, log } = scratchMission(PLANNED);
    const { next, updates, stop } = await watching(root);
    appendFileSync(log, CLAIM);
    await next();
    stop.abort();
    await closed();
    expect((await updates.next()).done).toBe(true);
    expect(openWatchers()).toBe(0);
  });

  it('gives nothing when the signal comes before or during the first read', async () => {
    const { root } = scratchMission(PLANNED);
    const stop = new AbortController();
    const during = watchProject(root, { signal: stop.signal }).next();
    stop.abort();
    const before = watchProject(root, { signal: stop.signal }).next();
    expect([(await during).done, (await before).done]).toEqual([true, true]);
  });
});
