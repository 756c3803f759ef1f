import { setTimeout as sleep } from 'node:timers/promises';
import type { Result } from 'neverthrow';
import type { Problem } from 'worklanes';
import { must } from '../scripts/support/results.js';
import { duration, measure, row, share, verdict, type Work } from './measure.js';

const IDLE_MS = 15_000;

interface Watcher<Item> {
  readonly name: string;
  readonly watch: (signal: AbortSignal) => AsyncGenerator<Result<Item, Problem>, void>;
  readonly edit: (turn: number) => void;
  readonly isSeen: (item: Item) => boolean;
  readonly peer: readonly [name: string, Work];
  readonly timesFaster: number;
}

/** Measures the time from an edit to its item, and then the share of a core while nothing happens. */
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

  // The collector is still busy with what the peer left.
  await sleep(3000);
  const before = process.cpuUsage();
  await sleep(IDLE_MS);
  const { user, system } = process.cpuUsage(before);
  const busyMs = (user + system) / 1000;
  row(
    `${name}, idle`,
    duration(busyMs),
    `one core, ${duration(IDLE_MS)}`,
    ...share((busyMs / IDLE_MS) * 100, 1),
  );
  stop.abort();
  await pending;
}
