// Input past a limit must be refused within a second, in a heap of 512 MB.
import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import type { Result, ResultAsync } from 'neverthrow';
import {
  parseAgentProfile,
  parseEventLog,
  parseReviewCycle,
  parseWPMetadata,
  type Problem,
} from 'worklanes';
import { parseLease } from 'worklanes/lease';
import { readMission } from 'worklanes/node';
import { parseDeltas, parseSpec, parseTasks } from 'worklanes/openspec';
import { codeOf } from '../support/results.js';
import { scratch } from '../support/scratch.js';

const MIB = 1 << 20;
const framed = (yaml: string) => `---\n${yaml}\n---\n`;
const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);
const ALIASES = [
  'a0: &a0 [x]',
  ...Array.from(
    { length: 60 },
    (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`,
  ),
].join('\n');

function hugeLogOnDisk(): string {
  const directory = scratch({ 'status.events.jsonl': '' });
  truncateSync(join(directory, 'status.events.jsonl'), 4096 * MIB);
  return directory;
}

type Parse = (input: string) => Result<unknown, Problem> | ResultAsync<unknown, Problem>;

const CASES: readonly (readonly [label: string, Parse, input: () => string, code: string])[] = [
  [
    'a log line of 17 MiB',
    parseEventLog,
    () => `{"a": "${'x'.repeat(17 * MIB)}"}`,
    'input-too-large',
  ],
  ['a log of 257 MiB', parseEventLog, () => '\n'.repeat(257 * MIB), 'input-too-large'],
  [
    'a log of 260 MiB in two-byte characters',
    parseEventLog,
    () => 'é'.repeat(130 * MIB),
    'input-too-large',
  ],
  ['a log file of 4 GiB', readMission, hugeLogOnDisk, 'input-too-large'],
  ['a log line nested 101 deep', parseEventLog, () => `{"a": ${nested(100)}}`, 'input-too-deep'],
  [
    'a log line nested 8 million deep',
    parseEventLog,
    () => `{"a": ${nested(8e6)}}`,
    'input-too-deep',
  ],
  ['a log of 50 million bad lines', parseEventLog, () => 'x\n'.repeat(5e7), 'invalid-json'],
  [
    'frontmatter of 2 MiB',
    parseWPMetadata,
    () => framed(`a: ${'x'.repeat(2 * MIB)}`),
    'input-too-large',
  ],
  [
    'frontmatter nested 400,000 deep',
    parseReviewCycle,
    () => framed(`a: ${nested(4e5)}`),
    'input-too-deep',
  ],
  ['a Markdown file of 65 MiB', parseReviewCycle, () => 'x'.repeat(65 * MIB), 'input-too-large'],
  ['tasks of 65 MiB', parseTasks, () => 'x'.repeat(65 * MIB), 'input-too-large'],
  ['a spec of 65 MiB', parseSpec, () => 'x'.repeat(65 * MIB), 'input-too-large'],
  ['deltas of 65 MiB', parseDeltas, () => 'x'.repeat(65 * MIB), 'input-too-large'],
  ['a YAML file of 2 MiB', parseAgentProfile, () => `a: ${'x'.repeat(2 * MIB)}`, 'input-too-large'],
  ['YAML aliases that double 60 times', parseAgentProfile, () => ALIASES, 'input-too-large'],
  ['a lease nested 400,000 deep', parseLease, () => `{"a": ${nested(4e5)}}`, 'input-too-deep'],
];

for (const [label, parse, makeInput, code] of CASES) {
  const input = makeInput();
  const start = process.cpuUsage();
  assert.equal(codeOf(await parse(input)), code, label);
  // Processor time, which a busy machine does not stretch.
  const { user, system } = process.cpuUsage(start);
  const ms = (user + system) / 1000;
  console.log(`${ms.toFixed(0).padStart(5)} ms  ${label}`);
  assert.ok(ms < 1000, `${label} took too long`);
}
