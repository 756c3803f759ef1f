import { rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fromThrowable } from 'neverthrow';
import { parseJsonObject } from '../../format/json.js';
import { DATA_LIMIT } from '../../format/limits.js';
import type { EventLog } from '../../log/rows.js';
import type { Mission } from '../../mission/mission.js';
import { workspaceOf } from '../../mission/workspace.js';
import { endsReview } from '../../write/references.js';
import { NO_BRANCHES } from '../git/branches.js';
import type { Repository } from '../repository/repository.js';

const CODES = { syntax: 'invalid-json', shape: 'invalid-json' } as const;

/**
 * Removes the file that the CLI leaves in a workspace during a review. Left there, it makes the
 * worktree dirty, and the CLI then refuses to rework or merge it.
 */
export async function clearReviewLocks(repository: Repository, mission: Mission, rows: EventLog) {
  const { worktrees } = await repository.branches().unwrapOr(NO_BRANCHES);
  for (const { wpId } of rows.transitions.filter(endsReview)) {
    const workspace = workspaceOf(mission, wpId);
    const holder = worktrees.find(({ branch }) => workspace && branch === workspace.branch);
    const folder = join(
      holder?.path ?? join(repository.mainRoot, workspace?.path ?? ''),
      '.spec-kitty',
    );
    const file = join(folder, 'review-lock.json');
    const text = repository.files.text(file, DATA_LIMIT).unwrapOr(null);
    // The work packages of a workspace share the file.
    const owner = parseJsonObject(text, CODES).unwrapOr(null)?.wp_id ?? wpId;
    if (text === null || owner !== wpId) continue;
    fromThrowable(() => rmSync(file))();
    fromThrowable(() => rmdirSync(folder))();
  }
}
