// What the terminal board and the dashboard say to someone who has never read a log.
import { Lane, nextStep, unmetDependencies } from 'worklanes';
import type { Mission, MissionDiagnostic, WorkPackage } from 'worklanes';

export const LANE_NAMES: Record<Lane, string> = {
  [Lane.Genesis]: 'unscheduled',
  [Lane.Uninitialized]: 'unscheduled',
  [Lane.Planned]: 'planned',
  [Lane.Claimed]: 'claimed',
  [Lane.InProgress]: 'in progress',
  [Lane.ForReview]: 'submitted',
  [Lane.InReview]: 'in review',
  [Lane.Approved]: 'approved',
  [Lane.Done]: 'done',
  [Lane.Blocked]: 'blocked',
  [Lane.Canceled]: 'canceled',
};

/** A migration signs its rows with the name of its function. */
export const actorName = (actor: string) => (actor.startsWith('migration:') ? 'migration' : actor);

/** What a work package waits for, or else who has it. `ready` is from the mission's board. */
export function remarkOn(mission: Mission, wp: WorkPackage, ready: readonly WorkPackage[]): string {
  if (ready.includes(wp)) return 'ready to claim';
  if (wp.state.isTerminal || wp.state.isMergeReady) return '';
  const unmet = unmetDependencies(mission, wp);
  if (wp.state.progressBucket !== 'not_started') return actorName(wp.status?.actor ?? '');
  return unmet.length > 0 ? `waits for ${unmet.join(', ')}` : '';
}

export function describeNextStep(mission: Mission): string {
  const { reason, wpId, message } = nextStep(mission);
  return wpId !== null && reason === 'not-finalized' ? `${wpId} is not scheduled yet.` : message;
}

export function describeDiagnostic(diagnostic: MissionDiagnostic): string {
  if (diagnostic.code === 'row-set-aside')
    return `A move of ${diagnostic.wpId} clashes with another and does not count. Repeat it if it should stand.`;
  if (diagnostic.code === 'merged-over-rejection')
    return `${diagnostic.wpId} was both merged and rejected. Check whether the feedback still applies.`;
  return diagnostic.message;
}
