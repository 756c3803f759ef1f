import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { PROJECT } from '../support/tarball.js';

/** Runs the dashboard as a process of its own, on a free port, for as long as `use` takes. */
export async function withDashboard(
  root: string,
  use: (url: string, stop: () => void) => Promise<void>,
) {
  const server = spawn(process.execPath, ['--import=tsx', 'examples/dashboard/main.ts', root], {
    cwd: PROJECT,
    env: { ...process.env, PORT: '0' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    for await (const line of createInterface(server.stdout)) {
      const url = /http:\S+/.exec(line)?.[0];
      if (url === undefined) continue;
      await use(url, () => server.kill());
      return;
    }
    throw new Error('The dashboard ended without printing its URL.');
  } finally {
    server.kill();
  }
}
