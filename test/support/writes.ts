import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { annotateWorkPackage, readMission, startImplementation } from 'worklanes/node';
import { git, MISSION_PATH, must } from './index.js';

export const PLANNED = [{ id: 'WP01', lane: 'planned' }];
export const LOG = `${MISSION_PATH}/status.events.jsonl`;

export const hook = (root, script, name = 'pre-commit') =>
  writeFileSync(join(root, '.git/hooks', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });

/** The start of a hook's line that runs git as a person in another terminal would. */
export const OUTSIDE = 'env -u GIT_INDEX_FILE git -c core.hooksPath=/dev/null';

export const start = (directory, options) =>
  startImplementation(directory, { wpId: 'WP01', actor: 'ann', ...options });

export const remark = (directory, text, options) =>
  annotateWorkPackage(directory, { wpId: 'WP01', actor: 'ann', delta: { note: text }, ...options });

export const notesAt = async (directory, from) =>
  must(await readMission(directory, { from })).workPackages[0].status.notes;

export const statusOf = (root) => git(root, 'status', '--porcelain');

export const commitCount = (root) => Number(git(root, 'rev-list', '--count', 'HEAD'));

/** Makes uncommitted rows old enough that no write waits for their commit. */
export const age = (file) => utimesSync(file, 1, 1);
