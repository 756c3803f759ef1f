import { err, ok, safeTry, type Result } from 'neverthrow';
import type { ReviewResult } from '../lane/context.js';
import { Lane } from '../lane/lane.js';
import { allowedTargets } from '../lane/table.js';
import {
  workPackageOf,
  wpNotFound,
  wpSlugOf,
  type Mission,
  type WPNotFound,
} from '../mission/mission.js';
import type { WorkPackage } from '../mission/work-package.js';
import type { Problem } from '../problem/problem.js';
import {
  hasCycleHeader,
  parseReviewCycle,
  renderReviewCycle,
  type AffectedFile,
  type ReviewCycle,
  type ReviewCycleCode,
} from '../review/cycle.js';
import { nextCycleNumber } from '../review/numbering.js';
import {
  artifactPath,
  buildReviewPointer,
  type PointerCode,
  type ReviewPointer,
} from '../review/pointer.js';
import { isBlank } from '../text/text.js';
import { instantOf, invalidTime } from '../time/instant.js';
import { admit } from './gate.js';
import { checkWritable, stampBatches, type WritePlan } from './plan.js';
import {
  notUnderReview,
  type CommonRefusal,
  type GateRefusal,
  type NotUnderReview,
} from './refusal.js';
import type { WriteFacts } from './requests.js';
import { proposalOf, type Step } from './step.js';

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

/** Everything that a rejection writes. Store the review file before the rows. */
export interface RejectionPlan extends WritePlan {
  readonly cycle: ReviewCycle;
  /** The review file's path within the mission's folder, and its text. */
  readonly artifact: { readonly path: string; readonly text: string };
  readonly pointer: ReviewPointer;
  readonly reviewResult: ReviewResult;
}

/** Why a rejection is refused. */
export type RejectionError =
  | CommonRefusal
  | WPNotFound
  | Problem<PointerCode>
  | GateRefusal
  | NotUnderReview
  | Problem<ReviewCycleCode | 'feedback-empty' | 'feedback-is-artifact' | 'review-number-unclear'>;

/** What a rejection needs to know besides the mission. */
export interface RejectionFacts extends WriteFacts {
  /** The names of the files in the work package's folder. */
  readonly existingFiles: readonly string[];
  /** The mission's folder within the repository. `kitty-specs/<folder>` by default. */
  readonly missionPath?: string | undefined;
}

function checkRejection(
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
  return wp.state.progressBucket === 'review' ? ok(wp) : err(notUnderReview(wp, 'reject'));
}

/**
 * Makes a rejection's review file, pointer, result and rows together, so that they cannot disagree.
 * `rejectReview` carries the plan out.
 */
export function planRejection(
  mission: Mission,
  request: RejectRequest,
  facts: RejectionFacts,
): Result<RejectionPlan, RejectionError> {
  return safeTry<RejectionPlan, RejectionError>(function* () {
    yield* checkWritable(mission);
    const wp = yield* checkRejection(mission, { ...request });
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
    const reviewResult: ReviewResult = {
      reviewer: cycle.reviewerAgent,
      verdict: 'changes_requested',
      reference: pointer,
      feedbackPath: `${facts.missionPath ?? `kitty-specs/${mission.folder}`}/${artifact.path}`,
    };
    const step: Step = {
      wpId: wp.id,
      actor: cycle.reviewerAgent,
      from: wp.lane,
      to: Lane.Planned,
      force: !allowedTargets(wp.lane).includes(Lane.Planned),
      reason: `Changes requested in review cycle ${cycle.cycleNumber}`,
      reviewRef: pointer,
      reviewResult,
    };
    const batch = yield* admit(mission, wp, proposalOf(step));
    const plan = yield* stampBatches(mission, [batch], facts);
    return ok({ ...plan, cycle, artifact, pointer, reviewResult });
  });
}
