import { err, ok, type Result } from 'neverthrow';
import {
  actorOf,
  isAnonymous,
  isSameAgent,
  latestImplementer,
  partsOf,
  type Actor,
} from '../log/actor.js';
import { appliedTransitions } from '../log/history.js';
import { actorName } from '../log/rows.js';
import { isClaim, isRollback } from '../log/rule-set.js';
import type { WPId } from '../log/wp-id.js';
import type { Mission } from '../mission/mission.js';
import type { WorkPackage } from '../mission/work-package.js';
import { quote, type Problem } from '../problem/problem.js';
import { isBlank } from '../text/text.js';

/** Someone else holds the work package. */
export type ClaimConflict = Problem<
  'claim-conflict',
  { readonly wpId: WPId; readonly holder: string }
>;

function conflict({ id, lane }: WorkPackage, held: Actor): Result<never, ClaimConflict> {
  const { model, profile } = partsOf(held);
  const holder =
    typeof held === 'string'
      ? held
      : [actorName(held), model, profile].join(':').replace(/:+$/, '');
  return err({
    code: 'claim-conflict',
    wpId: id,
    holder,
    message: `${id} is ${lane}, held by ${quote(holder)}. Pick other work.`,
  });
}

/** Whether an actor may go on with work that is claimed or in progress. */
export function checkImplementer(
  mission: Mission,
  wp: WorkPackage,
  actor: Actor,
): Result<void, ClaimConflict> {
  const rows = appliedTransitions(mission.log, wp.id);
  const [last, previous] = [rows.at(-1), rows.at(-2)];
  if (!last || isAnonymous(last.actor)) return ok();
  const implementer = latestImplementer(rows);
  if (isRollback(last) && implementer !== null && isSameAgent(implementer, actor)) return ok();
  // The claim may name a profile that the move after it leaves out.
  const claim =
    previous && isClaim(previous) && isSameAgent(actorOf(previous), actorOf(last))
      ? [previous]
      : [];
  const rival = [...claim, last].map(actorOf).find((holder) => !isSameAgent(holder, actor));
  return rival === undefined ? ok() : conflict(wp, rival);
}

/** Whether an actor may go on with a review that is under way. */
export function checkReviewer(
  mission: Mission,
  wp: WorkPackage,
  actor: Actor,
): Result<void, ClaimConflict> {
  const last = appliedTransitions(mission.log, wp.id).at(-1);
  if (!last || isBlank(last.actor)) return ok();
  const holder = actorOf(last);
  const isHeld = wp.status?.role === 'reviewer' || isSameAgent(wp.runtimeAgent ?? '', holder);
  return isHeld && !isSameAgent(holder, actor) ? conflict(wp, holder) : ok();
}
