import { ok, Result, type ResultAsync } from 'neverthrow';
import type { ReviewResult } from '../../lane/context.js';
import { TASKS_FOLDER } from '../../mission/layout.js';
import { workPackageOf, wpSlugOf } from '../../mission/mission.js';
import type { ReviewCycle } from '../../review/cycle.js';
import type { ReviewPointer } from '../../review/pointer.js';
import { isSafeSegment } from '../../text/segment.js';
import { planRejection, type RejectionError, type RejectRequest } from '../../write/rejection.js';
import type { FileResult } from '../files/content.js';
import { relativePath } from '../files/relative-path.js';
import { findRepository } from '../git/repository.js';
import { artifactFolders } from '../mission/open.js';
import type { LoadedMission } from '../mission/read-mission.js';
import type { WriteOptions } from '../write/session.js';
import { transact, type TransactionError, type Written } from '../write/transaction.js';

/** What a rejection wrote. */
export interface Rejected extends Written {
  readonly cycle: ReviewCycle;
  readonly pointer: ReviewPointer;
  readonly reviewResult: ReviewResult;
}

/** A coordinated mission keeps review files in two places, and a number must be free in both. */
function existingFiles(loaded: LoadedMission, wpId: string): FileResult<string[]> {
  const wp = workPackageOf(loaded.mission, wpId);
  const slug = wp && wpSlugOf(wp);
  if (!isSafeSegment(slug)) return ok([]);
  return Result.combine(
    artifactFolders(loaded).map((folder) => folder.list(`${TASKS_FOLDER}/${slug}`)),
  ).map((lists) => lists.flat().map(({ name }) => name));
}

/**
 * Sends a work package back to `planned` with feedback. Under one hold of the lock it writes the
 * review file and reads it back, and only then records the move and releases the claim.
 *
 * @example
 * ```ts
 * import { rejectReview } from 'worklanes/node';
 *
 * const rejected = await rejectReview('kitty-specs/001-garden-shed', {
 *   wpId: 'WP03',
 *   reviewer: 'codex',
 *   feedback: 'Add a ridge beam.',
 * });
 * if (rejected.isOk()) console.log(rejected.value.pointer.split('/').at(-1)); // review-cycle-1.md
 * ```
 */
export function rejectReview(
  directory: string,
  request: RejectRequest & WriteOptions,
): ResultAsync<Rejected, RejectionError | TransactionError> {
  const given = { ...request };
  return transact(directory, given, (loaded, stamps) => {
    const top = findRepository(loaded.directory)?.checkout.path ?? loaded.site.mainRoot;
    const missionPath = relativePath(top, loaded.directory) || '.';
    return existingFiles(loaded, given.wpId)
      .andThen((names) =>
        planRejection(loaded.mission, given, { ...stamps, existingFiles: names, missionPath }),
      )
      .map((plan) => ({
        ...plan,
        subject: `reject ${plan.cycle.wpId} in review cycle ${plan.cycle.cycleNumber}`,
        newFiles: [plan.artifact],
      }));
  }).map(({ written, planned: { cycle, pointer, reviewResult } }) => ({
    ...written,
    cycle,
    pointer,
    reviewResult,
  }));
}
