import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { readOverviews } from 'worklanes/node';
import { must } from '../scripts/support/results.js';
import { git, scratch } from '../scripts/support/scratch.js';
import { PROJECT } from '../scripts/support/tarball.js';
import { median, verdict } from './measure.js';

const ROUNDS = 15;

/** Both sides are the first call of a process, and ours includes loading the cache from its file. */
export async function benchStoredCache(root: string, name: string): Promise<void> {
  const stored = join(scratch(), 'cache.json');
  git(root, 'init', '--quiet');
  // Files that have only just been written are always read again.
  await sleep(100);
  writeFileSync(stored, JSON.stringify(must(await readOverviews(root)).cache));
  // Compiled ahead, so that no TypeScript loader is in the way.
  const program = join(PROJECT, '.cache/first-call.js');
  buildSync({
    entryPoints: [join(PROJECT, 'bench/first-call.ts')],
    outfile: program,
    bundle: true,
    format: 'esm',
    platform: 'node',
    external: ['worklanes', 'gray-matter'],
  });
  const time = (...args: string[]) =>
    Number(execFileSync(process.execPath, [program, root, ...args], { env: {} }));
  const rounds = Array.from({ length: ROUNDS }, () => [time(stored), time()] as const);
  verdict(
    `\`readOverviews\` with a stored cache, ${name}`,
    'the usual script',
    [median(rounds.map(([ours]) => ours)), median(rounds.map(([, peer]) => peer))],
    { timesFaster: 8 },
  );
}
