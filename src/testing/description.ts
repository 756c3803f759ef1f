import { groupBy } from '../collection/group.js';
import type { DisplayLane } from '../lane/lane.js';
import type { SubtaskStatus } from '../log/rows.js';
import { LANES_FILE, META_FILE, TASKS_FILE, TASKS_FOLDER } from '../mission/layout.js';

/** One work package of a test mission. */
export interface TestWorkPackage {
  readonly lane: DisplayLane;
  readonly title?: string | undefined;
  readonly dependencies?: readonly string[] | undefined;
  /** Who holds it: the reviewer in `in_review`, and the implementer while it is at work or blocked. */
  readonly holder?: string | undefined;
  /** Their ids, which are done once the work is submitted; or the status of each. */
  readonly subtasks?: readonly string[] | Readonly<Record<string, SubtaskStatus>> | undefined;
  /** Such as `lane-a`. Naming any gives the mission a `lanes.json`. */
  readonly workspace?: string | undefined;
}

/** Each work package by its id, such as `WP01`. A lane alone will do. */
export type TestWorkPackages = Readonly<Record<string, DisplayLane | TestWorkPackage>>;

/** What a test mission has besides its work packages. */
export interface TestMissionOptions {
  /** Its folder under `kitty-specs`. `001-test` by default. */
  readonly folder?: string | undefined;
  /** Keys for its `meta.json`, such as `target_branch`. */
  readonly meta?: Readonly<Record<string, unknown>> | undefined;
  /** Such as `4.0.0`. Without one, the project counts as 3.2. */
  readonly specKittyVersion?: string | undefined;
}

export interface Described extends TestWorkPackage {
  readonly id: string;
  readonly subtaskIds: readonly string[];
  readonly statuses: Readonly<Record<string, SubtaskStatus>>;
}

const isList = (value: unknown): value is readonly string[] => Array.isArray(value);

export function describe(workPackages: TestWorkPackages): Described[] {
  return Object.entries(workPackages).map(([id, given]) => {
    const wp: TestWorkPackage = typeof given === 'string' ? { lane: given } : given;
    const { subtasks = [] } = { ...wp };
    return isList(subtasks)
      ? { ...wp, id, subtaskIds: subtasks, statuses: {} }
      : { ...wp, id, subtaskIds: Object.keys(subtasks), statuses: subtasks };
  });
}

/** JSON is YAML too, and keeps any text as text. */
function wpFile({ id, title = `Part ${id}`, dependencies = [], subtaskIds }: Described): string {
  const keys = { work_package_id: id, title, dependencies, subtasks: subtaskIds };
  const lines = Object.entries(keys).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  return `---\n${lines.join('')}---\n`;
}

function lanesOf(wps: readonly Described[]) {
  const workspaceOf = new Map(wps.map(({ id, workspace }) => [id, workspace]));
  return [...groupBy(wps, ({ workspace }) => workspace)].flatMap(([name, members]) => {
    const needed = members.flatMap(({ dependencies = [] }) =>
      dependencies.map((id) => workspaceOf.get(id)),
    );
    const others = [...new Set(needed)].filter((other) => other !== undefined && other !== name);
    return name === undefined
      ? []
      : { lane_id: name, wp_ids: members.map(({ id }) => id), depends_on_lanes: others };
  });
}

/** The files that planning leaves in a mission's folder. */
export function plannedFiles(wps: readonly Described[], meta: object): Record<string, string> {
  const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`;
  const lanes = lanesOf(wps);
  return {
    [META_FILE]: json(meta),
    'spec.md': '# Specification\n',
    'plan.md': '# Plan\n',
    [TASKS_FILE]: '# Tasks\n',
    ...(lanes.length > 0 && { [LANES_FILE]: json({ version: 1, lanes }) }),
    ...Object.fromEntries(wps.map((wp) => [`${TASKS_FOLDER}/${wp.id}-part.md`, wpFile(wp)])),
  };
}
