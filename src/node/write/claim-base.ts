import { wpStateFor } from '../../lane/state.js';
import { isAtWork } from '../../log/rule-set.js';
import type { EventLog } from '../../log/rows.js';
import { checkoutsIn, MAIN_CHECKOUT } from '../../mission/checkouts.js';
import type { Mission } from '../../mission/mission.js';
import type { Checkout } from '../git/directory.js';
import { git } from '../git/run.js';

/**
 * Spec Kitty 4 submits work that has no branch of its own only if a ref says where it began. An
 * existing ref stays, so that rework counts from the first claim.
 */
export async function updateClaimBases({ path }: Checkout, mission: Mission, rows: EventLog) {
  if (mission.dialect !== '4') return;
  const checkoutOf = checkoutsIn(mission);
  for (const [wpId, to] of new Map(rows.transitions.map((row) => [row.wpId, row.to]))) {
    if (checkoutOf(wpId) !== MAIN_CHECKOUT) continue;
    const ref = `refs/spec-kitty/wp-base/${mission.slug}/${wpId}`;
    if (isAtWork(to)) await git(path, ['update-ref', ref, 'HEAD', '']);
    else if (wpStateFor(to).isTerminal) await git(path, ['update-ref', '-d', ref]);
  }
}
