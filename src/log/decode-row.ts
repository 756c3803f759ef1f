import type { Writable } from 'type-fest';
import type { Evidence, ReviewResult } from '../lane/context.js';
import type { Instant } from '../time/instant.js';
import {
  actorName,
  type ActorDetails,
  type AnnotationDelta,
  type AnnotationRow,
  type SubtaskStatus,
  type TransitionRow,
} from './rows.js';
import { DELTA_KEYS, type WireAnnotation, type WireTransition } from './wire.js';
import type { WPId } from './wp-id.js';

const FIELDS_BY_KEY: ReadonlyMap<string, string> = new Map(
  Object.entries(DELTA_KEYS).map(([field, key]) => [key, field]),
);

function decodeActor(actor: WireTransition['actor']): ActorDetails | null {
  if (typeof actor === 'string') return null;
  const { role, profile, tool, model, profile_source: profileSource } = actor;
  return profileSource === undefined
    ? { role, profile, tool, model }
    : { role, profile, tool, model, profileSource };
}

function decodeResult(result: WireTransition['review_result']): ReviewResult<string> | null {
  if (!result) return null;
  const { reviewer, verdict, reference, feedback_path: feedbackPath } = result;
  return typeof feedbackPath === 'string'
    ? { reviewer, verdict, reference, feedbackPath }
    : { reviewer, verdict, reference };
}

function decodeEvidence(wire: WireTransition['evidence']): Evidence<string> | null {
  if (!wire) return null;
  const { reviewer, verdict, reference } = wire.review;
  const evidence: Writable<Evidence<string>> = { review: { reviewer, verdict, reference } };
  if (wire.repos) {
    evidence.repos = wire.repos.map(({ repo, branch, commit, files_touched: filesTouched }) => ({
      repo,
      branch,
      commit,
      filesTouched: filesTouched ?? [],
    }));
  }
  if (wire.verification) {
    evidence.verification = wire.verification.map(({ command, result, summary }) => ({
      command,
      result,
      summary,
    }));
  }
  return evidence;
}

export function decodeTransition(
  wire: WireTransition,
  instant: Instant,
  line: number,
): TransitionRow {
  return {
    kind: 'transition',
    eventId: wire.event_id,
    at: wire.at,
    instant,
    line,
    wpId: wire.wp_id as WPId,
    actor: actorName(wire.actor),
    actorDetails: decodeActor(wire.actor),
    from: wire.from_lane,
    to: wire.to_lane,
    force: wire.force,
    executionMode: wire.execution_mode,
    missionSlug: wire.mission_slug ?? '',
    missionId: wire.mission_id,
    reason: wire.reason,
    reasonSource: wire.reason_source,
    summary: wire.summary,
    reviewRef: wire.review_ref,
    reviewResult: decodeResult(wire.review_result),
    evidence: decodeEvidence(wire.evidence),
    policyMetadata: wire.policy_metadata,
  };
}

/** Whether a delta's value counts as given. */
export function isGiven(field: string, value: unknown): boolean {
  return (
    value !== undefined && value !== null && value !== false && (value !== '' || field === 'note')
  );
}

function decodeDelta(wire: WireAnnotation['delta']): AnnotationDelta {
  const given: Record<string, unknown> = {};
  for (const key in wire) {
    const field = FIELDS_BY_KEY.get(key);
    const value = wire[key as keyof typeof wire];
    if (field !== undefined && isGiven(field, value)) given[field] = value;
  }
  const delta: Writable<AnnotationDelta> = given;
  if (typeof wire.shell_pid === 'string') delta.shellPid = Number(wire.shell_pid);
  if (wire.subtasks) {
    const subtasks = wire.subtasks;
    for (const id in subtasks) if (subtasks[id] === 'not_applicable') subtasks[id] = 'skipped';
    delta.subtasks = subtasks as Record<string, SubtaskStatus>;
  }
  if (wire.review) {
    const { at, actor, wp_id: wpId, reason } = wire.review;
    delta.review = { at, actor, wpId, reason };
  }
  return delta;
}

export function decodeAnnotation(
  wire: WireAnnotation,
  instant: Instant,
  line: number,
): AnnotationRow {
  return {
    kind: 'annotation',
    eventId: wire.event_id,
    at: wire.at,
    instant,
    line,
    wpId: wire.wp_id as WPId,
    actor: actorName(wire.actor),
    actorDetails: decodeActor(wire.actor),
    delta: decodeDelta(wire.delta),
  };
}
