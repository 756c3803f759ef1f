// Run as a process of its own, so that it can be started where eval is forbidden.
// Usage: replay.ts <project> <label> <target ratio>
import { parseEventLog, reduceLog } from 'worklanes';
import { must } from '../scripts/support/results.js';
import { logsOf } from './inputs.js';
import { measure, verdict } from './measure.js';

const [root = '', label = '', target = ''] = process.argv.slice(2);
const logs = logsOf(root);

const times = await measure(
  [
    () => {
      for (const text of logs) reduceLog(must(parseEventLog(text)));
    },
    () => {
      for (const text of logs)
        text
          .split('\n')
          .filter(Boolean)
          .map((line): unknown => JSON.parse(line));
    },
  ],
  3000,
);
verdict(label, 'bare `JSON.parse`', times, { atMost: Number(target) });
