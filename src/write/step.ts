import { err, ok, type Result } from 'neverthrow';
import { isMapping } from '../input/json.js';
import { listSome, quote, type Problem } from '../input/problem.js';
import { isBlank } from '../lane/guards.js';
import { Lane, parseLane } from '../lane/lane.js';
import { allowedTargets } from '../lane/table.js';
import { checkTransition, type TransitionError } from '../lane/transition.js';
import { encodeDelta } from '../log/encode-row.js';
import type { BadLineCode } from '../log/parse-row.js';
import { actorName, type AnnotationDelta, type SubtaskStatus } from '../log/rows.js';
import { isClaim } from '../log/rule-set.js';
import { isNumberedId } from '../log/wp-id.js';
import { isClosed } from '../mission/lifecycle.js';
import type { MergeBlockerCode } from '../mission/merge-readiness.js';
import { wpNotFound, type Mission } from '../mission/mission.js';
import { hasUnknownDependencies, unmetDependencies } from '../mission/readiness.js';
import type { WorkPackage } from '../mission/work-package.js';
import type { PointerCode } from '../review/pointer.js';
import type { ClaimConflict } from './holder.js';
import { withStorableReferences } from './references.js';
import type { MoveRequest, WPRequest } from './requests.js';

/** Why a write is refused before anything is touched, besides the refusals of the table. */
export type RefusalCode =
  | BadLineCode
  | PointerCode
  | MergeBlockerCode
  | 'invalid-request'
  | 'invalid-wp-id'
  | 'wp-not-found'
  | 'mission-read-only'
  | 'mission-closed'
  | 'actor-required'
  | 'evidence-malformed'
  | 'subtask-roster-unreadable'
  | 'empty-delta'
  | 'not-finalized'
  | 'start-rejected'
  | 'pointer-legacy'
  | 'pointer-legacy-malformed'
  | 'value-unsupported'
  | 'write-ineffective';

/** Why a request gives no rows. */
export type Refusal = TransitionError | ClaimConflict | Problem<RefusalCode>;

/** A move that has passed its checks. */
export interface Step extends MoveRequest {
  readonly from: Lane;
  readonly reasonSource?: 'operator' | 'synthetic';
}

/** What one operation writes about one work package. */
export interface Batch extends WPRequest {
  readonly steps: readonly Step[];
  readonly annotation?: AnnotationDelta | undefined;
}

const FINISHED_SUBTASK: readonly (SubtaskStatus | undefined)[] = ['done', 'skipped'];

export function invalidWPId(wpId: string): Refusal {
  return {
    code: 'invalid-wp-id',
    field: 'wpId',
    message: `${quote(wpId)} must be WP and digits, such as WP01.`,
  };
}

function openSubtasks(wp: WorkPackage | undefined, wpId: string): Result<string[], Refusal> {
  if (!wp?.metadata || !('subtasks' in wp.metadata.frontmatter)) {
    return err({
      code: 'subtask-roster-unreadable',
      message: `${wpId} has no readable file with a "subtasks" key. Add "subtasks: []" if it has none.`,
    });
  }
  const statuses = new Map(Object.entries(wp.status?.subtasks ?? {}));
  return ok(wp.metadata.subtasks.filter((id) => !FINISHED_SUBTASK.includes(statuses.get(id))));
}

function checkClaimable(mission: Mission, wp: WorkPackage): Result<void, Refusal> {
  if (isClosed(mission.lifecycle)) {
    return err({
      code: 'mission-closed',
      message: `${mission.slug} is ${mission.lifecycle}, so ${wp.id} cannot be claimed. Reopen the mission, or force the move.`,
    });
  }
  const unmet = unmetDependencies(mission, wp);
  if (unmet.length === 0 && !hasUnknownDependencies(wp)) return ok();
  return err({
    code: 'dependencies-not-satisfied',
    message: hasUnknownDependencies(wp)
      ? `${wp.id} cannot be claimed: its dependencies cannot be read. Repair ${wp.file ?? ''}.`
      : `${wp.id} cannot be claimed until these are approved or done: ${listSome(unmet)}.`,
  });
}

function checkGuards(step: Step, wp: WorkPackage | undefined): Result<unknown, Refusal> {
  const { from, to, wpId } = step;
  if (from === Lane.ForReview && to === Lane.InProgress && step.reviewRef?.trim() === '') {
    const message = `${wpId}: The reviewRef is blank. Name the feedback, or leave it out.`;
    return err({ code: 'review-ref-required', message, from, to, allowed: allowedTargets(from) });
  }
  const isSubmission = step.force !== true && from === Lane.InProgress && to === Lane.ForReview;
  return (isSubmission ? openSubtasks(wp, wpId) : ok([])).andThen((open) =>
    checkTransition(from, to, {
      ...step,
      actor: actorName(step.actor),
      workspaceContext: step.workspaceContext ?? step.executionMode ?? 'worktree',
      subtasksComplete: open.length === 0,
    }).mapErr((error) => ({
      ...error,
      message: `${wpId}${wp ? '' : ' is not in the mission yet'}: ${error.message}${open.length > 0 ? ` Open: ${listSome(open)}.` : ''}`,
    })),
  );
}

/** Spec Kitty takes the holder of a claim from `policy_metadata.agent`, not from the actor. */
function withClaimAgent(step: Step): Step {
  if (!isClaim(step) || !isBlank(step.policyMetadata?.agent)) return step;
  return { ...step, policyMetadata: { ...step.policyMetadata, agent: actorName(step.actor) } };
}

/** Checks one move from a lane, against the table and against what the mission knows. */
export function planStep(
  mission: Mission,
  wp: WorkPackage | undefined,
  from: Lane,
  request: MoveRequest,
): Result<Step, Refusal> {
  // Only a plain seed may name a work package that the mission lacks. Anything else is a typo.
  if (!wp && request.force === true) return err(wpNotFound(mission, request.wpId));
  return parseLane(request.to)
    .andThen((to) => withStorableReferences(request).map((move): Step => ({ ...move, from, to })))
    .andThrough((step) => checkGuards(step, wp))
    .andThrough(({ wpId }) =>
      from !== Lane.Genesis || isNumberedId(wpId) ? ok() : err(invalidWPId(wpId)),
    )
    .andThrough(({ to, force }) =>
      wp &&
      (to === Lane.Claimed || (from === Lane.Claimed && to === Lane.InProgress)) &&
      force !== true
        ? checkClaimable(mission, wp)
        : ok(),
    )
    .map(withClaimAgent);
}

export function isEmptyDelta(delta: AnnotationDelta | undefined): boolean {
  return !isMapping(delta) || Object.keys(encodeDelta(delta)).length === 0;
}
