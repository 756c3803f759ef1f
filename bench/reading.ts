import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { checkProject, readProject } from 'worklanes/node';
import { must } from '../scripts/support/results.js';
import { logText, note } from '../scripts/support/rows.js';
import { measure, verdict } from './measure.js';
import { usualScript } from './usual-script.js';

const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

export function benchReplay(root: string, name: string): void {
  const run = (flags: string[], label: string, target: string) =>
    execFileSync(
      process.execPath,
      [...flags, ...process.execArgv, pathOf('replay.ts'), root, label, target],
      { stdio: 'inherit' },
    );
  run([], `Replay, ${name}`, '1.7');
  run(['--disallow-code-generation-from-strings'], `Replay without \`eval\`, ${name}`, '3');
}

/** `root` must be a scratch copy: one of its logs grows. */
export async function benchProject(root: string, name: string): Promise<void> {
  const script = () => usualScript(root);
  verdict(
    `\`readProject\`, ${name}`,
    'the usual script',
    await measure([() => readProject(root), script], 4000),
    { timesFaster: 1 },
  );
  verdict(
    `\`checkProject\`, ${name}`,
    '`readProject`',
    await measure([() => checkProject(root), () => readProject(root)], 4000),
    { atMost: 1.5 },
  );

  let previous = must(await readProject(root));
  const changed = previous.missions.find(({ log }) => log.transitions.length > 30)?.directory ?? '';
  let count = 0;
  const change = () =>
    appendFileSync(
      join(changed, 'status.events.jsonl'),
      logText([note(count++, 'WP01', { note: 'Polled.' })]),
    );
  const poll = async () => (previous = must(await readProject(root, { previous })));
  const [, ...times] = await measure([change, poll, script], 4000);
  verdict(`\`readProject\` with \`previous\`, ${name}`, 'the usual script', times, {
    timesFaster: 15,
  });
}

/** Extra certificates and options would slow both sides, and flatter the ratio. */
const PLAIN = { PATH: process.env.PATH, OPENSPEC_TELEMETRY: '0', DO_NOT_TRACK: '1' };

/** A check that finds errors exits with 1, and has still done its work. */
export const newProcess =
  (args: string[], cwd = pathOf('..')) =>
  () => {
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      cwd,
      env: PLAIN,
      maxBuffer: Infinity,
    });
    if (status !== 0 && stdout.length === 0) throw new Error(stderr.toString());
  };

export async function benchStartup(directory: string): Promise<void> {
  const board = 'console.log(JSON.stringify(boardOf(mission._unsafeUnwrap()).counts))';
  const programs = {
    ESM: [
      '--input-type=module',
      '-e',
      `import { boardOf } from 'worklanes'; import { readMission } from 'worklanes/node'; const mission = await readMission(process.argv[1]); ${board}`,
    ],
    CommonJS: [
      '-e',
      `const { boardOf } = require('worklanes'); require('worklanes/node').readMission(process.argv[1]).then((mission) => ${board})`,
    ],
  };
  for (const [format, args] of Object.entries(programs)) {
    verdict(
      `New process to a board, ${format}`,
      '`node -e 0`',
      await measure([newProcess([...args, directory]), newProcess(['-e', '0'])], 4000),
      { atMost: 3 },
    );
  }
}
