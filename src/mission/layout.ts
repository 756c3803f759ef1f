export const MISSIONS_FOLDER = 'kitty-specs';
export const META_FILE = 'meta.json';
export const LOG_FILE = 'status.events.jsonl';
export const SNAPSHOT_FILE = 'status.json';
export const LANES_FILE = 'lanes.json';
export const TASKS_FILE = 'tasks.md';
export const TASKS_FOLDER = 'tasks';

/** A folder that holds none of these is no mission. */
export const MISSION_ENTRIES: readonly string[] = [
  ...[META_FILE, LOG_FILE, SNAPSHOT_FILE, TASKS_FILE, TASKS_FOLDER],
  ...['spec.md', 'plan.md'],
];

/** Whether a mission's folder is one level too deep, as in `kitty-specs/archive/001-lantern`. */
export function isArchivePath(directory: string): boolean {
  const steps = directory.split(/[\\/]+/).filter((step) => step !== '');
  return steps.at(-3) === MISSIONS_FOLDER && steps.at(-2) !== MISSIONS_FOLDER;
}
