import { err, ok, type Result } from 'neverthrow';
import type { Problem } from '../problem/problem.js';
import { belongsTo } from '../work-package/file-name.js';
import { parseReviewCycle, type ReviewCycleCode } from './cycle.js';
import type { PointerParts } from './pointer.js';

/**
 * Whether a file is a valid review, and says that it is the one which a pointer names. `authoredId`
 * gives the id in the work package's file, since a migrated one does not show in the file's name.
 */
export function checkNamedReview(
  text: string,
  parts: PointerParts,
  mission: { readonly folder: string; readonly slug: string },
  authoredId: () => string | undefined,
): Result<void, Problem<ReviewCycleCode | 'pointer-unresolved'>> {
  return parseReviewCycle(text).andThen(({ cycleNumber, missionSlug, wpId }) =>
    cycleNumber === parts.cycleNumber &&
    (missionSlug === mission.folder || missionSlug === mission.slug) &&
    (belongsTo(parts.wpSlug, wpId) || wpId === authoredId())
      ? ok()
      : err({
          code: 'pointer-unresolved',
          message: 'It names another mission, work package or cycle.',
        } as const),
  );
}
