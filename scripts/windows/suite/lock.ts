import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startPython } from './peers.js';
import { contentsOf, freshProject, notesIn, writeNote } from './project.js';

type Locker = 'filelock' | 'msvcrt';

async function waitsFor(locker: Locker): Promise<void> {
  const { directory, lock } = freshProject();
  const before = contentsOf(directory);
  const python = startPython();
  assert.equal(await python.ask(locker, lock), 'held');
  assert.equal(await writeNote(directory, 'refused', { lockTimeoutMs: 300 }), 'lock-timeout');
  const write = writeNote(directory, 'waited');
  assert.equal(await Promise.race([write, sleep(500, 'waiting')]), 'waiting');
  assert.deepEqual(contentsOf(directory), before);
  await python.ask('release');
  assert.equal(await write, 'ok');
  assert.deepEqual(await notesIn(directory), ['waited']);
}

/** An open log cannot be replaced, which keeps the write inside its lock while Python tries for it. */
async function keepsOut(locker: Locker): Promise<void> {
  const { root, directory, log, lock } = freshProject();
  const python = startPython();
  await python.ask('open', log);
  const drafts = join(root, '.git', 'worklanes', basename(directory));
  const write = writeNote(directory, 'held');
  while (!existsSync(join(drafts, '.status.events.jsonl.worklanes')))
    assert.equal(await Promise.race([write, sleep(10, 'writing')]), 'writing');
  assert.equal(await python.ask(locker, lock), 'busy');
  await python.ask('release');
  assert.equal(await write, 'ok');
  assert.equal(await python.ask(locker, lock), 'held');
}

async function outlivesItsHolder(): Promise<void> {
  const { directory, lock } = freshProject();
  const python = startPython();
  assert.equal(await python.ask('filelock', lock), 'held');
  await python.kill();
  assert.equal(await writeNote(directory, 'after'), 'ok');
}

export const LOCK = {
  'a write waits for filelock': () => waitsFor('filelock'),
  'a write waits for msvcrt.locking': () => waitsFor('msvcrt'),
  'a write keeps filelock out': () => keepsOut('filelock'),
  'a write keeps msvcrt.locking out': () => keepsOut('msvcrt'),
  'a write takes the lock of a killed process': outlivesItsHolder,
};
