import { appliedByWP } from '../log/history.js';
import { isMadeUp } from '../log/made-up.js';
import type { TransitionRow } from '../log/rows.js';
import { LOG_FILE } from '../mission/layout.js';
import type { Mission } from '../mission/mission.js';
import { quote, type Problem } from '../problem/problem.js';
import { openFeedbackReference } from '../review/fix-mode.js';
import { isOpen, type Fault } from './finding.js';

/** A reference to feedback, and the last row that gives it. */
export interface Citation {
  readonly reference: string;
  readonly row: TransitionRow;
  /** Whether an agent who takes up the work package would be sent there. */
  readonly isStanding: boolean;
}

/** Most references are free text, such as `PR #12`, and are not meant to lead to a file. */
const NAMES_A_FILE = /^(?:review-cycle:|feedback:\/\/|\S+\.md$)/i;

export function citationsIn(mission: Mission): Citation[] {
  const last = new Map<string, Omit<Citation, 'isStanding'>>();
  for (const row of mission.log.transitions) {
    for (const text of [
      row.reviewRef,
      row.reviewResult?.reference,
      row.evidence?.review.reference,
    ]) {
      if (text && !isMadeUp(row))
        last.set(`${row.wpId}\n${text.trim()}`, { reference: text.trim(), row });
    }
  }
  const applied = isOpen(mission) && last.size > 0 ? appliedByWP(mission.log) : undefined;
  const standing = new Map(
    mission.workPackages.map((wp) => [
      wp.id,
      applied && isOpen(mission, wp) && openFeedbackReference(applied.get(wp.id) ?? []),
    ]),
  );
  return [...last.values()]
    .map(({ reference, row }) => ({
      reference,
      row,
      isStanding: standing.get(row.wpId) === reference,
    }))
    .filter(({ reference, isStanding }) => isStanding || NAMES_A_FILE.test(reference));
}

export function checkReferences(
  mission: Mission,
  unresolved: readonly {
    readonly wpId: string;
    readonly reference: string;
    readonly reason: Problem;
  }[],
): Fault[] {
  if (unresolved.length === 0) return [];
  const reasons = new Map(
    unresolved.map(({ wpId, reference, reason }) => [`${wpId}\n${reference}`, reason]),
  );
  return citationsIn(mission).flatMap(
    ({ reference, row: { wpId, eventId, line }, isStanding }): Fault | [] => {
      const reason = reasons.get(`${wpId}\n${reference}`);
      if (!reason) return [];
      const place = { file: LOG_FILE, line, wpId, eventId };
      const isFeedback = isStanding && reason.code === 'review-feedback-unresolved';
      return isFeedback
        ? {
            code: 'review-feedback-unresolved',
            severity: 'error',
            message: reason.message,
            remedy:
              'Commit or correct the review file, or send the work back again with rejectReview.',
            ...place,
          }
        : {
            code: 'reference-unresolved',
            severity: 'warning',
            message: `${wpId} cites ${quote(reference)}, which leads nowhere. ${reason.message}`,
            remedy: 'Commit or correct the file, if anyone still has it.',
            ...place,
          };
    },
  );
}
