import { err, ok, type Result } from 'neverthrow';
import { Lane, type Move } from '../lane/lane.js';
import { allowedTargets } from '../lane/table.js';
import { partsOf, type Actor } from '../log/actor.js';
import { renderRow, type NewRow } from '../log/encode-row.js';
import { narrowLog } from '../log/history.js';
import { isBackfill } from '../log/made-up.js';
import { parseEventLog } from '../log/parse-log.js';
import { reduceLog } from '../log/reduce.js';
import { actorName, type EventLog, type WPRowBase } from '../log/rows.js';
import type { WPId } from '../log/wp-id.js';
import { unreadableLanes } from '../mission/entry.js';
import { workPackageOf, type Mission } from '../mission/mission.js';
import { isBlank } from '../text/text.js';
import { addMicroseconds, instantOf, invalidTime, type Instant } from '../time/instant.js';
import type { Batch } from './gate.js';
import { planBatches } from './operations.js';
import { withReviewRef } from './references.js';
import { missionArchived, type CommonRefusal, type Refusal } from './refusal.js';
import type { WriteFacts, WriteKind, WriteRequest } from './requests.js';
import { isEmptyDelta, type Proposal } from './step.js';
import { checkRequest } from './validate.js';
import { actorFor, checkReadable, withVersion4Keys } from './version-4.js';

/** The rows that a request adds to the log. Empty when there is nothing to do. */
export interface WritePlan {
  /** The exact lines to append. */
  readonly text: string;
  /** Those lines as the log's reader sees them. */
  readonly rows: EventLog;
}

export function joinLogs(log: EventLog, added: EventLog): EventLog {
  return {
    transitions: log.transitions.concat(added.transitions),
    annotations: log.annotations.concat(added.annotations),
    retrospectives: log.retrospectives.concat(added.retrospectives),
    milestones: log.milestones.concat(added.milestones),
    diagnostics: log.diagnostics,
  };
}

function latestInstants({ transitions, annotations }: EventLog): Map<string, Instant> {
  const latest = new Map<string, Instant>();
  for (const { wpId, instant } of [...transitions, ...annotations]) {
    if (instant > (latest.get(wpId) ?? '')) latest.set(wpId, instant);
  }
  return latest;
}

/** A batch's last move. One that only annotates stays in its lane. */
function moveOf(mission: Mission, { wpId, steps }: Proposal): Move {
  const last = steps.at(-1);
  if (last) return last;
  const lane = workPackageOf(mission, wpId)?.lane ?? Lane.Genesis;
  return { from: lane, to: lane };
}

/** Adds what Spec Kitty needs on a row, and the caller cannot be asked for. */
function completeBatch(mission: Mission, batch: Proposal, facts: WriteFacts): Proposal {
  const steps = batch.steps.map((step) => withReviewRef(step, mission, facts));
  if (mission.lanesFile === 'absent') return { ...batch, steps };
  const actor = actorFor(batch.actor, moveOf(mission, batch));
  return { ...batch, actor, steps: steps.map((step) => withVersion4Keys(step, mission, facts)) };
}

/** The offsets are Spec Kitty's: a lone move shares its annotation's time, and a batch is spread out. */
function stampBatch(
  mission: Mission,
  batch: Proposal,
  start: Instant,
  nextId: () => string,
): NewRow[] {
  const { wpId, steps, annotation } = batch;
  const stamp = (offset: number, actor: Actor) => {
    const instant = addMicroseconds(start, offset);
    const actorDetails = typeof actor === 'string' ? null : partsOf(actor);
    return {
      eventId: nextId(),
      at: instant,
      instant,
      wpId: wpId as WPId,
      actor: actorName(actor),
      actorDetails,
    };
  };
  const rows = steps.map((step, index): NewRow => ({
    ...stamp(index, step.actor),
    kind: 'transition',
    from: step.from,
    to: step.to,
    force: step.force === true,
    executionMode: step.executionMode ?? 'worktree',
    missionSlug: mission.slug,
    missionId: mission.id,
    reason: step.reason ?? null,
    reasonSource: step.reasonSource ?? null,
    summary: null,
    reviewRef: step.reviewRef ?? null,
    reviewResult: step.reviewResult ?? null,
    evidence: step.evidence ?? null,
    policyMetadata: step.policyMetadata ?? null,
  }));
  if (!annotation || isEmptyDelta(annotation)) return rows;
  return [
    ...rows,
    {
      ...stamp(steps.length > 1 ? 2 * steps.length - 1 : 0, batch.actor),
      kind: 'annotation',
      delta: annotation,
    },
  ];
}

/** Every reader must see the write, whichever rules it follows. */
function checkEffective(
  before: EventLog,
  added: EventLog,
  whole: EventLog,
): Result<void, CommonRefusal> {
  const ineffective = (cause: string) =>
    err({ code: 'write-ineffective', message: `Nothing was written: ${cause}.` } as const);
  const newRows = [...added.transitions, ...added.annotations];
  const newIds = new Set(newRows.map(({ eventId }) => eventId));
  const isTaken = ({ eventId }: { eventId: string }) => newIds.has(eventId);
  if (
    newIds.size < newRows.length ||
    whole.transitions.some(isTaken) ||
    whole.annotations.some(isTaken)
  ) {
    return ineffective('an event id is used twice. Give new ids');
  }
  const targets = new Map(added.transitions.map(({ wpId, to }) => [wpId, to]));
  for (const rules of ['causal', 'chronological'] as const) {
    const { workPackages } = reduceLog(joinLogs(before, added), { rules });
    const missed = workPackages.find(({ id, lane }) => (targets.get(id) ?? lane) !== lane);
    if (missed) {
      return ineffective(
        `under the ${rules} rules ${missed.id} would be ${missed.lane}. Check its history for rows with a wrong time`,
      );
    }
  }
  return ok();
}

function numberAfter(added: EventLog, { log }: Mission, { lineCount }: WriteFacts): EventLog {
  const { transitions, annotations, retrospectives, milestones } = log;
  const offset =
    lineCount ??
    Math.max(
      ...[transitions, annotations, retrospectives, milestones].map(
        (rows) => rows.at(-1)?.line ?? 0,
      ),
    );
  const shift = <Row extends WPRowBase>(row: Row) => ({ ...row, line: row.line + offset });
  return {
    ...added,
    transitions: added.transitions.map(shift),
    annotations: added.annotations.map(shift),
  };
}

const unreadable = (field: string): CommonRefusal => ({
  code: 'invalid-request',
  message: `The request gives a row that Spec Kitty would not accept: ${field} has the wrong shape.`,
});

export function stampBatches(
  mission: Mission,
  batches: readonly Batch[],
  stamps: WriteFacts,
): Result<WritePlan, CommonRefusal> {
  const now = instantOf(stamps.now);
  if (!now) return err(invalidTime('now', stamps.now));
  const nameless = batches.find(({ actor }) => isBlank(actorName(actor)));
  if (nameless) {
    const { from, to } = moveOf(mission, nameless);
    const message = 'Every row needs an actor. Give a name, a tool or a role.';
    return err({
      code: 'actor-required',
      field: 'actor',
      message,
      from,
      to,
      allowed: allowedTargets(from),
    });
  }
  if (batches.some(({ actor }) => isBackfill({ actor: actorName(actor).trim() }))) {
    const message =
      'An actor cannot start with "migration:", which marks rows that did not happen. Use another name.';
    return err({ code: 'invalid-request', field: 'actor', message });
  }
  const before = narrowLog(
    mission.log,
    batches.map(({ wpId }) => wpId),
  );
  const latest = latestInstants(before);
  const rows = batches.flatMap((batch) => {
    const previous = latest.get(batch.wpId);
    const start = previous && previous >= now ? addMicroseconds(previous, 1) : now;
    return stampBatch(mission, completeBatch(mission, batch, stamps), start, stamps.nextId);
  });
  const text = rows.map(renderRow).join('');
  return parseEventLog(text)
    .mapErr(({ badLines: [bad], code, message }): CommonRefusal => ({
      code: code === 'input-too-large' || code === 'input-too-deep' ? code : 'invalid-request',
      message: `The request gives a row that no reader would accept. ${bad?.message ?? message}`,
    }))
    .andThrough(({ diagnostics: [odd] }) => (odd ? err(unreadable(odd.field ?? 'A value')) : ok()))
    .andThrough((added) => checkEffective(before, added, mission.log))
    .andThrough((added) => checkReadable(added, mission, stamps))
    .map((added) => ({ text, rows: numberAfter(added, mission, stamps) }));
}

export function checkWritable(mission: Mission): Result<void, CommonRefusal> {
  const { layout, slug, archived } = mission;
  const obstacle = archived ? missionArchived(slug) : unreadableLanes(mission);
  if (obstacle) return err(obstacle);
  const message = `${slug} keeps its lanes in the old ${layout} layout. Migrate it with Spec Kitty before writing.`;
  return layout === 'log' ? ok() : err({ code: 'mission-read-only', message });
}

/**
 * Gives the exact rows for a request, or the reason to refuse it. It touches nothing, so it cannot
 * tell whether a review pointer resolves; the functions of `worklanes/node` check that too.
 */
export function planWrite<Kind extends WriteKind>(
  mission: Mission,
  request: WriteRequest<Kind>,
  facts: WriteFacts,
): Result<WritePlan, Refusal<Kind>> {
  return checkWritable(mission)
    .andThen(() => checkRequest(request))
    .andThen(() => planBatches<Kind>(mission, request))
    .andThen((batches) => stampBatches(mission, batches, facts));
}
