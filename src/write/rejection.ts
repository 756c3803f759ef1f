import { err, ok, safeTry, type Result } from 'neverthrow';
import { instantOf, invalidTime } from '../input/instant.js';
import type { Problem } from '../input/problem.js';
import type { ReviewResult } from '../lane/context.js';
import { isBlank } from '../lane/guards.js';
import { Lane } from '../lane/lane.js';
import { allowedTargets } from '../lane/table.js';
import { workPackageOf, wpNotFound, wpSlugOf, type Mission } from '../mission/mission.js';
import type { WorkPackage } from '../mission/work-package.js';
import {
  hasCycleHeader,
  parseReviewCycle,
  renderReviewCycle,
  type AffectedFile,
  type ReviewCycle,
  type ReviewCycleCode,
} from '../review/cycle.js';
import { nextCycleNumber } from '../review/numbering.js';
import { artifactPath, buildReviewPointer, type ReviewPointer } from '../review/pointer.js';
import { checkWritable, planWrite, type WritePlan } from './plan.js';
import type { WriteFacts } from './requests.js';
import type { Refusal } from './step.js';

/** Sends a work package back with feedback. */
export interface RejectRequest {
  readonly wpId: string;
  /** Empty means `unknown`. */
  readonly reviewer: string;
  /** What must change, as Markdown text. */
  readonly feedback: string;
  readonly affectedFiles?: readonly AffectedFile[] | undefined;
  readonly reproductionCommand?: string | undefined;
}

/** Everything that a rejection writes. Store the artifact before the rows. */
export interface RejectionPlan extends WritePlan {
  readonly cycle: ReviewCycle;
  /** The artifact's path within the mission's folder, and its text. */
  readonly artifact: { readonly path: string; readonly text: string };
  readonly pointer: ReviewPointer;
  readonly reviewResult: ReviewResult;
}

/** Why a rejection is refused. */
export type RejectionError =
  | Refusal
  | Problem<
      | ReviewCycleCode
      | 'not-under-review'
      | 'feedback-empty'
      | 'feedback-is-artifact'
      | 'review-number-unclear'
    >;

/** What a rejection needs to know besides the mission. */
export interface RejectionFacts extends WriteFacts {
  /** The names of the files in the work package's folder. */
  readonly existingFiles: readonly string[];
  /** The mission's folder within the repository. `kitty-specs/<folder>` by default. */
  readonly missionPath?: string | undefined;
}

function checkRequest(
  mission: Mission,
  { wpId, feedback }: RejectRequest,
): Result<WorkPackage, RejectionError> {
  const wp = workPackageOf(mission, wpId);
  if (!wp) return err(wpNotFound(mission, wpId));
  if (isBlank(feedback)) {
    return err({
      code: 'feedback-empty',
      field: 'feedback',
      message: 'A rejection needs feedback. Say what must change.',
    });
  }
  if (hasCycleHeader(feedback)) {
    return err({
      code: 'feedback-is-artifact',
      field: 'feedback',
      message: 'The feedback is itself a review file. Pass only its text.',
    });
  }
  return wp.state.progressBucket === 'review'
    ? ok(wp)
    : err({
        code: 'not-under-review',
        message: `${wp.id} is ${wp.lane}, so there is no review to reject.`,
      });
}

/**
 * Makes a rejection's artifact, pointer, result and rows together, so that they cannot disagree.
 * `rejectReview` carries the plan out.
 */
export function planRejection(
  mission: Mission,
  request: RejectRequest,
  facts: RejectionFacts,
): Result<RejectionPlan, RejectionError> {
  return safeTry<RejectionPlan, RejectionError>(function* () {
    yield* checkWritable(mission);
    const wp = yield* checkRequest(mission, { ...request });
    const now = instantOf(facts.now);
    if (!now) return err(invalidTime('now', facts.now));
    const parts = {
      mission: mission.folder,
      wpSlug: wpSlugOf(wp),
      cycleNumber: yield* nextCycleNumber(facts.existingFiles),
    };
    const pointer = yield* buildReviewPointer(parts);
    const draft = yield* parseReviewCycle({
      cycleNumber: parts.cycleNumber,
      wpId: wp.id,
      missionSlug: mission.slug,
      reviewerAgent: request.reviewer || 'unknown',
      reviewedAt: `${now.slice(0, 19)}Z`,
      verdict: 'rejected',
      affectedFiles: request.affectedFiles,
      reproductionCommand: request.reproductionCommand,
      body: request.feedback,
    });
    const artifact = { path: artifactPath(parts), text: renderReviewCycle(draft) };
    const cycle = yield* parseReviewCycle(artifact.text);
    const reviewResult = {
      reviewer: cycle.reviewerAgent,
      verdict: 'changes_requested',
      reference: pointer,
      feedbackPath: `${facts.missionPath ?? `kitty-specs/${mission.folder}`}/${artifact.path}`,
    };
    const plan = yield* planWrite(
      mission,
      {
        kind: 'move',
        wpId: wp.id,
        actor: cycle.reviewerAgent,
        to: Lane.Planned,
        force: !allowedTargets(wp.lane).includes(Lane.Planned),
        reason: `Changes requested in review cycle ${cycle.cycleNumber}`,
        reviewRef: pointer,
        reviewResult,
      },
      facts,
    );
    return ok({ ...plan, cycle, artifact, pointer, reviewResult });
  });
}
