import { inListOrder, type Mission } from '../mission/mission.js';
import type { Problem } from '../problem/problem.js';

// What a read may see while another process is in the middle of a write.

type Unreadable = Problem & { readonly folder: string; readonly damage?: string };

interface Listing {
  readonly missions: readonly Mission[];
  readonly diagnostics: readonly Unreadable[];
}

/** How long a log may end in half a row before it counts as damaged. */
const TORN_GRACE_MS = 3000;

/** Each of these falls when a file is removed or cut short. */
const SIZES: readonly ((mission: Mission) => number)[] = [
  ({ log }) => log.transitions.length + log.annotations.length + log.milestones.length,
  ({ workPackages }) => workPackages.filter(({ file }) => file).length,
  ({ workPackages }) => workPackages.filter(({ metadata }) => metadata).length,
  ({ documents }) => documents.length,
  ({ meta }) => Object.keys(meta).length,
  ({ workspacePlan }) => Number(workspacePlan !== null),
];

/** Whether a mission, a file or a row has gone, or can no longer be read. */
export function hasLost(before: Listing, after: Listing): boolean {
  const later = new Map(after.missions.map((mission) => [mission.directory, mission]));
  const hasShrunk = (was: Mission) => {
    const is = later.get(was.directory);
    return is !== was && (!is || SIZES.some((sizeOf) => sizeOf(is) < sizeOf(was)));
  };
  return after.diagnostics.length > before.diagnostics.length || before.missions.some(hasShrunk);
}

const isTorn = (error: Unreadable) => error.damage === 'torn';

const placeOf = ({ file, line }: Unreadable) => JSON.stringify([file, line]);

/** Keeps a mission whose log ends in half a row as it was last shown, until its grace is over. `now` is in milliseconds. */
export function tornRowGrace() {
  let deadlines = new Map<string, number>();
  return <Project extends Listing>(shown: Project, read: Project, now: number): Project => {
    const deadlineOf = (error: Unreadable) => deadlines.get(placeOf(error)) ?? now + TORN_GRACE_MS;
    const torn = read.diagnostics.filter(isTorn);
    deadlines = new Map(torn.map((error) => [placeOf(error), deadlineOf(error)]));
    const isShown = ({ folder }: Unreadable) =>
      shown.diagnostics.some((error) => error.folder === folder);
    const excused = torn.filter((error) => now < deadlineOf(error) && !isShown(error));
    if (excused.length === 0) return read;
    const kept = shown.missions.filter(
      ({ folder, directory }) =>
        excused.some((error) => error.folder === folder) &&
        !read.missions.some((mission) => mission.directory === directory),
    );
    return {
      ...read,
      missions: [...read.missions, ...kept].sort(inListOrder),
      diagnostics: read.diagnostics.filter((error) => !excused.includes(error)),
    };
  };
}
