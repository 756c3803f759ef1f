import assert from 'node:assert/strict';
import { Lane, type Mission } from 'worklanes';
import { readMission, readOpenSpecBoard, readProject } from 'worklanes/node';
import { must } from '../../support/results.js';
import { CHANGE_IDS, WP_IDS } from '../sample.js';
import { freshProject, withLowerCaseDrive } from './project.js';

function assertIsSample(mission: Mission | undefined): void {
  assert.deepEqual(
    mission?.workPackages.map(({ id, title, lane }) => [id, title, lane]),
    WP_IDS.map((id) => [id, `Part ${id}`, Lane.Planned]),
  );
}

async function readsWith(spell: (path: string) => string): Promise<void> {
  const { root, directory } = freshProject();
  const { missions, diagnostics } = must(await readProject(spell(root)));
  assert.deepEqual([missions.length, diagnostics], [1, []]);
  assertIsSample(missions[0]);
  assertIsSample(must(await readMission(spell(directory))));
  const { changes } = must(await readOpenSpecBoard(spell(root)));
  assert.deepEqual(
    changes.map(({ id }) => id),
    [...CHANGE_IDS, 'add-floor'],
  );
}

export const READS = {
  'reads a project, a mission and an OpenSpec board': () => readsWith((path) => path),
  'reads them with a lower-case drive letter': () => readsWith(withLowerCaseDrive),
  'reads them with forward slashes': () => readsWith((path) => path.replaceAll('\\', '/')),
};
