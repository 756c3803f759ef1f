/** Rows as the log spells them, for tests, benchmarks and checks. */

export type Fields = Record<string, unknown>;

/** A valid ULID that sorts by `index`. */
export const eventId = (index: number) => `01K${String(index).padStart(23, '0')}`;

export const timeAt = (second: number) =>
  new Date(Date.UTC(2026, 0, 1) + second * 1000).toISOString().replace('.000Z', '.000001+00:00');

export function move(
  index: number,
  wpId: string,
  from: string,
  to: string,
  extra: Fields = {},
): Fields {
  return {
    actor: 'ann',
    at: timeAt(index),
    event_id: eventId(index),
    execution_mode: 'worktree',
    force: false,
    from_lane: from,
    mission_slug: '001-demo',
    to_lane: to,
    wp_id: wpId,
    ...extra,
  };
}

export function note(index: number, wpId: string, delta: Fields, extra: Fields = {}): Fields {
  return {
    actor: 'ann',
    at: timeAt(index),
    delta,
    event_id: eventId(index),
    kind: 'annotation',
    wp_id: wpId,
    ...extra,
  };
}

export const logText = (rows: readonly Fields[]) =>
  rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export interface WPSketch {
  readonly id: string;
  /** Null or absent: the log has no row for it. */
  readonly lane?: string | null;
  readonly deps?: readonly string[];
  readonly subtasks?: readonly string[];
}

export function wpFile({ id, deps = [], subtasks = [] }: WPSketch): string {
  return `---\nwork_package_id: ${id}\ntitle: Part ${id}\ndependencies: ${JSON.stringify(deps)}\nsubtasks: ${JSON.stringify(subtasks)}\n---\n\n# ${id}\n`;
}

export const MISSION_ID = '01KQQSCWP7HAJRR93F98AESKH4';

/** The files of a mission with one row for each work package, for states that `worklanes/testing` would refuse. */
export function missionFiles(wps: readonly WPSketch[], meta: Fields = {}): Record<string, string> {
  return {
    'meta.json': JSON.stringify({
      mission_slug: '001-demo',
      mission_id: MISSION_ID,
      target_branch: 'main',
      ...meta,
    }),
    'spec.md': '# Spec\n',
    'plan.md': '# Plan\n',
    'tasks.md': '# Tasks\n',
    'status.events.jsonl': logText(
      wps.flatMap(({ id, lane }, index) => (lane ? [move(index, id, 'genesis', lane)] : [])),
    ),
    ...Object.fromEntries(wps.map((wp) => [`tasks/${wp.id}-part.md`, wpFile(wp)])),
  };
}
