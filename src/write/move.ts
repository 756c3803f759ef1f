import { err, ok, safeTry, type Result } from 'neverthrow';
import { Lane, parseLane, type DisplayLane } from '../lane/lane.js';
import { allowedTargets } from '../lane/table.js';
import { checkTransition } from '../lane/transition.js';
import { actorName, isSubtaskFinished } from '../log/rows.js';
import { isNumberedId } from '../log/wp-id.js';
import { workPackageOf, wpNotFound, type Mission } from '../mission/mission.js';
import type { WorkPackage } from '../mission/work-package.js';
import { listSome } from '../problem/problem.js';
import { admit, type Batch } from './gate.js';
import { withStorableReferences } from './references.js';
import { invalidWPId, type RefusalsByKind } from './refusal.js';
import type { MoveRequest } from './requests.js';
import { proposalOf, type Step } from './step.js';
import { checkEvidence } from './validate.js';

type MoveRefusal = RefusalsByKind['move'];

function openSubtasksOf(
  wp: WorkPackage | undefined,
  { wpId, annotation }: Step,
): Result<string[], MoveRefusal> {
  if (!wp?.metadata || !('subtasks' in wp.metadata.frontmatter)) {
    return err({
      code: 'subtask-roster-unreadable',
      wpId,
      message: `${wpId} has no readable file with a "subtasks" key. Add "subtasks: []" if it has none.`,
    });
  }
  const statuses = new Map(Object.entries({ ...wp.status?.subtasks, ...annotation?.subtasks }));
  return ok(wp.metadata.subtasks.filter((id) => !isSubtaskFinished(statuses.get(id))));
}

function checkGuards(move: Step, wp: WorkPackage | undefined): Result<unknown, MoveRefusal> {
  const { from, to, wpId } = move;
  if (from === Lane.ForReview && to === Lane.InProgress && move.reviewRef?.trim() === '') {
    const message = `${wpId}: The reviewRef is blank. Name the feedback, or leave it out.`;
    return err({ code: 'review-ref-required', message, from, to, allowed: allowedTargets(from) });
  }
  const isSubmission = move.force !== true && from === Lane.InProgress && to === Lane.ForReview;
  return (isSubmission ? openSubtasksOf(wp, move) : ok([])).andThen((open) =>
    checkTransition(from, to, {
      ...move,
      force: move.force,
      actor: actorName(move.actor),
      reason: move.reason ?? '',
      workspaceContext: move.workspaceContext ?? move.executionMode ?? 'worktree',
      subtasksComplete: open.length === 0,
    }).mapErr((error) => {
      const message = `${wpId}${wp ? '' : ' is not in the mission yet'}: ${error.message}`;
      return error.code === 'subtasks-incomplete'
        ? { ...error, openSubtasks: open, message: `${message} Open: ${listSome(open)}.` }
        : { ...error, message };
    }),
  );
}

/** Checks a move that the caller chose, against the table and against what the mission knows. */
export function planMove(mission: Mission, request: MoveRequest): Result<Batch[], MoveRefusal> {
  const { wpId, force } = request;
  const wp = workPackageOf(mission, wpId);
  const from = wp?.lane ?? Lane.Genesis;
  return safeTry<Batch[], MoveRefusal>(function* () {
    yield* checkEvidence(request);
    // Only a plain seeding may name a work package that the mission lacks. Anything else is a typo.
    if (!wp && force === true) return err(wpNotFound(mission, wpId));
    const to = (yield* parseLane(request.to)) as DisplayLane;
    const step = { ...(yield* withStorableReferences(request)), from, to };
    const admitted = admit(mission, wp, proposalOf(step), force === true ? { force } : undefined);
    // Someone who may not make the move at all has no use for advice on its guard.
    if (allowedTargets(from).includes(to)) yield* admitted;
    yield* checkGuards(step, wp);
    if (from === Lane.Genesis && !isNumberedId(wpId)) return err(invalidWPId(wpId));
    return admitted.map((batch) => [batch]);
  });
}
