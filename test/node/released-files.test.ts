import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { renderStatusJson } from 'worklanes';
import {
  annotateWorkPackage,
  checkProject,
  listReviewCycles,
  loadProfiles,
  readMission,
  readOpenSpecBoard,
  readRetrospective,
  repairMission,
  submitForReview,
} from 'worklanes/node';
import { copyCase, git, MISSION_PATH, must, read } from '../support/index.js';

it('opens, whole, everything that 0.1.0 stored', async () => {
  const root = copyCase('stored-by-0.1.0');
  const directory = join(root, MISSION_PATH);
  const { workPackages, diagnostics, log, meta } = must(await readMission(directory));
  expect(diagnostics).toEqual([]);
  expect(workPackages).toMatchObject([
    {
      lane: 'done',
      verdict: 'approved',
      status: {
        subtasks: { T001: 'done', T002: 'skipped' },
        notes: ['Café 😀', 'Café 😀'],
        trackerRefs: ['#1'],
      },
    },
    { lane: 'done', status: { reviewResult: { verdict: 'LGTM' } } },
  ]);
  expect(must(renderStatusJson(log, { meta, version: 1 }))).toBe(
    read(join(directory, 'status.json')),
  );
  expect(must(await listReviewCycles(directory, 'WP01'))).toMatchObject([
    {
      diagnostics: [],
      cycle: { body: 'Sand it: "twice".', affectedFiles: [{ path: 'a.ts', lineRange: '1-2' }] },
    },
  ]);
  expect(must(await readRetrospective(root, 'demo')).kind).toBe('found');
  expect(must(await loadProfiles(root)).profiles).toEqual([
    JSON.parse(read(join(root, 'values.json'))).agentProfileSchema,
  ]);
  expect(must(await readOpenSpecBoard(root)).changes).toMatchObject([
    {
      phase: 'needs-human',
      priorPhase: 'coded',
      question: { question: 'Oak or pine?', context: '## Budget\nSmall.' },
    },
    { phase: 'coded', diagnostics: [] },
  ]);

  git(root, 'init', '--quiet');
  must(
    await annotateWorkPackage(directory, {
      wpId: 'WP01',
      actor: 'ann',
      delta: { note: 'Later.' },
      commit: false,
    }),
  );
  expect(JSON.parse(read(join(directory, 'status.json')))).not.toHaveProperty('schema_version');
});

it('opens, whole, everything that 0.2.0 stored, and goes on from there', async () => {
  const root = copyCase('stored-by-0.2.0');
  const directory = join(root, MISSION_PATH);
  const stored = (name) => read(join(directory, name));
  const { workPackages, diagnostics, log, meta, dialect } = must(await readMission(directory));
  expect([dialect, diagnostics, must(await checkProject(root)).findings]).toEqual(['4', [], []]);
  // These are the statuses that 0.2.0 read from the same log.
  expect(workPackages.map(({ status }) => status)).toEqual(
    JSON.parse(read(join(root, 'statuses.json'))),
  );
  expect(workPackages).toMatchObject([
    { lane: 'approved', verdict: 'approved' },
    { lane: 'in_progress', claim: { holder: 'gemini:pro:frontend' } },
    { lane: 'canceled', cancellation: { isByOperator: true } },
  ]);
  expect(must(renderStatusJson(log, { meta, version: 2 }))).toBe(stored('status.json'));
  expect(must(await listReviewCycles(directory, 'WP01'))).toMatchObject([
    { diagnostics: [], cycle: { body: 'Sand it: "twice".' } },
  ]);
  expect(must(await loadProfiles(root)).profiles).toEqual([
    JSON.parse(read(join(root, 'values.json'))).agentProfileSchema,
  ]);
  expect(must(await readOpenSpecBoard(root)).changes).toMatchObject([
    { phase: 'needs-human', question: { question: 'Oak or pine?', context: '## Budget\nSmall.' } },
    { phase: 'coded', diagnostics: [] },
  ]);

  git(root, 'init', '--quiet', '--initial-branch=work');
  const [rows, torn] = ['status.events.jsonl', 'status.events.torn-1.txt'].map(stored);
  appendFileSync(join(directory, 'status.events.jsonl'), '{"actor"');
  must(await repairMission(directory, { commit: false }));
  const actor = { tool: 'gemini', profile: 'frontend' };
  must(await submitForReview(directory, { wpId: 'WP02', actor, commit: false }));
  expect(stored('status.events.jsonl').startsWith(rows)).toBe(true);
  expect([1, 2].map((count) => stored(`status.events.torn-${count}.txt`))).toEqual([
    torn,
    '{"actor"',
  ]);
  expect(JSON.parse(stored('status.json')).schema_version).toBe(2);
});
