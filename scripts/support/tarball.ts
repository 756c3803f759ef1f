import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratch } from './scratch.js';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));

/** Gives what the command prints, and throws with all of it if the command fails. */
export function run(cwd: string, command: string, ...args: string[]): string {
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    cwd,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (error) throw error;
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed:\n${stdout}${stderr}`);
  return stdout;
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
