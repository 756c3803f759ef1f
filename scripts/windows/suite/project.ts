import assert from 'node:assert/strict';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { annotateWorkPackage, readMission, type WaitOptions } from 'worklanes/node';
import { codeOf, must } from '../../support/results.js';
import { MISSION_PATH } from '../../support/scratch.js';

/** A copy of the sample repository, beside the suite and removed with it. */
export function freshProject() {
  const sample = process.env['SAMPLE_PROJECT'];
  assert.ok(sample, 'SAMPLE_PROJECT is not set');
  const root = mkdtempSync(fileURLToPath(new URL('project with spaces-', import.meta.url)));
  cpSync(sample, root, { recursive: true });
  const directory = join(root, MISSION_PATH);
  const locks = join(root, '.git', 'spec-kitty-locks');
  mkdirSync(locks);
  return {
    root,
    directory,
    log: join(directory, 'status.events.jsonl'),
    lock: join(locks, '001-demo.status.lock'),
  };
}

export const withLowerCaseDrive = (path: string) => path.charAt(0).toLowerCase() + path.slice(1);

/** Every file under a folder, with its text. */
export function contentsOf(folder: string): Record<string, string> {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((e) => e.isFile()).map((e) => join(e.parentPath, e.name));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(path, 'utf8')]));
}

export const noteRequest = (note: string) => ({
  wpId: 'WP01',
  actor: 'ann',
  delta: { note },
  commit: false,
});

/** Resolves to `ok`, or the error's code. */
export async function writeNote(directory: string, note: string, options?: WaitOptions) {
  return codeOf(await annotateWorkPackage(directory, { ...noteRequest(note), ...options }));
}

export async function notesIn(directory: string) {
  return must(await readMission(directory)).workPackages[0]?.status?.notes ?? [];
}
