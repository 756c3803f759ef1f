import { isSameJson } from '../collection/differences.js';
import { groupBy } from '../collection/group.js';
import type { Lane } from '../lane/lane.js';
import type { WPId } from '../log/wp-id.js';
import type { Lifecycle } from '../mission/lifecycle.js';
import type { Mission } from '../mission/mission.js';

/** One difference between two readings. `mission` is the name of the mission's folder. */
export type BoardChange = { readonly mission: string } &
  /** `mission-recovered` was unreadable before. `mission-updated` is any other difference. */
  (
    | {
        readonly kind:
          | 'mission-added'
          | 'mission-removed'
          | 'mission-unreadable'
          | 'mission-recovered'
          | 'mission-updated';
      }
    | { readonly kind: 'lifecycle-changed'; readonly from: Lifecycle; readonly to: Lifecycle }
    | { readonly kind: 'wp-added'; readonly wpId: WPId; readonly to: Lane }
    | { readonly kind: 'wp-removed'; readonly wpId: WPId; readonly from: Lane }
    | { readonly kind: 'wp-moved'; readonly wpId: WPId; readonly from: Lane; readonly to: Lane }
    /** Its lane is the same, but its file or its status is not. A watcher also sees its prompt and reviews. */
    | { readonly kind: 'wp-updated'; readonly wpId: WPId }
  );

/** What {@link changesBetween} needs of a project. */
export interface ProjectMissions {
  readonly missions: readonly Mission[];
  readonly diagnostics: readonly { readonly folder: string }[];
}

function wpChanges(before: Mission, after: Mission): BoardChange[] {
  const mission = after.folder;
  const left = new Map(before.workPackages.map((wp) => [wp.id, wp]));
  const changes = after.workPackages.flatMap((wp): BoardChange[] => {
    const { id: wpId, lane: to } = wp;
    const old = left.get(wpId);
    left.delete(wpId);
    if (!old) return [{ kind: 'wp-added', mission, wpId, to }];
    if (old.lane !== to) return [{ kind: 'wp-moved', mission, wpId, from: old.lane, to }];
    return isSameJson(old, wp) ? [] : [{ kind: 'wp-updated', mission, wpId }];
  });
  return [
    ...changes,
    ...[...left.values()].map(({ id, lane }): BoardChange => ({
      kind: 'wp-removed',
      mission,
      wpId: id,
      from: lane,
    })),
  ];
}

function missionChanges(before: Mission, after: Mission): BoardChange[] {
  if (before === after) return [];
  const mission = after.folder;
  const changes = wpChanges(before, after);
  if (before.lifecycle !== after.lifecycle)
    changes.push({
      kind: 'lifecycle-changed',
      mission,
      from: before.lifecycle,
      to: after.lifecycle,
    });
  const ownOf = ({ meta, documents, archived, lanesFile, workspacePlan }: Mission) => [
    meta,
    documents,
    archived,
    lanesFile,
    workspacePlan,
  ];
  // Where the log came from, and what is wrong in it, differ between any two commits.
  const isUpdated =
    !isSameJson(ownOf(before), ownOf(after)) ||
    (changes.length === 0 && !isSameJson(before.log, after.log));
  return isUpdated ? [...changes, { kind: 'mission-updated', mission }] : changes;
}

/** A mission that polling kept is the same object on both sides, and needs no comparing. */
function sideOf({ missions, diagnostics }: ProjectMissions, other: ProjectMissions) {
  const shared = new Set(other.missions);
  const own = missions.filter((mission) => !shared.has(mission));
  return {
    missions: groupBy(own, ({ folder }) => folder),
    unreadable: new Set(diagnostics.map(({ folder }) => folder)),
  };
}

/** An archived mission may share its folder's name with another, so equal directories pair first. */
function pairUp(earlier: readonly Mission[], later: readonly Mission[]) {
  const twinIn = (missions: readonly Mission[], { directory }: Mission) =>
    missions.find((other) => other.directory === directory);
  const others = earlier.filter((mission) => !twinIn(later, mission));
  return later.map((mission) => [twinIn(earlier, mission) ?? others.shift(), mission] as const);
}

function projectChanges(before: ProjectMissions, after: ProjectMissions): BoardChange[] {
  const [old, now] = [sideOf(before, after), sideOf(after, before)];
  const folders = new Set([
    ...now.missions.keys(),
    ...now.unreadable,
    ...old.missions.keys(),
    ...old.unreadable,
  ]);
  return [...folders].flatMap((mission): BoardChange[] => {
    const [earlier = [], later = []] = [old.missions.get(mission), now.missions.get(mission)];
    const [wasBroken, isBroken] = [old.unreadable.has(mission), now.unreadable.has(mission)];
    const arrival = wasBroken && !isBroken ? 'mission-recovered' : 'mission-added';
    const changes = pairUp(earlier, later).flatMap(([was, is]): BoardChange[] =>
      was ? missionChanges(was, is) : [{ kind: arrival, mission }],
    );
    if (isBroken && !wasBroken) return [...changes, { kind: 'mission-unreadable', mission }];
    const isGone = earlier.length + Number(wasBroken) > later.length + Number(isBroken);
    return isGone ? [...changes, { kind: 'mission-removed', mission }] : changes;
  });
}

/**
 * What differs between two readings of one mission, or of one project.
 *
 * @example
 * ```ts
 * import { changesBetween, missionAt } from 'worklanes';
 * import { readMission } from 'worklanes/node';
 *
 * const read = await readMission('kitty-specs/001-garden-shed');
 * if (read.isErr()) throw new Error(read.error.message);
 * const mission = read.value;
 * const changes = changesBetween(missionAt(mission, '2026-10-05T09:15:00Z'), mission);
 * console.log(changes.some(({ kind }) => kind === 'wp-moved')); // true
 * ```
 */
export function changesBetween<T extends Mission | ProjectMissions>(
  before: T,
  after: NoInfer<T>,
): BoardChange[] {
  return 'missions' in before
    ? projectChanges(before, after as ProjectMissions)
    : missionChanges(before, after as Mission);
}
