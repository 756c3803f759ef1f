import { Lane } from '../lane/lane.js';
import { wpStateFor } from '../lane/state.js';
import { appliedTransitions, rowsByWP } from '../log/history.js';
import { isRollback } from '../log/rule-set.js';
import type { WPId } from '../log/wp-id.js';
import type { Problem } from '../problem/problem.js';
import { instantOf, invalidTime, type Time } from '../time/instant.js';
import { selfApprovalIn, type SelfApproval } from './approval.js';
import type { Mission } from './mission.js';
import type { WorkPackage } from './work-package.js';

/**
 * A review that needs someone's attention. The code `invalid-request` says instead that `now` is
 * not a valid time.
 */
export type ReviewAlert =
  | (Problem<'verdict-stale' | 'verdict-missing'> & { readonly wpId: WPId })
  | SelfApproval
  /** `minutes` is the review's age, rounded down. */
  | (Problem<'review-stalled'> & { readonly wpId: WPId; readonly minutes: number })
  | Problem<'invalid-request'>;

/** When reviews are judged, and how long one may take. */
export interface ReviewAlertOptions {
  readonly now: Time;
  /** 30 by default, as in Spec Kitty. */
  readonly stallMinutes?: number | undefined;
}

export function hasStaleVerdict({ state, verdict }: WorkPackage): boolean {
  return state.isMergeReady && verdict === 'changes_requested';
}

export function hasCompleteOverride({ status }: WorkPackage): boolean {
  return Boolean(status?.review && Object.values(status.review).every(Boolean));
}

function selfApprovalsOf({ workPackages, log }: Mission): SelfApproval[] {
  const rowsOf = rowsByWP(log);
  return workPackages.flatMap(({ id, state }) => {
    const rows = state.isMergeReady ? rowsOf.get(id) : undefined;
    return (rows && selfApprovalIn(rows)) ?? [];
  });
}

const timeOf = (time: unknown) => Date.parse(instantOf(time) ?? '');

/**
 * Finds reviews that have run too long, and merge-ready work whose latest verdict is a rejection,
 * was skipped by force, or came from its implementer. An override does not hide a stale verdict.
 */
export function reviewAlertsOf(
  mission: Mission,
  { now, stallMinutes = 30 }: ReviewAlertOptions,
): ReviewAlert[] {
  const nowMs = timeOf(now);
  const alerts = mission.workPackages.flatMap((wp): ReviewAlert[] => {
    const { id: wpId, lane, status } = wp;
    if (hasStaleVerdict(wp)) {
      return [
        {
          code: 'verdict-stale',
          wpId,
          message: `${wpId} is ${lane}, but its latest verdict asks for changes.`,
        },
      ];
    }
    if (wp.state.isMergeReady && wp.verdict === null && status?.reviewResult === null) {
      return [
        {
          code: 'verdict-missing',
          wpId,
          message: `${wpId} is ${lane}, but it left review without a verdict.`,
        },
      ];
    }
    const age = lane === Lane.InReview ? (nowMs - timeOf(status?.lastTransitionAt)) / 60_000 : NaN;
    const minutes = Math.trunc(age);
    return age > stallMinutes
      ? [
          {
            code: 'review-stalled',
            wpId,
            minutes,
            message: `${wpId} has been in review for ${minutes} minutes.`,
          },
        ]
      : [];
  });
  alerts.push(...selfApprovalsOf(mission));
  return Number.isNaN(nowMs) ? [invalidTime('now', now), ...alerts] : alerts;
}

/** Whether a move would force work past the rejection that has just sent it back. */
export function isArbiterOverride(
  mission: Mission,
  move: { readonly wpId: string; readonly to: Lane; readonly force?: boolean | undefined },
): boolean {
  const skipsRework =
    move.to === Lane.Claimed || move.to === Lane.ForReview || move.to === Lane.Approved;
  if (move.force !== true || !skipsRework) return false;
  const last = appliedTransitions(mission.log, move.wpId).at(-1);
  return (
    last !== undefined && isRollback(last) && wpStateFor(last.to).progressBucket === 'not_started'
  );
}
