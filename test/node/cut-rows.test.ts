import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { readMission } from 'worklanes/node';
import { besideACuttingCli } from '../../scripts/stress/cutting-cli.js';
import { identify } from '../support/homes.js';
import { codeOf, git, logText, MISSION_PATH, must, note, read } from '../support/index.js';
import { scratch, scratchMission, writeTree } from '../support/index.js';
import { age, LOG, notesAt, PLANNED, remark, start } from '../support/writes.js';

const CLI = 'chore: WP01 claimed for implementation';
const theirs = (index = 7) => logText([note(index, 'WP01', { note: `Theirs ${index}.` })]);

function commitLog(root, text, subject) {
  writeTree(root, { [LOG]: text });
  git(root, 'commit', '--quiet', `--message=${subject}`, LOG);
}

/** A mission with one note of ours, and its log from before that. */
async function withNote(text = 'Ours.') {
  const mission = scratchMission(PLANNED);
  const before = read(mission.log);
  must(await remark(mission.directory, text));
  return { ...mission, before };
}

describe('rows that were cut', () => {
  it.each([true, false])('from the file come back, with commit: %s', async (commit) => {
    const { directory, log } = scratchMission(PLANNED);
    const before = read(log);
    const { transitions } = must(await start(directory)).rows;
    writeFileSync(log, before);
    expect(codeOf(await start(directory, { actor: 'bob' }))).toBe('claim-conflict');
    expect(must(await remark(directory, 'Later.', { commit })).diagnostics).toMatchObject([
      { code: 'rows-restored', eventIds: transitions.map(({ eventId }) => eventId) },
    ]);
    expect(must(await readMission(directory)).workPackages[0].lane).toBe('in_progress');
  });

  it.each([CLI, 'chore(spec-kitty): status transition', 'chore: Start WP01 implementation'])(
    'by the commit "%s" come back',
    async (subject) => {
      const { root, directory, before } = await withNote();
      commitLog(root, before + theirs(), subject);
      commitLog(root, before + theirs() + theirs(8), 'Later work');
      must(await remark(directory, 'Next.'));
      expect(await notesAt(directory)).toEqual(['Theirs 7.', 'Theirs 8.', 'Ours.', 'Next.']);
    },
  );

  it('come back in a write that has nothing else to do', async () => {
    const { root, directory, log } = scratchMission(PLANNED);
    must(await start(directory));
    const before = read(log);
    must(await remark(directory, 'Ours.'));
    writeFileSync(log, before);
    must(await start(directory));
    expect([await notesAt(directory), git(root, 'status', '--porcelain')]).toEqual([['Ours.'], '']);
  });

  it.runIf(process.platform === 'linux')(
    'beside a CLI that keeps cutting are never lost',
    async () => {
      await expect(besideACuttingCli(20, 0.05)).resolves.toContain('all 20 rows');
    },
  );
});

describe('any other removal stands:', () => {
  it('a squashed pull request that dropped a row and added another', async () => {
    const { root, directory, before } = await withNote();
    commitLog(root, before + theirs(), 'Tidy the board (#12)');
    expect(must(await remark(directory, 'Next.')).diagnostics).toEqual([]);
    expect(await notesAt(directory)).toEqual(['Theirs 7.', 'Next.']);
  });

  it('a revert', async () => {
    const { root, directory } = await withNote();
    git(root, 'revert', '--no-edit', 'HEAD');
    must(await remark(directory, 'Next.'));
    expect(await notesAt(directory)).toEqual(['Next.']);
  });

  it.each(['committed', 'on disk'])('a secret redacted from a row, %s', async (where) => {
    const { root, directory, log } = await withNote('The key is hunter2.');
    writeFileSync(log, read(log).replace('hunter2', 'redacted'));
    if (where === 'committed') commitLog(root, read(log), CLI);
    must(await remark(directory, 'Next.'));
    expect(git(root, 'show', `HEAD:${LOG}`)).not.toContain('hunter2');
  });

  it('a row deleted from the middle of the file', async () => {
    const { directory, log } = await withNote();
    must(await remark(directory, 'Second.'));
    writeFileSync(log, read(log).replace(/.*Ours.*\n/, ''));
    must(await remark(directory, 'Next.'));
    expect(await notesAt(directory)).toEqual(['Second.', 'Next.']);
  });

  it('a row that was put back once and then removed, seen from another clone', async () => {
    const { root, directory, log, before } = await withNote();
    commitLog(root, before + theirs(), CLI);
    must(await remark(directory, 'Second.'));
    commitLog(root, read(log).replace(/.*Ours.*\n/, ''), 'Drop a note');
    const clone = scratch();
    git(clone, 'clone', '--quiet', root, '.');
    must(await remark(join(identify(clone), MISSION_PATH), 'Next.', { commit: true }));
    expect(await notesAt(join(clone, MISSION_PATH))).toEqual(['Theirs 7.', 'Second.', 'Next.']);
  });
});

it('writes in a blobless clone, whose older logs git cannot read offline', async () => {
  const { root, before } = await withNote();
  commitLog(root, before + theirs(), CLI);
  commitLog(root, before + theirs() + theirs(8), CLI);
  git(root, 'config', 'uploadpack.allowFilter', 'true');
  const clone = scratch();
  git(clone, 'clone', '--quiet', '--filter=blob:none', `file://${root}`, '.');
  must(await remark(join(identify(clone), MISSION_PATH), 'Next.', { commit: true }));
  expect(await notesAt(join(clone, MISSION_PATH))).toEqual(['Theirs 7.', 'Theirs 8.', 'Next.']);
});

describe('a write lets another process commit first', () => {
  it.each([
    ['appended rows', ({ log }) => appendFileSync(log, theirs())],
    [
      'staged a file of the mission',
      ({ root, directory }) => [
        writeTree(directory, { 'plan.md': 'New.' }),
        git(root, 'add', '--all'),
      ],
    ],
  ])('that has just %s', async (_, prepare) => {
    const mission = scratchMission(PLANNED);
    prepare(mission);
    const write = remark(mission.directory, 'Ours.');
    await sleep(300);
    git(mission.root, 'commit', '--quiet', '--all', '--message=Theirs');
    must(await write);
    expect(git(mission.root, 'log', '--format=%s').split('\n')).toEqual([
      'chore(001-demo): annotate WP01',
      'Theirs',
      'Start',
    ]);
  });

  it('but takes along rows that have lain there for a while', async () => {
    const { directory, log } = scratchMission(PLANNED);
    appendFileSync(log, theirs());
    age(log);
    must(await remark(directory, 'Ours.'));
    expect(await notesAt(directory, { revision: 'HEAD' })).toEqual(['Theirs 7.', 'Ours.']);
  });

  it('for no longer than lockTimeoutMs', async () => {
    const { root, directory } = scratchMission(PLANNED);
    writeTree(directory, { 'plan.md': 'New.' });
    git(root, 'add', '--all');
    const signal = AbortSignal.timeout(15_000);
    must(await remark(directory, 'Ours.', { lockTimeoutMs: 150, signal }));
    expect(git(root, 'status', '--porcelain')).toBe(`M  ${MISSION_PATH}/plan.md`);
  });
});
