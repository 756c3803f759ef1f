import { expect, it } from 'vitest';
import { boardOf, nextStep, overviewOf } from 'worklanes';
import { logText, missionFrom, missionOf, note } from '../support/index.js';
import { missionWith, rowsOf } from './histories.js';

it('sums a mission up', () => {
  const mission = missionWith(
    [
      ...rowsOf([
        [0, 'planned'],
        [90, 'done'],
      ]),
      ...rowsOf([[5, 'planned', { at: '2026-01-01T02:00:05+02:00' }]], 'WP02', 10),
      note(500, 'WP09', { note: 'No move, and no card.' }),
    ],
    { friendly_name: 'Shed', created_at: '2025-12-31T10:00:00Z' },
  );
  const { counts, progress } = boardOf(mission);
  expect(overviewOf(mission)).toMatchObject({
    folder: '001-demo',
    name: 'Shed',
    lifecycle: 'active',
    archived: false,
    createdAt: '2025-12-31T10:00:00+00:00',
    lastActivity: '2026-01-01T00:01:30+00:00',
    counts,
    progress: { ...progress, total: 3, done: 1 },
    next: nextStep(mission),
    diagnosticCount: mission.diagnostics.length,
  });
});

it('has nulls for an empty mission, and the slug for a name', () => {
  expect(overviewOf(missionFrom({ 'meta.json': '{"created_at":7}' }))).toMatchObject({
    name: '001-demo',
    lifecycle: 'draft',
    createdAt: null,
    lastActivity: null,
  });
});

it.each([
  ['specify', 'spec.md', 'Specify'],
  ['plan', 'plan.md', 'Plan'],
  ['tasks', 'tasks.md', 'Tasks'],
])('judges %s alone, by its document or its rows', (name, document, type) => {
  const phasesOf = (files, ...steps) => {
    const rows = steps.map((step) => ({ event_type: type + step, timestamp: '2026-01-01' }));
    return overviewOf(missionFrom({ ...files, 'status.events.jsonl': logText(rows) })).phases;
  };
  const none = phasesOf({});
  expect(none[name]).toEqual({ status: 'pending', basis: 'document' });
  expect(phasesOf({ [document]: '' }, 'Started')).toEqual({
    ...none,
    [name]: { status: 'complete', basis: 'document' },
  });
  expect(phasesOf({}, 'Started')).toEqual({
    ...none,
    [name]: { status: 'in_progress', basis: 'log' },
  });
  expect(phasesOf({}, 'Started', 'Completed')).toEqual({
    ...none,
    [name]: { status: 'complete', basis: 'log' },
  });
});

it.each([
  [[], 'pending', 'pending'],
  [['planned', 'blocked', null], 'pending', 'pending'],
  [['planned', 'claimed'], 'in_progress', 'pending'],
  [['planned', 'canceled'], 'pending', 'pending'],
  [['in_progress', 'for_review'], 'in_progress', 'in_progress'],
  [['done', null], 'in_progress', 'in_progress'],
  [['for_review', 'in_review', 'canceled'], 'complete', 'in_progress'],
  [['approved', 'done'], 'complete', 'in_progress'],
  [['done', 'canceled'], 'complete', 'complete'],
])('with lanes %j, implement is %s and review %s', (lanes, implement, review) => {
  const { phases } = overviewOf(
    missionOf(lanes.map((lane, index) => ({ id: `WP0${index + 1}`, lane }))),
  );
  expect([phases.implement.status, phases.review.status]).toEqual([implement, review]);
});
