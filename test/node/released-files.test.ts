import { join } from 'node:path';
import { expect, it } from 'vitest';
import { renderStatusJson } from 'worklanes';
import {
  annotateWorkPackage,
  listReviewCycles,
  loadProfiles,
  readMission,
  readOpenSpecBoard,
  readRetrospective,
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
