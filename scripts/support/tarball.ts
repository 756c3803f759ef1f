import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratch } from './scratch.js';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));

export function run(cwd: string, command: string, ...args: string[]): string {
  return execFileSync(command, args, {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    maxBuffer: Infinity,
  });
}

/** Packs the project as `npm publish` would, and gives the tarball's path. */
export function pack(): string {
  const folder = scratch();
  const [packed] = JSON.parse(
    run(PROJECT, 'npm', 'pack', '--json', '--pack-destination', folder),
  ) as [{ filename: string }];
  return join(folder, packed.filename);
}

/** An empty project with these packages installed. */
export function consumer(...args: string[]): string {
  const root = scratch({ 'package.json': '{ "private": true }' });
  run(root, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', ...args);
  return root;
}
