import { Lane } from '../lane/lane.js';
import { wpStateFor } from '../lane/state.js';
import { appliedByWP } from '../log/history.js';
import type { TransitionRow } from '../log/rows.js';
import type { WPId } from '../log/wp-id.js';
import type { Problem } from '../problem/problem.js';
import { checkoutsIn, hasOneCheckout, MAIN_CHECKOUT } from './checkouts.js';
import { LANES_FILE } from './layout.js';
import { isStarted } from './lifecycle.js';
import type { Mission } from './mission.js';
import { withoutCanceled } from './readiness.js';
import type { WorkPackage } from './work-package.js';

type CanceledWork = Problem<'canceled-work-in-workspace', { readonly wpId: WPId }>;

/** Spec Kitty 4's record that someone has checked that the code is gone. */
const ATTESTATION = 'canceled_superseded';

/** Whether a merge would take in what was committed for a canceled work package. */
function landingIn(mission: Mission): (wp: WorkPackage, rows: readonly TransitionRow[]) => boolean {
  if (mission.lanesFile === 'unreadable' || hasOneCheckout(mission)) return () => true;
  const checkoutOf = checkoutsIn(mission);
  // Spec Kitty 4 skips a workspace whose work was all canceled with a reason, and 3.2 skips none.
  const merged = new Set(
    mission.workPackages
      .filter(({ cancellation }) => mission.dialect === '3.2' || !cancellation?.isByOperator)
      .map(({ id }) => checkoutOf(id)),
  );
  const builtOn = new Set(withoutCanceled(mission).flatMap(({ dependencies }) => dependencies));
  return ({ id }, rows) => {
    const checkout = checkoutOf(id);
    if (checkout === undefined || checkout === MAIN_CHECKOUT) return false;
    const wasApproved = rows.some(({ to }) => wpStateFor(to).isMergeReady);
    return merged.has(checkout) || (wasApproved && builtOn.has(id));
  };
}

export function canceledWorkBlockers(mission: Mission): CanceledWork[] {
  const canceled = mission.workPackages.filter(({ lane }) => lane === Lane.Canceled);
  if (canceled.length === 0) return [];
  const [applied, wouldLand] = [appliedByWP(mission.log), landingIn(mission)];
  const then = hasOneCheckout(mission)
    ? `cancel it again by force with the policyMetadata { attestation: "${ATTESTATION}" }`
    : `take it out of ${LANES_FILE}`;
  return canceled
    .filter((wp) => {
      const rows = applied.get(wp.id) ?? [];
      const hasBegun = rows.some(({ from, to }) => isStarted(from) || isStarted(to));
      return (
        hasBegun && rows.at(-1)?.policyMetadata?.attestation !== ATTESTATION && wouldLand(wp, rows)
      );
    })
    .map(({ id }) => ({
      code: 'canceled-work-in-workspace',
      wpId: id,
      message: `${id} was canceled after work on it began, and its code would be merged. Drop its commits, and ${then}.`,
    }));
}
