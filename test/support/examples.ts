import { spawnSync } from 'node:child_process';

export const runExample = (program, ...args) =>
  spawnSync(process.execPath, ['--import', 'tsx', `examples/${program}`, ...args], {
    encoding: 'utf8',
    env: { ...process.env, PORT: '0' },
    timeout: 60_000,
  });
