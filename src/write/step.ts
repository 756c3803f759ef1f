import { err, ok, type Result } from 'neverthrow';
import type { DisplayLane, Lane } from '../lane/lane.js';
import type { NextLane } from '../lane/table.js';
import { encodeDelta } from '../log/encode-row.js';
import type { AnnotationDelta } from '../log/rows.js';
import { isClosed } from '../mission/lifecycle.js';
import type { Mission } from '../mission/mission.js';
import { hasUnknownDependencies, unmetDependencies } from '../mission/readiness.js';
import type { WorkPackage } from '../mission/work-package.js';
import { listSome } from '../problem/problem.js';
import { isMapping } from '../schema/mapping.js';
import type { NotClaimable } from './refusal.js';
import type { MoveFields, WPRequest } from './requests.js';

/** A move that has passed its checks. */
export interface Step extends MoveFields {
  readonly from: Lane;
  readonly force?: boolean | undefined;
  readonly reasonSource?: 'operator' | 'synthetic';
}

/** What one operation writes about one work package. */
export interface Batch extends WPRequest {
  readonly steps: readonly Step[];
  readonly annotation?: AnnotationDelta | undefined;
}

/** A step that the library itself chooses. The compiler checks that the table has the edge. */
export function along<From extends Lane>(
  from: From,
  to: NextLane<From> & DisplayLane,
  fields: Omit<MoveFields, 'to'>,
): Step {
  return { ...fields, from, to };
}

export function checkClaimable(mission: Mission, wp: WorkPackage): Result<void, NotClaimable> {
  const { lifecycle, slug } = mission;
  if (isClosed(lifecycle)) {
    const message = `${slug} is ${lifecycle}, so ${wp.id} cannot be claimed. Reopen the mission, or force the move.`;
    return err({ code: 'mission-closed', lifecycle, message });
  }
  const unmet = unmetDependencies(mission, wp);
  if (unmet.length === 0 && !hasUnknownDependencies(wp)) return ok();
  return err({
    code: 'dependencies-not-satisfied',
    wpId: wp.id,
    unmet,
    message: hasUnknownDependencies(wp)
      ? `${wp.id} cannot be claimed: its dependencies cannot be read. Repair ${wp.file ?? ''}.`
      : `${wp.id} cannot be claimed until these are approved or done: ${listSome(unmet)}.`,
  });
}

export function isEmptyDelta(delta: AnnotationDelta | undefined): boolean {
  return !isMapping(delta) || Object.keys(encodeDelta(delta)).length === 0;
}
