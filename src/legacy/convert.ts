import type { Result } from 'neverthrow';
import { parseAgentAssignment, type AgentAssignment } from '../agent/assignment.js';
import { parseRole, type Role } from '../agent/role.js';
import type { TransitionContext } from '../lane/context.js';
import { parseLane, type Lane } from '../lane/lane.js';
import { parseWPState, type WPState } from '../lane/state.js';
import { encodeEvidence, encodeResult } from '../log/encode-row.js';
import type { Problem } from '../problem/problem.js';
import {
  cycleFileName,
  parseReviewPointer,
  pointerParts,
  type ReviewPointer,
} from '../review/pointer.js';
import type { LegacyAssignment, LegacyContext, LegacyPointer, LegacyState } from './records.js';

/** Throws an `Error` that carries the typed error's `code`, and the whole of it as `cause`. */
export function orThrow<T>(result: Result<T, Problem>): T {
  if (result.isOk()) return result.value;
  const { code, message } = result.error;
  throw Object.assign(new Error(message, { cause: result.error }), { code });
}

/** From a raw name to a `Lane`; throws on an unknown one. The way back needs nothing: a `Lane` is a string. */
export function toLane(lane: string): Lane {
  return orThrow(parseLane(lane));
}

/** From a raw name to a `Role`; throws on an empty one. The way back needs nothing. */
export function toRole(role: string): Role {
  return orThrow(parseRole(role));
}

/** From a record to a `WPState`. Only its `lane` is read; throws on an unknown one. */
export function toState(state: Pick<LegacyState, 'lane'>): WPState {
  return orThrow(parseWPState(state));
}

/** From a `WPState` to a record. */
export function fromState(state: WPState): LegacyState {
  return {
    lane: state.lane,
    is_terminal: state.isTerminal,
    is_blocked: state.isBlocked,
    is_run_affecting: state.isRunAffecting,
    is_merge_ready: state.isMergeReady,
    progress_bucket: state.progressBucket,
    display_category: state.displayCategory,
  };
}

function toReviewResult({
  feedback_path: feedbackPath,
  ...verdict
}: NonNullable<LegacyContext['review_result']>) {
  return { ...verdict, feedbackPath: feedbackPath ?? undefined };
}

function toEvidence({ repos, ...evidence }: NonNullable<LegacyContext['evidence']>) {
  return {
    ...evidence,
    repos: repos?.map(({ files_touched: filesTouched, ...commit }) => ({
      ...commit,
      filesTouched,
    })),
  };
}

/** From a record to a `TransitionContext`. */
export function toContext(context: LegacyContext): TransitionContext {
  // Without their snake_case keys these two already have the typed shape, and are not copied.
  const { review_result: result, evidence } = context;
  return {
    actor: context.actor ?? undefined,
    workspaceContext: context.workspace_context ?? undefined,
    subtasksComplete: context.subtasks_complete ?? undefined,
    implementationEvidencePresent: context.implementation_evidence_present ?? undefined,
    reason: context.reason ?? undefined,
    reviewRef: context.review_ref ?? undefined,
    reviewResult:
      result?.feedback_path === undefined ? (result ?? undefined) : toReviewResult(result),
    evidence: evidence?.repos ? toEvidence(evidence) : (evidence ?? undefined),
    force: context.force ?? undefined,
    // A record can hold what the type rules out, such as a misspelt verdict. The guards refuse that.
  } as TransitionContext;
}

/** From a `TransitionContext` to a record. */
export function fromContext(context: TransitionContext): LegacyContext {
  return {
    actor: context.actor,
    workspace_context: context.workspaceContext,
    subtasks_complete: context.subtasksComplete,
    implementation_evidence_present: context.implementationEvidencePresent,
    reason: context.reason,
    review_ref: context.reviewRef,
    review_result: context.reviewResult && encodeResult(context.reviewResult),
    evidence: context.evidence && encodeEvidence(context.evidence),
    force: context.force,
  };
}

/** From a record to an `AgentAssignment`; throws when the tool or the model is empty. */
export function toAssignment({
  tool,
  model,
  profile_id: profileId,
  role,
}: LegacyAssignment): AgentAssignment {
  return orThrow(parseAgentAssignment({ tool, model, profileId, role }));
}

/** From an `AgentAssignment` to a record. */
export function fromAssignment({
  tool,
  model,
  profileId,
  role,
}: AgentAssignment): LegacyAssignment {
  return { tool, model, profile_id: profileId, role };
}

/** From text to a `ReviewPointer`; throws on a malformed one. */
export function toPointer(pointer: string): ReviewPointer {
  return orThrow(parseReviewPointer(pointer));
}

/** From a `ReviewPointer` to a record of its parts. */
export function fromPointer(pointer: ReviewPointer): LegacyPointer {
  const { mission, wpSlug, cycleNumber } = pointerParts(pointer);
  return {
    mission_slug: mission,
    wp_slug: wpSlug,
    filename: cycleFileName(cycleNumber),
    cycle_number: cycleNumber,
  };
}
