import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

/** Another Windows process, which answers each command with a line. */
export interface Peer {
  readonly ask: (command: string, ...args: unknown[]) => Promise<string>;
  /** Ends it with no chance to clean up. */
  readonly kill: () => Promise<void>;
}

const started: Peer[] = [];

function start(program: string, script: string): Peer {
  const child = spawn(program, [fileURLToPath(new URL(script, import.meta.url))]);
  // Python does not start if it inherits the Linux file that this process writes to.
  child.stderr.pipe(process.stderr, { end: false });
  const exited = once(child, 'exit');
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const peer: Peer = {
    async ask(...command) {
      child.stdin.write(`${JSON.stringify(command)}\n`);
      const answer = await answers.next();
      assert.ok(!answer.done, `${script} ended without an answer`);
      return answer.value;
    },
    async kill() {
      child.kill();
      await exited;
    },
  };
  started.push(peer);
  return peer;
}

export const startPython = () => start(process.env['PYTHON'] ?? 'python', 'peer.py');

export const startWriters = (count: number) =>
  Array.from({ length: count }, () => start(process.execPath, 'writer.mjs'));

export async function killPeers(): Promise<void> {
  await Promise.all(started.splice(0).map((peer) => peer.kill()));
}
