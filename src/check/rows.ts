import { isApproval, REQUIREMENTS } from '../lane/guards.js';
import { isDisplayLane, Lane } from '../lane/lane.js';
import { allowedTargets } from '../lane/table.js';
import { missingRows } from '../log/lines.js';
import { isMadeUp } from '../log/made-up.js';
import { parseEventLog } from '../log/parse-log.js';
import type { EventLog, TransitionRow } from '../log/rows.js';
import { LOG_FILE } from '../mission/layout.js';
import { listSome, quote } from '../problem/problem.js';
import { isBlank } from '../text/text.js';
import { errorIf, type Fault, type RowCode } from './finding.js';

const EVENT_ID = /^(?:[\dA-HJKMNP-TV-Z]{26}|[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12})$/i;

function lacksApproval({ from, evidence, reviewResult }: TransitionRow): boolean {
  const review = evidence?.review ?? (from === Lane.InReview ? reviewResult : null);
  return !review || !isApproval({ review });
}

/** Each rule gives the end of a sentence about the row, or false. */
const RULES: Record<
  RowCode,
  (row: TransitionRow, targetsOf: typeof allowedTargets) => string | false
> = {
  'missing-field': ({ missionSlug }) => missionSlug === '' && 'has no mission_slug',
  'invalid-event-id': ({ eventId }) =>
    !EVENT_ID.test(eventId) && 'has an id that is no ULID or UUID',
  'non-canonical-from-lane': ({ from }) =>
    from === Lane.Uninitialized && `starts in ${from}, which is no lane of the board`,
  'non-canonical-to-lane': ({ to }) =>
    !isDisplayLane(to) && `ends in ${to}, which is no lane of the board`,
  'invalid-execution-mode': ({ executionMode: mode }) =>
    mode !== 'worktree' &&
    mode !== 'direct_repo' &&
    `has the execution_mode ${quote(mode)}, and not worktree or direct_repo`,
  'force-without-reason': ({ force, reason }) =>
    force && isBlank(reason) && 'is forced, and gives no reason',
  'rollback-without-review-ref': ({ from, to, reviewRef }) =>
    from === Lane.ForReview &&
    to === Lane.InProgress &&
    isBlank(reviewRef) &&
    'sends work back, and has no review_ref',
  'illegal-transition': ({ force, from, to }, targetsOf) =>
    !force &&
    !targetsOf(from).includes(to) &&
    `is not forced, and ${from} leads only to: ${targetsOf(from).join(', ') || 'nothing'}`,
  'done-without-evidence': (row) =>
    !row.force &&
    row.to === Lane.Done &&
    lacksApproval(row) &&
    `is not forced, and lacks ${REQUIREMENTS['approval-evidence-required']}`,
};

/** Before 3.1.1 there was no `in_review`, so a verdict led straight out of `for_review`. */
function tableOf(version: string | null | undefined): typeof allowedTargets {
  const number = /\d+(?:\.\d+)*/.exec(version ?? '')?.[0];
  const [major = Infinity, minor = 0, patch = 0] = number?.split('.').map(Number) ?? [];
  if ((major - 3 || minor - 1 || patch - 1) >= 0) return allowedTargets;
  const verdicts = [Lane.InReview, ...allowedTargets(Lane.InReview)];
  return (from) => (from === Lane.ForReview ? verdicts : allowedTargets(from));
}

/** Judges each real transition alone. A fault in one of the `added` rows is an error. */
export function checkRows(
  { transitions }: EventLog,
  added: ReadonlySet<string>,
  version: string | null | undefined,
): Fault[] {
  const targetsOf = tableOf(version);
  const rules = Object.entries(RULES) as [RowCode, (typeof RULES)[RowCode]][];
  const faults: Fault[] = [];
  for (const row of transitions.filter((transition) => !isMadeUp(transition))) {
    const { wpId, eventId, line, from, to } = row;
    for (const [code, rule] of rules) {
      const fault = rule(row, targetsOf);
      if (fault === false) continue;
      faults.push({
        code,
        severity: errorIf(added.has(eventId)),
        message: `The move of ${wpId} from ${from} to ${to} ${fault}.`,
        remedy: added.has(eventId)
          ? 'Correct the row, and make later moves with moveWorkPackage or the Spec Kitty CLI.'
          : 'Leave the row, since it is history. Mend the tool that wrote it, if that is still in use.',
        file: LOG_FILE,
        line,
        wpId,
        eventId,
      });
    }
  }
  return faults;
}

/** The rows of any class that an earlier text of the log had, and the present one lacks. */
export function checkNoneGone(earlier: string, present: string): Fault[] {
  const ids = missingRows(earlier, present).map(({ id, value, line }) =>
    id === value.event_id ? id : `the row that was on line ${line}`,
  );
  if (ids.length === 0) return [];
  return [
    {
      code: 'rows-gone',
      severity: 'error',
      message: `The log has lost ${ids.length} of its rows: ${listSome(ids)}.`,
      remedy: 'Bring them back: pass the earlier log and this one to mergeEventLogs.',
      file: LOG_FILE,
    },
  ];
}

/** A row that keeps its id but moves another work package, or to another lane, has replaced the earlier one. */
export function checkNoneReplaced(earlier: string, { transitions }: EventLog): Fault[] {
  const moveOf = ({ eventId, wpId, to }: TransitionRow) => `${eventId} ${wpId} ${to}`;
  const moves = new Set(transitions.map(moveOf));
  const byId = new Map(transitions.map((row) => [row.eventId, row]));
  const before = parseEventLog(earlier).match(
    (log) => log,
    ({ salvaged }) => salvaged,
  );
  return before.transitions.flatMap((old): Fault | [] => {
    const row = byId.get(old.eventId);
    if (!row || moves.has(moveOf(old))) return [];
    return {
      code: 'rows-gone',
      severity: 'error',
      message: `This row moved ${old.wpId} to ${old.to}, and now moves ${row.wpId} to ${row.to}.`,
      remedy: 'Put the earlier row back, and make the new move with moveWorkPackage.',
      file: LOG_FILE,
      line: row.line,
      wpId: row.wpId,
      eventId: row.eventId,
    };
  });
}
