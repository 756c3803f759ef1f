import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Lane } from 'worklanes';
import { moveWorkPackage, readMission } from 'worklanes/node';
import { codeOf, must } from '../../support/results.js';
import { WP_IDS } from '../sample.js';
import { startPython, startWriters } from './peers.js';
import {
  contentsOf,
  freshProject,
  noteRequest,
  notesIn,
  withLowerCaseDrive,
  writeNote,
} from './project.js';

const WRITERS = 4;
const NOTES_EACH = 10;
const CLAIM = { wpId: 'WP01', to: Lane.Claimed, actor: 'ann' } as const;

async function moves(): Promise<void> {
  const { directory, log } = freshProject();
  const before = contentsOf(directory);
  const written = must(
    await moveWorkPackage(withLowerCaseDrive(directory), { ...CLAIM, commit: false }),
  );
  assert.equal(written.committed, false);
  assert.equal(must(await readMission(directory)).workPackages[0]?.lane, Lane.Claimed);
  assert.ok(readFileSync(log, 'utf8').startsWith(before[log] ?? assert.fail('no log')));
  assert.deepEqual(
    Object.keys(contentsOf(directory)).filter((path) => !(path in before)),
    [join(directory, 'status.json')],
  );
}

async function refusesToCommit(): Promise<void> {
  const { directory } = freshProject();
  const before = contentsOf(directory);
  assert.equal(
    codeOf(await moveWorkPackage(directory, { ...CLAIM, commit: true })),
    'git-not-found',
  );
  assert.deepEqual(contentsOf(directory), before);
}

async function claimRace(): Promise<void> {
  const { directory } = freshProject();
  const writers = startWriters(WRITERS);
  for (const wpId of WP_IDS) {
    const codes = await Promise.all(
      writers.map((writer, index) =>
        writer.ask('startImplementation', directory, {
          wpId,
          actor: `agent-${index}`,
          commit: false,
        }),
      ),
    );
    assert.deepEqual(codes.toSorted(), [
      ...Array<string>(WRITERS - 1).fill('claim-conflict'),
      'ok',
    ]);
    const wp = must(await readMission(directory)).workPackages.find(({ id }) => id === wpId);
    assert.equal(wp?.runtimeAgent, `agent-${codes.indexOf('ok')}`);
  }
}

async function losesNoRow(): Promise<void> {
  const { directory } = freshProject();
  const sent: string[] = [];
  await Promise.all(
    startWriters(WRITERS).map(async (writer, index) => {
      for (let turn = 0; turn < NOTES_EACH; turn++) {
        const note = `${index}.${turn}`;
        assert.equal(await writer.ask('annotateWorkPackage', directory, noteRequest(note)), 'ok');
        sent.push(note);
      }
    }),
  );
  assert.deepEqual((await notesIn(directory)).toSorted(), sent.toSorted());
}

async function waitsForReader(): Promise<void> {
  const { directory, log } = freshProject();
  const python = startPython();
  await python.ask('open', log);
  const write = writeNote(directory, 'waited');
  assert.equal(await Promise.race([write, sleep(1500, 'waiting')]), 'waiting');
  await python.ask('release');
  assert.equal(await write, 'ok');
  assert.deepEqual(await notesIn(directory), ['waited']);
}

async function givesUpOn(file: string): Promise<void> {
  const { directory } = freshProject();
  assert.equal(await writeNote(directory, 'first'), 'ok');
  const before = contentsOf(directory);
  await startPython().ask('open', join(directory, file));
  assert.equal(await writeNote(directory, 'refused'), 'write-failed');
  assert.deepEqual(contentsOf(directory), before);
}

export const MISSION_WRITES = {
  'a move adds to the log and leaves no stray file': moves,
  'a commit without git is refused, and changes nothing': refusesToCommit,
  [`${WRITERS} processes claim at once: one winner in each of ${WP_IDS.length} rounds`]: claimRace,
  [`${WRITERS} processes write ${NOTES_EACH} notes each, and none is lost`]: losesNoRow,
  'a write waits for a process that has the log open': waitsForReader,
  'a log that stays open fails the write, and nothing changes': () =>
    givesUpOn('status.events.jsonl'),
  'a snapshot that stays open fails the write, and the log is restored': () =>
    givesUpOn('status.json'),
};
