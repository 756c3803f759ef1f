import { groupBy } from '../collection/group.js';
import { isSameAgent, type Actor } from '../log/actor.js';
import { isAtWork } from '../log/rule-set.js';
import type { WPId } from '../log/wp-id.js';
import { listSome, quote, type Problem } from '../problem/problem.js';
import { checkoutsIn } from './checkouts.js';
import { LANES_FILE } from './layout.js';
import { isClosed, type ClosedLifecycle } from './lifecycle.js';
import type { Mission } from './mission.js';
import {
  awaitsClaim,
  hasUnknownDependencies,
  unmetIn,
  type UnmetDependencies,
} from './readiness.js';
import type { WorkPackage } from './work-package.js';

// When work on a work package may begin or resume. The gate of every write asks here, and so does `ready`.

/** The mission takes no new work. */
export type MissionClosed = Problem<'mission-closed', { readonly lifecycle: ClosedLifecycle }>;

/**
 * Someone else holds the work package, or is at work in its workspace. `holder` is empty when the
 * claim that was to be released has ended, and nobody has a new one.
 */
export type ClaimConflict = Problem<
  'claim-conflict',
  { readonly wpId: WPId; readonly holder: string }
>;

/** The mission's `lanes.json` cannot be read. */
export type LanesInvalid = Problem<'lanes-invalid', { readonly wpId: null }>;

/** Why work may not begin. */
export type NotClaimable =
  | UnmetDependencies
  | MissionClosed
  | ClaimConflict
  | Problem<'wp-file-unreadable', { readonly wpId: WPId }>;

/** `holder` is who would then have the work package. Null stands for anyone who has no other. */
type Objection<Refusal> = (wp: WorkPackage, holder: Actor | null) => Refusal | undefined;

export function closureOf({ lifecycle, slug }: Mission, wpId: string): MissionClosed | undefined {
  if (!isClosed(lifecycle)) return undefined;
  const message = `${slug} is ${lifecycle}, so ${wpId} takes no more work. Reopen the mission, or force the move.`;
  return { code: 'mission-closed', lifecycle, message };
}

export function unreadableLanes({ lanesFile, slug }: Mission): LanesInvalid | undefined {
  if (lanesFile !== 'unreadable') return undefined;
  const message = `The ${LANES_FILE} of ${slug} cannot be read, so nobody can tell where its code is. Repair it: the mission's diagnostics say what is wrong.`;
  return { code: 'lanes-invalid', wpId: null, message };
}

/** Keeps a second agent out of a checkout. It indexes the mission once. */
export function occupancyIn(mission: Mission): Objection<ClaimConflict> {
  const checkoutOf = checkoutsIn(mission);
  const atWork = groupBy(
    mission.workPackages.filter(({ lane }) => isAtWork(lane)),
    ({ id }) => checkoutOf(id),
  );
  return ({ id: wpId }, entrant) => {
    const checkout = checkoutOf(wpId);
    if (checkout === undefined) return undefined;
    const rival = atWork
      .get(checkout)
      ?.find(
        ({ id, claim }) => id !== wpId && !(claim && entrant && isSameAgent(claim.holder, entrant)),
      );
    if (!rival) return undefined;
    const holder = rival.claim?.holder ?? 'unknown';
    const message = `${wpId} shares ${checkout} with ${rival.id}, on which ${quote(holder)} is at work. Pick other work.`;
    return { code: 'claim-conflict', wpId, holder, message };
  };
}

function dependencyObjection(wp: WorkPackage, unmet: WPId[]): NotClaimable | undefined {
  const { id: wpId, file } = wp;
  const waits = (message: string) =>
    ({ code: 'dependencies-not-satisfied', wpId, unmet, message }) as const;
  if (file === null) {
    const message = `${wpId} has no file, so nobody can tell what it needs. Restore the file.`;
    return { code: 'wp-file-unreadable', wpId, message };
  }
  if (hasUnknownDependencies(wp))
    return waits(`${wpId} cannot start: its dependencies cannot be read. Repair ${file}.`);
  if (unmet.length === 0) return undefined;
  return waits(`${wpId} cannot start until these are approved or done: ${listSome(unmet)}.`);
}

/** What keeps a work package out of `claimed` and `in_progress`. It indexes the mission once. */
export function entryObjectionIn(mission: Mission): Objection<NotClaimable> {
  const [unmet, occupancy] = [unmetIn(mission), occupancyIn(mission)];
  return (wp, holder) =>
    closureOf(mission, wp.id) ?? dependencyObjection(wp, unmet(wp)) ?? occupancy(wp, holder);
}

/** Those that an agent with no other work can claim now. */
export function readyWorkPackages(mission: Mission): WorkPackage[] {
  const waiting = mission.workPackages.filter(awaitsClaim);
  if (waiting.length === 0 || mission.archived || unreadableLanes(mission)) return [];
  const objection = entryObjectionIn(mission);
  return waiting.filter((wp) => !objection(wp, null));
}
