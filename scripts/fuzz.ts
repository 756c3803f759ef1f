// Mutates valid inputs, and checks that no parser throws, hangs or pollutes a prototype.
// Usage: npm run fuzz -- [inputs for each parser] [seed]
/* eslint-disable @typescript-eslint/no-unsafe-never -- inputs of the wrong type are the point */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import fc from 'fast-check';
import picomatch from 'picomatch';
import * as core from 'worklanes';
import * as lease from 'worklanes/lease';
import * as openspec from 'worklanes/openspec';
import { instantOf } from '../src/time/instant.js';
import { editMetadata } from '../src/openspec/metadata.js';
import { parseSchema } from '../src/openspec/schema.js';
import { withTaskDone } from '../src/openspec/tick.js';
import { checkRecord } from '../src/retrospective/record.js';
import { classifyReference } from '../src/review/reference.js';
import { leaseText } from './support/leases.js';
import { must } from './support/results.js';
import { eventId, missionFiles } from './support/rows.js';
import { PROJECT } from './support/tarball.js';

const [count = 1_000_000, seed = 1] = process.argv.slice(2).map(Number);

let state = seed;
/** A seeded number below the bound. */
const below = (bound: number) =>
  Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * bound);
const pick = <T>(items: readonly T[]) => items[below(items.length)] as T;

const TOKENS = [
  ...Array.from('"\'{}[]:,-#&*!|>%@`\\/ \t\n\r\0\uFEFF\u2028\ud800é😀0'),
  ...[
    '__proto__',
    'constructor',
    'toString',
    '"__proto__": {"polluted": 1}, ',
    '\n__proto__: {polluted: 1}\n',
    '\n---\n',
    'null',
    'true',
    '1e999',
  ],
  ...['&a ', '*a', '<<: ', '!!binary ', '? ', '\\ud800', '..', '{}', '[]', '{toString: 1}'],
];
const VALUES = [
  ...fc.sample(
    fc.anything({ withBigInt: true, withDate: true, withMap: true, withNullPrototype: true }),
    { seed, numRuns: 2000 },
  ),
  ...core.LANES,
  Symbol('odd'),
  { toString: 1 },
];

function mutateText(text: string): string {
  const at = below(text.length + 1);
  const from = below(text.length + 1);
  // Now and then a long run, which finds patterns that backtrack.
  const insert =
    below(5000) === 0
      ? pick(TOKENS).repeat(50_000)
      : pick([pick(TOKENS), pick(TOKENS), '', text.slice(from, from + below(40))]);
  const mutated = text.slice(0, at) + insert + text.slice(at + pick([0, 0, 1, below(12)]));
  return below(3) === 0 ? mutateText(mutated) : mutated;
}

function mutateValue(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || below(6) === 0)
    return typeof value === 'string' && below(2) ? mutateText(value) : pick(VALUES);
  if (Array.isArray(value))
    return value.map((item: unknown) => (below(2) ? item : mutateValue(item)));
  const key = pick(Object.keys(value));
  return { ...value, [key]: mutateValue(Reflect.get(value, key)) };
}

const vectors = (name: string) =>
  readFileSync(join(PROJECT, `test/vectors/${name}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Record<string, unknown>);
const texts = (name: string, key: string) =>
  vectors(name).flatMap((vector) => (typeof vector[key] === 'string' ? [vector[key]] : []));

const rows = [...texts('reduce', 'log'), ...texts('causal', 'log')].map((log) =>
  log.trim().split('\n').slice(-2).join('\n'),
);
const profiles = texts('profile-parse', 'text');
const cycles = texts('review-artifact-parse', 'text');
const mission = must(
  core.buildMission({ directory: 'm', files: missionFiles([{ id: 'WP01', lane: 'in_review' }]) }),
);
const review = { reviewer: 'r', verdict: 'approved', reference: 'x' };
let ids = 1;
const stamps = { now: '2027-01-01', nextId: () => eventId(ids++), existingFiles: [] };

/** A text seed is mutated as text, and any other as a value. */
const TARGETS: Record<
  string,
  readonly [parse: (input: never) => unknown, seeds: readonly unknown[]]
> = {
  lanes: [
    (input) =>
      [
        core.parseLane,
        core.parseWPState,
        core.parseTransition,
        core.parseWPId,
        core.parseRole,
        core.parseVerdict,
        lease.parseTaskStatus,
        openspec.parsePhase,
      ].map((parse) => parse(input)),
    ['doing', { lane: 'done', from: 'planned', to: 'claimed' }],
  ],
  times: [instantOf, ['2026-02-28T10:00:00.123456+00:00', '2026-03-01 10:00Z']],
  logs: [
    (input) => core.parseEventLog(input).map((log) => core.renderStatusJson(log, { version: 2 })),
    rows,
  ],
  merges: [
    (input) =>
      core
        .mergeEventLogs([input, rows[0] ?? ''])
        .andThen((merged) => core.mergeEventLogs([merged])),
    rows.map(
      (text, index) =>
        `<<<<<<< ours\n${text}\n||||||| base\n=======\n${rows[index + 1] ?? ''}\n>>>>>>> theirs\n`,
    ),
  ],
  'status.json and tasks.md': [
    (input) =>
      core
        .buildMission({ directory: 'm', files: missionFiles([{ id: 'WP01', lane: 'planned' }]) })
        .map((mission) =>
          core.checkMission(mission, {
            files: { 'status.json': input, 'tasks.md': typeof input === 'string' ? input : '' },
            since: typeof input === 'string' ? input : '',
          }),
        ),
    [
      '{"event_count": 1, "last_event_id": null, "work_packages": {"WP01": {"lane": "done"}}}',
      '## WP01\n**Dependencies**: WP02 (first), WP03\n- [x] T001 [P] Dig\n```\n| T002 | Fill | WP01 | [D] |\n',
    ],
  ],
  'log rows': [
    (input) =>
      core
        .parseEventLog(
          JSON.stringify(input, (_, value: unknown) => (typeof value === 'bigint' ? 1 : value)),
        )
        .map(core.reduceLog),
    rows.flatMap((text) =>
      core.parseEventLog(text).isOk() && text.startsWith('{') && !text.includes('\r')
        ? [JSON.parse(text.split('\n').at(-1) ?? '') as unknown]
        : [],
    ),
  ],
  'work packages': [
    (input) => core.parseWPMetadata(input).andThen(core.resolveAgent),
    texts('wp-parse', 'text'),
  ],
  assignments: [
    core.parseAgentAssignment,
    ['a:b:c:d', { tool: 'a', model: 'b', profileId: 'c', role: 'd' }],
  ],
  'meta.json': [
    (input) => core.buildMission({ directory: 'm', files: { 'meta.json': input } }),
    [
      ...texts('meta-identity', 'text'),
      '{"coordination_branch": "b", "topology": "coord", "mid8": "A"}',
    ],
  ],
  profiles: [
    (input) => core.parseAgentProfile(input).map(({ profile }) => core.renderAgentProfile(profile)),
    [...profiles, must(core.parseAgentProfile(profiles[0])).profile],
  ],
  catalogues: [
    (text) =>
      core.rankProfiles(
        core.buildCatalog({
          profiles: [{ layer: 'org', file: 'a', text }],
          graph: { file: 'g', text },
        }),
        { filePaths: ['src/a.py'] },
      ),
    [
      `${profiles[0] ?? ''}excluding: {capabilities: [a]}\nspecialization-context: {file-patterns: ["src/**/*.{py,[!c]}"]}\nedges: [{source: a, target: b, relation: c}]`,
    ],
  ],
  reviews: [
    (input) => core.parseReviewCycle(input).map(core.renderReviewCycle),
    [...cycles, must(core.parseReviewCycle(cycles[0]))],
  ],
  references: [
    (input) => [
      core.parseReviewPointer(input),
      typeof input === 'string' && classifyReference(input),
    ],
    texts('pointer-resolve', 'pointer'),
  ],
  retrospectives: [
    checkRecord,
    ['schema_version: 1\nmission_id: a\nfindings_status: b\nhelped: []\n'],
  ],
  requests: [
    (input) => [core.planWrite(mission, input, stamps), core.planRejection(mission, input, stamps)],
    [
      {
        kind: 'move',
        wpId: 'WP01',
        to: 'done',
        actor: 'a',
        reviewer: 'r',
        feedback: 'f',
        workspaceContext: 'w',
        reviewResult: review,
        evidence: { review, repos: [{ repo: 'r', branch: 'b', commit: 'c', filesTouched: ['f'] }] },
        policyMetadata: { a: 1 },
        annotation: { note: 'n', review: { at: '', actor: '', wpId: '', reason: '' } },
      },
    ],
  ],
  checkboxes: [
    (input) => typeof input === 'string' && openspec.countTasks(input),
    ['- [x] a\n  12. [ ](b)\n'],
  ],
  'tasks.md of a change': [
    (input) =>
      openspec.parseTasks(input).map(([task]) => {
        const request = task && { ...task, file: '', isDone: !task.isDone };
        return request && withTaskDone(input, request);
      }),
    ['## 1. Wood\n- [x] 1.1 a\n  on\n  - [ ] **1.1** b\n```\n- [] c\n```\n<!--\n1) [~]\n-->\n'],
  ],
  'specs and deltas': [
    (input) => {
      const [main, delta] =
        typeof input === 'string' ? (input as string).split('\n===\n') : [input, input];
      const spec = openspec.parseSpec(main).unwrapOr(null);
      return openspec.parseDeltas(delta).andThen((deltas) => openspec.applyDeltas(spec, deltas));
    },
    vectors('openspec-documents')
      .filter(({ kind }) => kind === 'delta')
      .map(({ main, delta }) => `${String(main)}\n===\n${String(delta)}`),
  ],
  'schema.yaml': [
    (input) => typeof input === 'string' && parseSchema(input, picomatch),
    [
      "name: a\nversion: 1\nartifacts:\n- {id: a, generates: 't/{a,b}*.md', description: d, template: t}\n- {id: b, generates: b, description: d, template: t, requires: [a]}\napply: {requires: [a], tracks: b}\n",
    ],
  ],
  questions: [
    openspec.parseQuestion,
    ['# Q\n\n## Context\n\nc\n\n## Answer\n\na\n\n---\nanswered: true\n'],
  ],
  '.openspec.yaml': [
    (input) =>
      typeof input === 'string' && editMetadata(input, { phase: 'done', priorPhase: null }),
    ['schema: a\nphase: coded # b\npriorPhase: coded\n'],
  ],
  leases: [
    lease.parseLease,
    [
      leaseText('working'),
      JSON.parse(leaseText('working', { gates: { readiness_verified_at: null } })),
    ],
  ],
  tasks: [
    lease.parseTaskFile,
    ['---\nstatus: open/ready\nreadiness_verified_at: 2026-01-01\n---\n'],
  ],
};

const prototypes = () =>
  [Object, Array, String, Function]
    .map(({ prototype }) => Reflect.ownKeys(prototype as object).length)
    .join();
const clean = prototypes();

for (const [name, [parse, seeds]] of Object.entries(TARGETS)) {
  let slowest = 0;
  for (let run = 0; run < count; run++) {
    const original = pick(seeds);
    const input =
      typeof original === 'string' && below(50) > 0 ? mutateText(original) : mutateValue(original);
    const start = performance.now();
    try {
      parse(input as never);
      slowest = Math.max(slowest, performance.now() - start);
      assert.ok(slowest < 2000, 'It hangs.');
    } catch (cause) {
      console.error(
        `${name}, input ${run} of seed ${seed}:`,
        inspect(input, { depth: 6, maxStringLength: 600 }),
        cause,
      );
      process.exitCode = 1;
      break;
    }
  }
  assert.equal(prototypes(), clean, `${name} polluted a prototype.`);
  console.log(`${name}: ${count} inputs, the slowest ${slowest.toFixed(0)} ms`);
}
