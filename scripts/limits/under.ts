// Input just under each limit must be read, in the heap that the manual states. Each case gets a process.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Result, ResultAsync } from 'neverthrow';
import type { Problem } from 'worklanes';
import * as node from 'worklanes/node';
import { must } from '../support/results.js';
import { logText, move, wpFile } from '../support/rows.js';
import { MISSION_PATH, scratch, scratchMission } from '../support/scratch.js';

const MIB = 1 << 20;

/** The start, and then the line as often as fits. It is no string, so it takes no room in the heap. */
function filled(mebibytes: number, start: string, line: string): Buffer {
  const room = mebibytes * MIB - 4096;
  const size = Buffer.byteLength(line);
  return Buffer.concat([Buffer.from(start), Buffer.alloc(room - (room % size), line)]);
}

const missionWith = (path: string, content: Buffer) =>
  scratchMission([{ id: 'WP01', lane: 'planned' }], { tree: { [path]: content } });

const inMission = (path: string, content: Buffer) =>
  missionWith(`${MISSION_PATH}/${path}`, content);

/** A log of short rows, the first of which has this reason. */
function longLog(reason: string, lineEnd = '\n') {
  const made = scratchMission([{ id: 'WP01' }]);
  const rowAt = (index: number) =>
    move(index, `WP0${1 + (index % 9)}`, 'done', 'done', {
      force: true,
      reason: index === 0 ? reason : 'Again.',
    });
  const batchAt = (start: number) =>
    logText(Array.from({ length: 1000 }, (_, index) => rowAt(start + index))).replaceAll(
      '\n',
      lineEnd,
    );
  for (let start = 0, size = 0; size < 255 * MIB; start += 1000) {
    const batch = batchAt(start);
    appendFileSync(made.log, batch);
    size += batch.length;
  }
  return made;
}

const REVIEW =
  "---\r\ncycle_number: 1\r\nwp_id: WP01\r\nmission_slug: 001-demo\r\nreviewer_agent: bo\r\nreviewed_at: '2026-01-01'\r\n---\r\n€";

const noteOn = (directory: string) =>
  node.annotateWorkPackage(directory, {
    wpId: 'WP01',
    actor: 'ann',
    delta: { note: 'More.' },
    commit: false,
  });

type Case = readonly [
  label: string,
  heapMB: number,
  run: () => ResultAsync<unknown, Problem> | Result<unknown, Problem>,
];

const CASES: readonly Case[] = [
  ['reading a log of 255 MiB', 768, () => node.readMission(longLog('Again.').directory)],
  [
    'the same with CRLF and a euro sign',
    1024,
    () => node.readMission(longLog('5 €', '\r\n').directory),
  ],
  ['writing to that log', 2048, () => noteOn(longLog('5 €', '\r\n').directory)],
  [
    'a log line of 16 MiB',
    128,
    () => {
      const { directory, log } = scratchMission([{ id: 'WP01' }]);
      appendFileSync(
        log,
        logText([
          move(1, 'WP01', 'genesis', 'planned', { reason: `€${'x'.repeat(16 * MIB - 1000)}` }),
        ]),
      );
      return node.readMission(directory);
    },
  ],
  [
    'frontmatter of 1 MiB',
    128,
    () =>
      node.readMission(
        inMission(
          'tasks/WP01-part.md',
          Buffer.concat([
            filled(1, '---\nwork_package_id: WP01\nhistory:\n', '- a: b\n'),
            Buffer.from('---\n'),
          ]),
        ).directory,
      ),
  ],
  [
    'a review of 64 MiB, in short CRLF lines',
    512,
    () =>
      node.listReviewCycles(
        inMission('tasks/WP01-part/review-cycle-1.md', filled(64, REVIEW, 'x\r\n')).directory,
        'WP01',
      ),
  ],
  [
    "a work package's file like it",
    512,
    () =>
      node.readWorkPackage(
        inMission('tasks/WP01-part.md', filled(64, `${wpFile({ id: 'WP01' })}€`, 'x\r\n'))
          .directory,
        'WP01',
      ),
  ],
  [
    'a tasks.md like it',
    512,
    () => node.checkProject(inMission('tasks.md', filled(64, '## WP01 €\n', 'xy\r\n')).root),
  ],
  [
    "an OpenSpec change's tasks like it",
    512,
    () =>
      node.readOpenSpecBoard(
        missionWith(join('openspec/changes/big', 'tasks.md'), filled(64, '€\n', '- [ ] x\r\n'))
          .root,
      ),
  ],
  [
    "an OpenSpec change's question like it",
    512,
    () =>
      node.readOpenSpecBoard(
        scratch({
          'openspec/changes/big/.openspec.yaml': 'schema: spec-driven\nphase: needs-human\n',
          'openspec/changes/big/needs-human.md': filled(
            64,
            '# Why?\r\n\r\n## Context\r\n€',
            'x\r\n',
          ),
        }),
      ),
  ],
  [
    'a change with a million tasks, in detail',
    1024,
    () => {
      const task = '- [ ] Cut the boards for the box, and sand each of their edges\r\n';
      return node.readChange(
        scratch({ 'openspec/changes/big/tasks.md': filled(64, '€\n', task) }),
        'big',
      );
    },
  ],
  [
    'a spec and deltas of 64 MiB each, checked',
    1024,
    () => {
      const scenario =
        '#### Scenario: Pressed\r\n- **WHEN** it is pressed\r\n- **THEN** it is lit\r\n';
      const text = (start: string) =>
        filled(64, `${start}\n### Requirement: On\nIt SHALL cost 1 €.\n`, scenario);
      return node.checkOpenSpec(
        scratch({
          'openspec/specs/lamp/spec.md': text('## Purpose\nLight.\n## Requirements'),
          'openspec/changes/big/specs/lamp/spec.md': text('## MODIFIED Requirements'),
        }),
      );
    },
  ],
];

const chosen = CASES[Number(process.argv[2])];
if (chosen) {
  const read = must(await chosen[2]());
  assert.ok(typeof read === 'object');
} else {
  for (const [index, [label, heapMB]] of CASES.entries()) {
    const args = [
      ...process.execArgv,
      `--max-old-space-size=${heapMB}`,
      fileURLToPath(import.meta.url),
      String(index),
    ];
    const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
    assert.equal(status, 0, `${label} fails in a heap of ${heapMB} MB: ${stderr.slice(0, 2000)}`);
    console.log(`${String(heapMB).padStart(5)} MB  ${label}`);
  }
}
