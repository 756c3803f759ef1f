import { err, ok, type Result } from 'neverthrow';
import { EMPTY_LOG } from '../log/parse-log.js';
import { MISSIONS_FOLDER } from '../mission/layout.js';
import type { Mission } from '../mission/mission.js';
import type { Problem } from '../problem/problem.js';
import { instantOf, invalidTime } from '../time/instant.js';
import type { WritePlan } from '../write/plan.js';
import type { Stamps } from '../write/requests.js';
import type { RetrospectiveOutcome } from './outcome.js';
import { planRecord, RECORD_FILE, type RecordAuthor } from './record.js';

interface Creation extends WritePlan {
  readonly outcome: RetrospectiveOutcome;
  readonly action: string;
  readonly newFiles: readonly { readonly path: string; readonly text: string }[];
}

/** The record and its row if the record is `missing`, and otherwise nothing to write. */
export function planCreation(
  mission: Mission,
  outcome: RetrospectiveOutcome,
  author: RecordAuthor,
  stamps: Stamps,
): Result<Creation, Problem<'invalid-request'>> {
  const common = { rows: EMPTY_LOG, action: 'create the retrospective record' };
  if (outcome.kind !== 'missing') return ok({ ...common, outcome, text: '', newFiles: [] });
  const now = instantOf(stamps.now);
  if (!now) return err(invalidTime('now', stamps.now));
  const path = `${MISSIONS_FOLDER}/${mission.folder}/${RECORD_FILE}`;
  return planRecord(mission, { author, now, eventId: stamps.nextId(), path }).map(
    ({ record, row }) => ({
      ...common,
      outcome: { ...outcome, kind: 'created' },
      text: row,
      newFiles: [{ path: RECORD_FILE, text: record }],
    }),
  );
}
