import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import type { Job } from './worker.js';

let entry: string | undefined;

/** Bundled from the source, so that a worker starts fast and never runs a stale build. */
export function workerEntry(): string {
  if (entry) return entry;
  entry = fileURLToPath(new URL(`../../.cache/worker-${process.pid}.mjs`, import.meta.url));
  const source = fileURLToPath(new URL('worker.ts', import.meta.url));
  buildSync({
    entryPoints: [source],
    outfile: entry,
    bundle: true,
    format: 'esm',
    platform: 'node',
  });
  process.once('exit', rmSync.bind(null, entry, { force: true }));
  return entry;
}

export class Writer {
  readonly #process: ChildProcess;
  readonly #exited: Promise<'killed'>;

  private constructor(child: ChildProcess) {
    this.#process = child;
    this.#exited = new Promise((settle) => child.once('exit', () => settle('killed')));
  }

  static async start(): Promise<Writer> {
    const child = fork(workerEntry(), { detached: true, execArgv: [] });
    const writer = new Writer(child.on('error', () => undefined));
    await Promise.race([once(child, 'message'), writer.#exited]);
    return writer;
  }

  /** Resolves to `ok`, an error's code, or `killed`. */
  run(job: Job): Promise<string> {
    const answer = new Promise<string>((settle) => this.#process.once('message', settle));
    this.#process.send(job);
    return Promise.race([answer, this.#exited]);
  }

  /** With `withChildren`, the git process that it may be running dies too. */
  async kill(withChildren = true): Promise<void> {
    const { pid } = this.#process;
    if (pid !== undefined) process.kill(withChildren ? -pid : pid, 'SIGKILL');
    await this.#exited;
  }
}

export async function withWriters<T>(
  count: number,
  work: (writers: Writer[]) => Promise<T>,
): Promise<T> {
  const writers = await Promise.all(Array.from({ length: count }, () => Writer.start()));
  try {
    return await work(writers);
  } finally {
    await Promise.all(writers.map((writer) => writer.kill()));
  }
}
