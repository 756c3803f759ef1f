import { ok, Result, type ResultAsync } from 'neverthrow';
import type { FileResult } from '../../format/folder.js';
import type { ReviewResult } from '../../lane/context.js';
import { TASKS_FOLDER } from '../../mission/layout.js';
import { workPackageOf, wpSlugOf, type Mission } from '../../mission/mission.js';
import type { ReviewCycle } from '../../review/cycle.js';
import type { ReviewPointer } from '../../review/pointer.js';
import { isSafeSegment } from '../../text/segment.js';
import { planRejection, type RejectionError, type RejectRequest } from '../../write/rejection.js';
import { relativePath } from '../files/paths.js';
import { checkoutAround } from '../git/directory.js';
import { withProjectOf } from '../locate/address.js';
import { artifactFolders, type MissionHome } from '../locate/home.js';
import { append, type Written } from './append.js';
import type { TransactionError, WriteOptions } from './transaction.js';

/** What a rejection wrote. */
export interface Rejected extends Written {
  readonly cycle: ReviewCycle;
  readonly pointer: ReviewPointer;
  readonly reviewResult: ReviewResult;
}

/** A coordinated mission keeps review files in two places, and a number must be free in both. */
function fileNamesOf(home: MissionHome, mission: Mission, wpId: string): FileResult<string[]> {
  const wp = workPackageOf(mission, wpId);
  const slug = wp && wpSlugOf(wp);
  if (!isSafeSegment(slug)) return ok([]);
  return Result.combine(
    artifactFolders(home).map((folder) => folder.list(`${TASKS_FOLDER}/${slug}`)),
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
  return withProjectOf(directory, (repository, path) =>
    append(repository, path, given, (mission, facts, { home }) => {
      const top = checkoutAround(mission.directory)?.path ?? repository.mainRoot;
      const missionPath = relativePath(top, mission.directory) || '.';
      return fileNamesOf(home, mission, given.wpId)
        .andThen((existingFiles) =>
          planRejection(mission, given, { ...facts, existingFiles, missionPath }),
        )
        .map((plan) => ({
          ...plan,
          action: `reject ${plan.cycle.wpId} in review cycle ${plan.cycle.cycleNumber}`,
          newFiles: [plan.artifact],
        }));
    }),
  ).map(({ written, planned: { cycle, pointer, reviewResult } }) => {
    return { ...written, cycle, pointer, reviewResult };
  });
}
