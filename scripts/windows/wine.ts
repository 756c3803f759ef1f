import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../support/scratch.js';
import { cached } from './toolchain.js';

const TIME_LIMIT_MS = 10 * 60_000;

/** Wine shows the root folder as drive Z. */
export const windowsPath = (path: string) => `Z:${path.replaceAll('/', '\\')}`;

const environmentFor = (prefix: string) => ({
  ...process.env,
  WINEPREFIX: prefix,
  WINEDEBUG: '-all',
  // Python needs the C runtime that it ships with. The rest stops Wine from fetching .NET and a
  // browser, and from adding to the desktop's menus.
  WINEDLLOVERRIDES: 'ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=',
});

function windows10(): string {
  return cached('wine', (prefix) => {
    const options = { env: environmentFor(prefix), stdio: 'ignore' } as const;
    execFileSync('wine', ['winecfg', '-v', 'win10'], options);
    execFileSync('wineserver', ['--wait'], options);
  });
}

/** Prints what the program printed, and gives its exit status. */
export function runUnderWine(
  program: string,
  args: readonly string[],
  variables: Readonly<Record<string, string>>,
): number {
  const env = { ...environmentFor(windows10()), ...variables };
  // Node cannot write to a Linux pipe from under Wine.
  const transcript = join(scratch(), 'output');
  const output = openSync(transcript, 'w');
  const { status, error } = spawnSync('wine', [program, ...args], {
    env,
    stdio: ['ignore', output, output],
    timeout: TIME_LIMIT_MS,
  });
  closeSync(output);
  process.stdout.write(readFileSync(transcript));
  if (error) throw error;
  return status ?? 1;
}
