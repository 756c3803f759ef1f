import fc from 'fast-check';
import { logText, missionFiles, missionFrom, move } from '../support/index.js';

export const LANE_NAMES =
  'planned claimed in_progress for_review in_review approved done blocked canceled'.split(' ');

/** Whole seconds, so that spans are exact. */
export const second = (count) => new Date(Date.UTC(2026, 0, 1) + count * 1000);

/** One work package's rows, from steps of `[second, lane, fields]`. Each leaves the lane before it. */
export const rowsOf = (steps, wpId = 'WP01', firstIndex = 0) =>
  steps.map(([time, lane, fields], index) =>
    move(firstIndex + index, wpId, steps[index - 1]?.[1] ?? 'genesis', lane, {
      at: second(time).toISOString(),
      ...fields,
    }),
  );

export const IDS = ['WP01', 'WP02', 'WP03'];

export const missionWith = (rows, meta = {}, files = {}, ids = IDS) =>
  missionFrom({
    ...missionFiles(
      ids.map((id) => ({ id })),
      meta,
    ),
    'status.events.jsonl': logText(rows),
    ...files,
  });

export const lanesOf = ({ workPackages }) =>
  Object.fromEntries(workPackages.map(({ id, lane }) => [id, lane]));

const anySteps = fc
  .array(fc.tuple(fc.integer({ min: 1, max: 50 }), fc.constantFrom(...LANE_NAMES)), {
    maxLength: 12,
  })
  .map((steps) => {
    let time = 0;
    return steps.map(([wait, lane]) => [(time += wait), lane, { force: true, reason: 'Moved.' }]);
  });

/** The steps of each of {@link IDS}, all within 600 seconds. */
export const anyHistory = fc.tuple(anySteps, anySteps, anySteps);

export const missionAfter = (history) =>
  missionWith(history.flatMap((steps, index) => rowsOf(steps, IDS[index], index * 100)));

export const projectLanes = ({ missions }) =>
  Object.fromEntries(missions.map((mission) => [mission.folder, lanesOf(mission)]));

/** Applies changes to lanes by mission, and throws on one that does not start from where they stand. */
export function applyChanges(lanes, changes, project) {
  const next = structuredClone(lanes);
  for (const change of changes) {
    const { kind, mission, wpId, from, to } = change;
    const insist = (isRight) => {
      if (!isRight) throw new Error(`${JSON.stringify(change)} after ${JSON.stringify(next)}`);
    };
    if (kind === 'mission-added' || kind === 'mission-recovered') {
      insist(!next[mission]);
      next[mission] = projectLanes(project)[mission];
    } else if (kind === 'mission-removed' || kind === 'mission-unreadable')
      Reflect.deleteProperty(next, mission);
    else if (['wp-added', 'wp-moved', 'wp-removed'].includes(kind)) {
      insist(next[mission][wpId] === from && from !== to);
      if (to) next[mission][wpId] = to;
      else Reflect.deleteProperty(next[mission], wpId);
    }
  }
  return next;
}
