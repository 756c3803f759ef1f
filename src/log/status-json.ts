import { err, ok, type Result } from 'neverthrow';
import * as z from 'zod/mini';
import { groupBy, uniqueBy } from '../collection/group.js';
import { DISPLAY_LANES, Lane } from '../lane/lane.js';
import type { Problem } from '../problem/problem.js';
import { integer, parseFields } from '../schema/fields.js';
import { isMapping, type Mapping } from '../schema/mapping.js';
import { once } from '../schema/once.js';
import { isSafeSegment } from '../text/segment.js';
import { isBlank } from '../text/text.js';
import { reasonSourceOf } from './cancellation.js';
import { CAUSAL } from './causal.js';
import { encodeOverride, encodeResult } from './encode-row.js';
import { findEnds, replayLog } from './reduce.js';
import { renderJsonFile } from './render-json.js';
import { summariseRetrospective } from './retrospective-summary.js';
import type { EventLog, TransitionRow } from './rows.js';
import { baseOrder, CHRONOLOGICAL, isClaim } from './rule-set.js';
import type { WPStatus } from './status.js';

/** Which `status.json` to render. */
export interface StatusJsonOptions {
  /** The mission's `meta.json`, as `JSON.parse` gives it. */
  readonly meta?: unknown;
  /** 1 is Spec Kitty 3.2's file, under chronological rules. 2 is the later one, under causal rules. */
  readonly version: 1 | 2;
}

/** What `status.json` takes from `meta.json`. */
export interface MissionLabel {
  readonly number: number | null;
  readonly type: string | null;
}

const numberSchema = /* @__PURE__ */ once(() => z.object({ mission_number: z.nullish(integer()) }));

export function parseMissionNumber<Code extends string>(
  meta: Mapping,
  code: Code,
): Result<number | null, Problem<Code>> {
  if (typeof meta.mission_number === 'string' && isBlank(meta.mission_number)) return ok(null);
  return parseFields(numberSchema(), meta, { invalid: code }).map(
    (fields) => fields.mission_number ?? null,
  );
}

export function missionTypeOf({ mission_type: type }: Mapping): string | null {
  return (typeof type === 'string' && type.trim()) || null;
}

function encodeStatus(status: WPStatus) {
  return {
    lane: status.lane,
    actor: status.actor,
    last_event_id: status.lastEventId,
    last_transition_at: status.lastTransitionAt,
    force_count: status.forceCount,
    agent: status.agent,
    shell_pid: status.shellPid,
    shell_pid_created_at: status.shellPidCreatedAt,
    review_result: status.reviewResult && encodeResult(status.reviewResult),
    review: status.review && encodeOverride(status.review),
    assignee: status.assignee,
    role: status.role,
    agent_profile: status.agentProfile,
    agent_profile_version: status.agentProfileVersion,
    model: status.model,
    provider: status.provider,
    subtasks: status.subtasks,
    notes: status.notes,
    tracker_refs: status.trackerRefs,
  };
}

/** These count rows that were set aside too, so they come from the rows and not from the fold. */
function version2Keys({ lane }: WPStatus, rows: readonly TransitionRow[] = []) {
  const cancellation = lane === Lane.Canceled ? rows.findLast(({ to }) => to === lane) : undefined;
  const claim = rows.findLast((row) => isClaim(row) && row.policyMetadata?.agent);
  return {
    cancellation_reason: cancellation?.reason,
    reason_source: cancellation && reasonSourceOf(cancellation),
    implementer_of_record: claim?.policyMetadata?.agent,
  };
}

export function renderStatus(log: EventLog, mission: MissionLabel, version: 1 | 2): string {
  const isVersion2 = version === 2;
  const { replays, eventCount } = replayLog(log, isVersion2 ? CAUSAL : CHRONOLOGICAL);
  const { first, last } = findEnds(replays);
  const workPackages = replays.map(({ status }) => status);
  const rowsByWP = isVersion2
    ? groupBy(
        uniqueBy(log.transitions.toSorted(baseOrder), (row) => row.eventId),
        (row) => row.wpId,
      )
    : undefined;
  const byLane = groupBy(workPackages, ({ lane }) => lane);
  const slug = isSafeSegment(first?.missionSlug) ? first.missionSlug : '';
  return renderJsonFile({
    schema_version: isVersion2 ? version : undefined,
    mission_slug: slug,
    mission_number: String(
      mission.number ?? /^\d+(?=-)/.exec(slug)?.[0].replace(/^0+(?=\d)/, '') ?? '',
    ),
    mission_type: mission.type ?? '',
    event_count: eventCount,
    last_event_id: last?.eventId ?? null,
    materialized_at: last?.at ?? '',
    summary: Object.fromEntries(DISPLAY_LANES.map((lane) => [lane, byLane.get(lane)?.length ?? 0])),
    work_packages: Object.fromEntries(
      workPackages.map((status) => [
        status.id,
        { ...encodeStatus(status), ...(rowsByWP && version2Keys(status, rowsByWP.get(status.id))) },
      ]),
    ),
    retrospective: summariseRetrospective(log.retrospectives),
  });
}

/** The text of `status.json` for a log, byte for byte as Spec Kitty writes it. */
export function renderStatusJson(
  log: EventLog,
  options: StatusJsonOptions,
): Result<string, Problem<'invalid-meta'>> {
  const meta = options.meta ?? {};
  if (!isMapping(meta)) {
    return err({
      code: 'invalid-meta',
      message: '"meta" must be the object that meta.json holds.',
    });
  }
  return parseMissionNumber(meta, 'invalid-meta').map((number) =>
    renderStatus(log, { number, type: missionTypeOf(meta) }, options.version),
  );
}
