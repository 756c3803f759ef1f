// Run as a process of its own, under a limit on the heap and with --expose-gc.
import { parseEventLog, reduceLog } from 'worklanes';
import { readProject } from 'worklanes/node';
import { must } from '../scripts/support/results.js';
import { move } from '../scripts/support/rows.js';
import { generatedProject } from './inputs.js';
import { duration, row } from './measure.js';

const LANES = ['planned', 'claimed', 'in_progress'];

function usedMegabytes(): number {
  gc?.();
  return process.memoryUsage().heapUsed / 1e6;
}

async function report(label: string, work: () => unknown): Promise<unknown> {
  const [before, start] = [usedMegabytes(), performance.now()];
  const kept = await work();
  const ms = performance.now() - start;
  row(label, duration(ms), `${(usedMegabytes() - before).toFixed(0)} MB`);
  return kept;
}

function longLog(rows: number): string {
  const line = (index: number) => {
    const step = Math.floor(index / 1000);
    return JSON.stringify(
      move(index, `WP${index % 1000}`, LANES[step % 3] ?? '', LANES[(step + 1) % 3] ?? ''),
    );
  };
  return Array.from({ length: rows }, (_, index) => line(index)).join('\n');
}

async function replay(rows: number): Promise<void> {
  const text = longLog(rows);
  await report(
    `Replay of ${rows.toLocaleString('en')} rows (${(text.length / 1e6).toFixed(0)} MB)`,
    () => {
      const log = must(parseEventLog(text));
      return [text, log, reduceLog(log)];
    },
  );
}

async function read(missions: number): Promise<void> {
  const root = generatedProject(missions);
  await report(`\`readProject\` of ${missions.toLocaleString('en')} missions`, () =>
    readProject(root),
  );
}

for (const missions of [400, 4000]) await read(missions);
for (const rows of [100_000, 1_000_000]) await replay(rows);
