import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Result } from 'neverthrow';
import type { Problem } from 'worklanes';
import { must } from '../scripts/support/results.js';
import { PROJECT } from '../scripts/support/tarball.js';
import { duration, measure, row, share, verdict, type Work } from './measure.js';

const IDLE_MS = 60_000;

interface Watcher<Item> {
  readonly name: string;
  readonly watch: (signal: AbortSignal) => AsyncGenerator<Result<Item, Problem>, void>;
  readonly edit: (turn: number) => void;
  readonly isSeen: (item: Item) => boolean;
  readonly peer: readonly [name: string, Work];
  readonly timesFaster: number;
}

/** Measures the time from an edit to its item. */
export async function benchWatcher<Item>(watcher: Watcher<Item>): Promise<void> {
  const { name, peer, timesFaster } = watcher;
  const stop = new AbortController();
  const items = watcher.watch(stop.signal);
  await items.next();
  let pending = items.next();
  let turn = 0;
  const editAndWait = async () => {
    watcher.edit(turn++);
    const { value } = await pending;
    if (!value || !watcher.isSeen(must(value))) throw new Error('The edit was not seen.');
  };
  const waitAgain = () => {
    pending = items.next();
    return sleep(100);
  };
  const [latency = NaN, , peerTime = NaN] = await measure([editAndWait, waitAgain, peer[1]], 8000);
  verdict(`${name}, an edit to its item`, peer[0], [latency, peerTime], { timesFaster });
  stop.abort();
  await pending;
}

/** Measures the share of a core that a watcher takes while nothing happens, in a process of its own. */
export function benchIdle(label: string, watch: string, root: string): void {
  const program = `
    import { setTimeout as sleep } from 'node:timers/promises';
    import { ${watch} } from 'worklanes/node';
    const items = ${watch}(process.argv[1]);
    await items.next();
    items.next();
    const before = process.cpuUsage();
    await sleep(${IDLE_MS});
    const { user, system } = process.cpuUsage(before);
    console.log((user + system) / 1000);
    process.exit();`;
  const args = ['--input-type=module', '-e', program, root];
  const busyMs = Number(execFileSync(process.execPath, args, { cwd: PROJECT }));
  const busy = share((busyMs / IDLE_MS) * 100, 1);
  row(`${label}, idle`, duration(busyMs), `one core, ${duration(IDLE_MS)}`, ...busy);
}
