// Runs the seven consumers in shadow over a project, and reports where old and new disagree.
// Usage: npx tsx examples/migration/shadow.ts [path]
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readProject } from 'worklanes/node';
import { orExit, pathArgument, SAMPLE } from '../support.js';
import { assemble, exercise } from './application.js';

let [calls, mismatches] = [0, 0];
const app = assemble(
  () => 'shadow',
  (consumer, mismatch) => {
    mismatches++;
    console.log(consumer, mismatch);
  },
);
for (const mission of orExit(await readProject(pathArgument(SAMPLE))).missions) {
  const log = join(mission.directory, 'status.events.jsonl');
  calls += exercise(app, mission, existsSync(log) ? readFileSync(log, 'utf8') : '');
}
console.log(`${calls} calls, ${mismatches} disagreements`);
process.exitCode = mismatches > 0 ? 1 : 0;
