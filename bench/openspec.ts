import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readOpenSpecBoard, watchOpenSpec } from 'worklanes/node';
import { scratch, under } from '../scripts/support/scratch.js';
import { PROJECT } from '../scripts/support/tarball.js';
import { measure, verdict } from './measure.js';
import { newProcess } from './reading.js';
import { benchIdle, benchWatcher } from './watching.js';

const requirements = (name: string, count: number) =>
  Array.from(
    { length: count },
    (_, index) =>
      `### Requirement: ${name} ${index}\n\nThe lamp SHALL answer within a second.\n\n#### Scenario: Pressed\n\n- **WHEN** it is pressed\n- **THEN** it is lit\n\n`,
  ).join('');

export const tasksText = (count: number) =>
  `## 1. Work\n\n${Array.from({ length: count }, (_, index) => `- [${index % 2 ? ' ' : 'x'}] 1.${index} Do the next part\n`).join('')}`;

export const specText = (count: number) =>
  `## Purpose\n\nSays how one of the lamps in the hall is switched on and off.\n\n## Requirements\n\n${requirements('Old', count)}`;

export const deltaText = (name: string, count: number) =>
  `## ADDED Requirements\n\n${requirements(name, count)}## MODIFIED Requirements\n\n${requirements('Old', 1)}`;

/** Open changes with all their artifacts, and a main spec for every third. */
export function openSpecRoot(count: number): string {
  const changes = Array.from({ length: count }, (_, index) => {
    const spec = `specs/lamp-${Math.floor(index / 3)}/spec.md`;
    return Object.entries({
      [spec]: specText(8),
      ...under(`changes/change-${index}`, {
        '.openspec.yaml': 'schema: spec-driven\ncreated: 2026-01-02\n',
        'proposal.md': '## Why\n\nThe hall is dark.\n\n## What Changes\n\n- A lamp.\n',
        'design.md': '## Context\n\nOne wire.\n',
        'tasks.md': tasksText(30),
        [spec]: deltaText(`New ${index}`, 3),
      }),
    });
  });
  return scratch(under('openspec', Object.fromEntries(changes.flat())));
}

export async function benchOpenSpec(root: string, name: string): Promise<void> {
  const cli = join(PROJECT, 'node_modules/@fission-ai/openspec/bin/openspec.js');
  for (const [read, command, timesFaster] of [
    ['readOpenSpecBoard', 'status', 4],
    ['checkOpenSpec', 'validate', 6],
  ] as const) {
    const program = `import { ${read} } from 'worklanes/node'; console.log(JSON.stringify((await ${read}(process.argv[1]))._unsafeUnwrap()))`;
    const works = [
      newProcess(['--input-type=module', '-e', program, root]),
      newProcess([cli, command, '--all', '--json'], root),
    ];
    const peer = `\`openspec ${command} --all --json\``;
    verdict(`New process to \`${read}\`, ${name}`, peer, await measure(works, 4000), {
      timesFaster,
    });
  }
}

export async function benchWatchOpenSpec(count: number): Promise<void> {
  const root = openSpecRoot(count);
  const name = `\`watchOpenSpec\`, ${count} changes`;
  await benchWatcher({
    name,
    watch: (signal) => watchOpenSpec(root, { signal }),
    edit: (turn) =>
      writeFileSync(join(root, 'openspec/changes/change-7/tasks.md'), tasksText(31 + turn)),
    isSeen: ({ changed }) => changed[0] === 'change-7',
    peer: ['`readOpenSpecBoard`', () => readOpenSpecBoard(root)],
    timesFaster: 5,
  });
  benchIdle(name, 'watchOpenSpec', root);
}
