import { rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fromThrowable } from 'neverthrow';
import { parseJsonObject } from '../../format/json.js';
import { DATA_LIMIT } from '../../format/limits.js';
import { Lane } from '../../lane/lane.js';
import type { EventLog, TransitionRow } from '../../log/rows.js';
import type { Mission } from '../../mission/mission.js';
import { workspaceOf } from '../../mission/workspace.js';
import { isMoveBack } from '../../write/references.js';
import { NO_BRANCHES } from '../git/branches.js';
import type { Survey } from '../mission/survey.js';
import { discard } from './atomic.js';

/** Whether a move ends a review, or sends the work back before one has begun. */
function endsReview({ from, to }: TransitionRow): boolean {
  return (
    from !== to && (from === Lane.InReview || to === Lane.Approved || isMoveBack({ from, to }))
  );
}

/**
 * Removes the file that the CLI leaves in a workspace during a review. Left there, it makes the
 * worktree dirty, and the CLI then refuses to rework or merge it.
 */
export async function clearReviewLocks(
  survey: Survey,
  mission: Mission,
  rows: EventLog,
): Promise<void> {
  const { site, files } = survey;
  const { worktrees } = await survey.branches().unwrapOr(NO_BRANCHES);
  for (const { wpId } of rows.transitions.filter(endsReview)) {
    const workspace = workspaceOf(mission, wpId);
    const holder = worktrees.find(({ branch }) => workspace && branch === workspace.branch);
    const file = join(
      holder?.path ?? join(site.mainRoot, workspace?.path ?? ''),
      '.spec-kitty',
      'review-lock.json',
    );
    const text = files.text(file, DATA_LIMIT).unwrapOr(null);
    // The work packages of a workspace share the file.
    const owner = parseJsonObject(text, { syntax: 'invalid-json', shape: 'invalid-json' }).unwrapOr(
      null,
    )?.wp_id;
    if (text === null || (owner ?? wpId) !== wpId) continue;
    await discard(file);
    fromThrowable(() => rmdirSync(dirname(file)))();
  }
}
