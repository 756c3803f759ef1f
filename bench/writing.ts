import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { annotateWorkPackage } from 'worklanes/node';
import { logText, note } from '../scripts/support/rows.js';
import { MISSION_PATH, scratchMission } from '../scripts/support/scratch.js';
import { lifeRows } from './inputs.js';
import { measure, verdict } from './measure.js';

export async function benchWrite(): Promise<void> {
  const mission = () =>
    scratchMission([{ id: 'WP01' }], {
      tree: { [`${MISSION_PATH}/status.events.jsonl`]: logText(lifeRows(50)) },
    });
  const [ours, plain] = [mission(), mission()];
  let count = 1000;
  const times = await measure(
    [
      () =>
        annotateWorkPackage(ours.directory, {
          wpId: 'WP01',
          actor: 'ann',
          delta: { note: 'Again.' },
        }),
      () => {
        appendFileSync(plain.log, logText([note(count++, 'WP01', { note: 'Again.' })]));
        execFileSync('git', ['commit', '--quiet', '--message=Again', plain.log], {
          cwd: plain.root,
        });
      },
    ],
    3000,
  );
  verdict('A write with its commit, 500 rows', '`git commit`', times, { atMost: 4 });
}
