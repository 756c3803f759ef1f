import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { readChange, readMission } from 'worklanes/node';
import { must } from '../support/results.js';
import { note } from '../support/rows.js';
import { git, scratch, scratchMission } from '../support/scratch.js';
import { withWriters, type Writer } from './pool.js';

export const numbered = (count: number) =>
  Array.from({ length: count }, (_, index) => `WP${String(index + 1).padStart(2, '0')}`);

export const lockFileOf = (root: string) =>
  join(root, '.git', 'spec-kitty-locks', '001-demo.status.lock');

const notesOf = async (directory: string) =>
  must(await readMission(directory)).workPackages[0]?.status?.notes ?? [];

async function writeNotes(
  writers: Writer[],
  directory: string,
  count: number,
  commit: boolean,
): Promise<void> {
  await Promise.all(
    writers.map(async (writer, index) => {
      for (let turn = 0; turn < count; turn++) {
        const request = {
          wpId: 'WP01',
          actor: `agent-${index}`,
          delta: { note: `${index}.${turn}` },
          commit,
        };
        assert.equal(
          await writer.run({ operation: 'annotateWorkPackage', directory, request }),
          'ok',
        );
      }
    }),
  );
}

export function claimRace(processes: number, rounds: number): Promise<string> {
  const ids = numbered(rounds);
  const { directory } = scratchMission(ids.map((id) => ({ id, lane: 'planned' })));
  return withWriters(processes, async (writers) => {
    for (const wpId of ids) {
      const codes = await Promise.all(
        writers.map((writer, index) =>
          writer.run({
            operation: 'startImplementation',
            directory,
            request: { wpId, actor: `agent-${index}` },
          }),
        ),
      );
      assert.deepEqual(codes.toSorted(), [
        ...Array<string>(processes - 1).fill('claim-conflict'),
        'ok',
      ]);
      const wp = must(await readMission(directory)).workPackages.find(({ id }) => id === wpId);
      assert.equal(wp?.runtimeAgent, `agent-${codes.indexOf('ok')}`);
    }
    return `${processes} processes claimed at once: one winner in each of ${rounds} rounds`;
  });
}

export function manyWrites(processes: number, each: number): Promise<string> {
  const { root, directory } = scratchMission([{ id: 'WP01', lane: 'planned' }]);
  return withWriters(processes, async (writers) => {
    await writeNotes(writers, directory, each, true);
    assert.equal(new Set(await notesOf(directory)).size, processes * each);
    assert.equal(git(root, 'status', '--porcelain'), '');
    return `${processes} processes wrote ${each} times: all ${processes * each} rows are there, and committed`;
  });
}

/** Appends each argument as Spec Kitty does: it replaces the log by rename, and unlinks its lock. */
const CLI_WRITER = `
  lock=$1 log=$2; shift 2
  for row; do
    until exec 9>>"$lock" && flock 9 && [ "$lock" -ef /dev/fd/9 ]; do exec 9>&-; done
    { cat "$log"; sleep 0.002; echo "$row"; } >"$log.cli" && mv "$log.cli" "$log"
    rm "$lock"; exec 9>&-; sleep 0.005
  done`;

export function besideTheCli(processes: number, each: number): Promise<string> {
  const { root, directory, log } = scratchMission([{ id: 'WP01', lane: 'planned' }]);
  mkdirSync(dirname(lockFileOf(root)));
  const cli = (index: number) => {
    const rows = Array.from({ length: each }, (_, turn) =>
      JSON.stringify(note(1 + index * each + turn, 'WP01', { note: `cli ${index}.${turn}` })),
    );
    return promisify(execFile)('bash', ['-c', CLI_WRITER, 'cli', lockFileOf(root), log, ...rows]);
  };
  return withWriters(processes, async (writers) => {
    await Promise.all([
      writeNotes(writers, directory, each, false),
      ...writers.map((_, index) => cli(index)),
    ]);
    assert.equal(new Set(await notesOf(directory)).size, 2 * processes * each);
    return `beside ${processes} writers that unlink the lock and rename the log: all ${2 * processes * each} rows are there`;
  });
}

export function rejectRace(processes: number, rounds: number): Promise<string> {
  const ids = numbered(rounds);
  const { directory } = scratchMission(ids.map((id) => ({ id, lane: 'in_review' })));
  return withWriters(processes, async (writers) => {
    for (const wpId of ids) {
      const codes = await Promise.all(
        writers.map((writer, index) =>
          writer.run({
            operation: 'rejectReview',
            directory,
            request: { wpId, reviewer: `r${index}`, feedback: 'Fix it.' },
          }),
        ),
      );
      assert.deepEqual(codes.toSorted(), [
        ...Array<string>(processes - 1).fill('not-under-review'),
        'ok',
      ]);
      assert.deepEqual(readdirSync(join(directory, 'tasks', `${wpId}-part`)), [
        'review-cycle-1.md',
      ]);
    }
    return `${processes} processes rejected at once: one winner and one artifact in each of ${rounds} rounds`;
  });
}

export function tickRace(processes: number): Promise<string> {
  const texts = numbered(processes);
  const root = scratch({
    'openspec/changes/c/tasks.md': texts.map((text) => `- [ ] ${text}\n`).join(''),
  });
  return withWriters(processes, async (writers) => {
    const ticks = writers.map((writer, index) => {
      const request = { file: 'tasks.md', line: index + 1, text: texts[index], isDone: true };
      return writer.run({ operation: 'setTaskDone', directory: root, id: 'c', request });
    });
    assert.deepEqual(new Set(await Promise.all(ticks)), new Set(['ok']));
    assert.equal(must(await readChange(root, 'c')).change.tasks.completed, processes);
    return `${processes} processes ticked at once: all ${processes} tasks are done`;
  });
}
