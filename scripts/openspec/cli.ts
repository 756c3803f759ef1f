import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { scratch } from '../support/scratch.js';
import { PROJECT } from '../support/tarball.js';

const CLI = join(PROJECT, 'node_modules/@fission-ai/openspec/bin/openspec.js');

Object.assign(process.env, {
  OPENSPEC_TELEMETRY: '0',
  DO_NOT_TRACK: '1',
  XDG_CONFIG_HOME: scratch(),
  XDG_DATA_HOME: scratch(),
  NODE_COMPILE_CACHE: scratch(),
});

/** Runs the real CLI. A refusal also prints JSON, so output that is not JSON is a crash and throws. */
export async function openspec(root: string, ...args: string[]) {
  const { isOk, stdout } = await new Promise<{ isOk: boolean; stdout: string }>((resolve) => {
    const options = { cwd: root, maxBuffer: Infinity };
    execFile(process.execPath, [CLI, ...args, '--json'], options, (error, stdout) =>
      resolve({ isOk: error === null, stdout }),
    );
  });
  return { isOk, output: JSON.parse(stdout) as unknown };
}

/** Works through the items, two at a time. */
export async function inPairs<T>(items: readonly T[], work: (item: T) => Promise<void>) {
  const queue = items.values();
  const drain = async () => {
    for (const item of queue) await work(item);
  };
  await Promise.all([drain(), drain()]);
}
