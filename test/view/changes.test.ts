import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { changesBetween } from 'worklanes';
import { note, wpFile } from '../support/index.js';
import {
  anyHistory,
  applyChanges,
  missionAfter,
  missionWith,
  projectLanes,
  rowsOf,
} from './histories.js';

const mission = '001-demo';
const ROWS = rowsOf([
  [0, 'planned'],
  [1, 'claimed'],
]);
const [planned, claimed] = [missionWith(ROWS.slice(0, 1)), missionWith(ROWS)];
const kindsOf = (before, after) => changesBetween(before, after).map(({ kind }) => kind);
const project = (missions, ...broken) => ({
  missions,
  diagnostics: broken.map((folder) => ({ folder })),
});

describe('two missions', () => {
  it('gives a move, and the lifecycle that follows', () => {
    expect(changesBetween(planned, claimed)).toEqual([
      { kind: 'wp-moved', mission, wpId: 'WP01', from: 'planned', to: 'claimed' },
      { kind: 'lifecycle-changed', mission, from: 'planned', to: 'active' },
    ]);
  });

  it('gives work packages that come and go', () => {
    expect(changesBetween(claimed, missionWith(ROWS, {}, {}, ['WP01', 'WP02', 'WP04']))).toEqual([
      { kind: 'wp-added', mission, wpId: 'WP04', to: 'genesis' },
      { kind: 'wp-removed', mission, wpId: 'WP03', from: 'genesis' },
    ]);
  });

  it.each([
    ['a note', 'wp-updated', [[...ROWS, note(5, 'WP01', { note: 'Hello.' })]]],
    [
      'a dependency',
      'wp-updated',
      [ROWS, {}, { 'tasks/WP02-part.md': wpFile({ id: 'WP02', deps: ['WP01'] }) }],
    ],
    ['a name', 'mission-updated', [ROWS, { friendly_name: 'Shed' }]],
    ['a document', 'mission-updated', [ROWS, {}, { 'research.md': '' }]],
    [
      'a milestone',
      'mission-updated',
      [[...ROWS, { event_type: 'PlanCompleted', timestamp: '2026-01-02' }]],
    ],
  ])('calls %s %s', (_, kind, parts) => {
    expect(kindsOf(claimed, missionWith(...parts))).toEqual([kind]);
  });
});

describe('two projects', () => {
  const states = { absent: project([]), read: project([planned]), broken: project([], mission) };

  it.each([
    ['absent', 'read', ['mission-added']],
    ['absent', 'broken', ['mission-unreadable']],
    ['read', 'absent', ['mission-removed']],
    ['read', 'broken', ['mission-unreadable']],
    ['broken', 'read', ['mission-recovered']],
    ['broken', 'absent', ['mission-removed']],
    ['broken', 'broken', []],
  ])('from %s to %s gives %j', (before, after, kinds) => {
    expect(changesBetween(states[before], states[after])).toEqual(
      kinds.map((kind) => ({ kind, mission })),
    );
  });

  it('tells a mission from an archived one of the same name', () => {
    const archived = { ...claimed, archived: true, directory: 'kitty-specs/archive/001-demo' };
    const both = project([planned, archived]);
    expect(kindsOf(both, project([archived]))).toEqual(['mission-removed']);
    expect(kindsOf(project([archived]), both)).toEqual(['mission-added']);
    expect(kindsOf(both, project([archived], mission))).toEqual(['mission-unreadable']);
    expect(kindsOf(project([claimed]), project([archived]))).toEqual(['mission-updated']);
  });

  const anyProject = fc
    .dictionary(fc.constantFrom('a', 'b', 'c'), fc.option(anyHistory), { maxKeys: 3 })
    .map((histories) => {
      const folders = Object.keys(histories);
      return project(
        folders
          .filter((folder) => histories[folder])
          .map((folder) => ({ ...missionAfter(histories[folder]), folder, directory: folder })),
        ...folders.filter((folder) => !histories[folder]),
      );
    });

  it('finds nothing between a project and its copy, and leads from any lanes to any others', () => {
    fc.assert(
      fc.property(anyProject, anyProject, (before, after) => {
        expect(changesBetween(before, before)).toEqual([]);
        expect(changesBetween(before, JSON.parse(JSON.stringify(before)))).toEqual([]);
        expect(applyChanges(projectLanes(before), changesBetween(before, after), after)).toEqual(
          projectLanes(after),
        );
      }),
    );
  });
});
