import { buildMission, planRejection, planWrite, workPackageOf } from 'worklanes';
import { codeOf, missionFiles, must, stamps } from './index.js';

export const HEAD = 'a'.repeat(40);

/** `lanes.json` for workspaces that are given as `{ 'lane-a': ['WP01'] }`. */
export const lanesJson = (workspaces, dependsOn = {}) =>
  JSON.stringify({
    lanes: Object.entries(workspaces).map(([id, ids]) => ({
      lane_id: id,
      wp_ids: ids,
      depends_on_lanes: dependsOn[id],
    })),
  });

/** A mission in memory, whose log grows with each write that the planner accepts. Each write gives its code. */
export function play(
  wps,
  {
    meta,
    lanes,
    dependsOn,
    version,
    files: extra,
    facts: clock = stamps(),
    headOf = () => HEAD,
  } = {},
) {
  const files = {
    ...missionFiles(
      wps.map((wp) => ({ lane: 'planned', ...wp })),
      meta,
    ),
    ...(lanes && { 'lanes.json': lanesJson(lanes, dependsOn) }),
    ...extra,
  };
  const built = new Map();
  const mission = () => {
    const key = Object.values(files).join();
    const read =
      built.get(key) ??
      must(buildMission({ directory: 'kitty-specs/001-demo', files, specKittyVersion: version }));
    built.set(key, read);
    return read;
  };
  const plan = (request) =>
    (request.kind === 'reject' ? planRejection : planWrite)(mission(), request, {
      ...clock,
      headOf,
      existingFiles: [],
    });
  const write = (kind, actor, wpId = 'WP01', fields = {}) => {
    const planned = plan({ kind, wpId, actor, reviewer: actor, ...fields });
    if (planned.isOk()) files['status.events.jsonl'] += planned.value.text;
    return codeOf(planned);
  };
  const wp = (id = 'WP01') => workPackageOf(mission(), id);
  const move = (actor, to, wpId, fields) => write('move', actor, wpId, { to, ...fields });
  return {
    files,
    mission,
    plan,
    write,
    wp,
    move,
    force: (actor, to, wpId, fields) =>
      move(actor, to, wpId, { force: true, reason: 'Needed.', ...fields }),
    start: (actor, wpId, fields) => write('start-implementation', actor, wpId, fields),
    submit: (actor, wpId, subtasks) => write('submit', actor, wpId, { subtasks }),
    review: (actor, wpId) => write('start-review', actor, wpId),
    approve: (actor, wpId, reference) => write('approve', actor, wpId, { reference }),
    reject: (actor, wpId) => write('reject', actor, wpId, { feedback: 'Fix it.' }),
    annotate: (actor, delta, wpId) => write('annotate', actor, wpId, { delta }),
    release: (wpId, claim = wp(wpId).claim?.eventId) =>
      write('release', 'boss', wpId, { reason: 'Gone.', claim }),
  };
}

/** Asserts that writes which only set the scene were accepted. */
export function given(...codes) {
  if (codes.some((code) => code !== 'ok'))
    throw new Error(`The scene was refused: ${codes.join()}`);
}

export const verdict = (word) => ({
  reviewResult: { reviewer: 'rex', verdict: word, reference: 'PR 7' },
});
