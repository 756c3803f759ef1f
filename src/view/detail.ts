import type { Verdict } from '../lane/context.js';
import { Lane } from '../lane/lane.js';
import { wpStateFor } from '../lane/state.js';
import { isAnonymous, partsOf } from '../log/actor.js';
import { implementerOf, isGeneric, type WPRows } from '../log/claim.js';
import { historyOf, rowsOfWP, type HistoryEntry } from '../log/history.js';
import { isBackfill, isMadeUp } from '../log/made-up.js';
import { isSubtaskFinished, type SubtaskStatus, type TransitionRow } from '../log/rows.js';
import { isClaim } from '../log/rule-set.js';
import { isFinished, isStarted } from '../mission/lifecycle.js';
import type { Mission } from '../mission/mission.js';
import { unmetDependencies } from '../mission/readiness.js';
import type { WorkPackage } from '../mission/work-package.js';
import { workspaceOf, type Workspace } from '../mission/workspace.js';
import { checkedAgainst, type ListedCycle } from '../review/listing.js';
import { artifactPath, parseReviewPointer, pointerParts } from '../review/pointer.js';
import { parseVerdict } from '../review/verdict.js';
import { millisecondsOf } from '../time/instant.js';
import { listedSubtasks } from '../work-package/listed-subtasks.js';

/** One subtask of a work package. */
export type Subtask = { readonly id: string; readonly title: string | null } &
  /** `tasks.md` speaks only where the log is silent. */
  (
    | { readonly status: SubtaskStatus; readonly source: 'log' | 'tasks.md' }
    | { readonly status: null; readonly source: null }
  );

/** A review file, with the verdict of the last row that cites it. */
export type Review = ListedCycle & { readonly verdict: Verdict | null };

/**
 * Whether work in progress has been abandoned. Planning work has no worktree to judge by, and work
 * with neither a real row nor a commit is `unknown`.
 */
export type Staleness = 'fresh' | 'stale' | 'unknown' | 'not_applicable';

/** Everything about one work package. */
export interface WorkPackageDetail {
  readonly workPackage: WorkPackage;
  /** Its prompt: the file below the frontmatter. Null when it has no readable file. */
  readonly body: string | null;
  /** Those that its file lists, in that order, with titles from `tasks.md`. */
  readonly subtasks: readonly Subtask[];
  /** Done or skipped. Null once it is approved or has ended, since people stop ticking subtasks then. */
  readonly subtaskProgress: { readonly finished: number; readonly total: number } | null;
  /** Its dependencies that the mission has. */
  readonly dependencies: readonly (Pick<WorkPackage, 'id' | 'title' | 'lane'> & {
    readonly isMet: boolean;
  })[];
  readonly history: readonly HistoryEntry[];
  /** The latest last. */
  readonly reviews: readonly Review[];
  /** The agent of its last real claim, else whoever last took it on or submitted it. */
  readonly implementer: string | null;
  /** Of the last row with a review, other than a merge's or a backfill. */
  readonly reviewer: string | null;
  readonly workspace: (Workspace & { readonly exists: boolean }) | null;
  /** Null unless it is in progress. */
  readonly staleness: Staleness | null;
}

/** What a work package's worktree shows. */
export interface WorktreeFacts {
  readonly exists: boolean;
  /** Whether the process that claimed the work package is running. */
  readonly isHolderAlive: boolean;
  /** Of the last commit that is the branch's own, in milliseconds since 1970. */
  readonly lastCommitMs: number | null;
  readonly nowMs: number;
}

/** What the detail is made from, besides the mission. */
export interface DetailFacts {
  readonly body: string | null;
  readonly tasksDocument: string;
  readonly reviews: readonly ListedCycle[];
  readonly worktree: WorktreeFacts;
}

const STALE_AFTER_MS = 10 * 60_000;

function stalenessOf(
  mission: Mission,
  wp: WorkPackage,
  start: TransitionRow | undefined,
  { exists, isHolderAlive, lastCommitMs, nowMs }: WorktreeFacts,
): Staleness | null {
  if (wp.lane !== Lane.InProgress) return null;
  const isPlanning =
    mission.workspacePlan?.planningWPIds.includes(wp.id) ||
    wp.metadata?.executionMode === 'planning_artifact';
  if (isPlanning && !exists) return 'not_applicable';
  const startMs = start && !isMadeUp(start) ? millisecondsOf(start.instant) : null;
  if (isHolderAlive) return 'fresh';
  const times = [startMs, lastCommitMs].filter((time) => time !== null);
  if (times.length === 0) return 'unknown';
  return nowMs - Math.max(...times) > STALE_AFTER_MS ? 'stale' : 'fresh';
}

function subtasksOf({ id: wpId, metadata, status }: WorkPackage, tasksDocument: string): Subtask[] {
  const listed = listedSubtasks(tasksDocument, wpId);
  const logged = new Map(Object.entries(status?.subtasks ?? {}));
  return (metadata?.subtasks ?? []).map((id) => {
    const { title = null, isTicked = false } = listed.get(id) ?? {};
    const state = logged.get(id);
    if (state) return { id, title, status: state, source: 'log' };
    return isTicked
      ? { id, title, status: 'done', source: 'tasks.md' }
      : { id, title, status: null, source: null };
  });
}

const isName = (name: unknown): name is string => typeof name === 'string' && !isAnonymous(name);

/** Work that has gone back to `planned` still shows who last had it. */
function implementerIn({ applied, annotations }: WPRows): string | null {
  const agent = applied.findLast((row) => isClaim(row) && !isMadeUp(row))?.policyMetadata?.agent;
  if (typeof agent === 'string' && !isGeneric(agent)) return agent;
  const end = applied.findLastIndex(({ to }) => isStarted(to)) + 1;
  const rows = applied.slice(0, end);
  const name = implementerOf({ rows, applied: rows, annotations });
  return isName(name) ? partsOf(name).tool : null;
}

function reviewerIn(applied: readonly TransitionRow[]): string | null {
  const names = applied.flatMap((row) =>
    row.actor === 'merge' || isBackfill(row)
      ? []
      : ((row.reviewResult ?? row.evidence?.review)?.reviewer ?? []),
  );
  return names.findLast(isName) ?? null;
}

function verdictOn({ file }: ListedCycle, applied: readonly TransitionRow[]): Verdict | null {
  const cites = (reference: string | null | undefined) =>
    parseReviewPointer(reference).match(
      (pointer) => file.replaceAll('\\', '/').endsWith(artifactPath(pointerParts(pointer))),
      () => false,
    );
  for (const row of applied.toReversed()) {
    const result = [row.reviewResult, row.evidence?.review].find((review) =>
      cites(review?.reference),
    );
    if (result && row.actor !== 'merge') return parseVerdict(result.verdict).unwrapOr(null);
    if (cites(row.reviewRef))
      return wpStateFor(row.to).isMergeReady ? 'approved' : 'changes_requested';
  }
  return null;
}

export function detailOf(mission: Mission, wp: WorkPackage, facts: DetailFacts): WorkPackageDetail {
  const rows = rowsOfWP(mission.log, wp.id);
  const { applied } = rows;
  const subtasks = subtasksOf(wp, facts.tasksDocument);
  const [wanted, unmet] = [new Set(wp.dependencies), new Set(unmetDependencies(mission, wp))];
  const workspace = workspaceOf(mission, wp.id);
  return {
    workPackage: wp,
    body: facts.body,
    subtasks,
    subtaskProgress: isFinished(wp.lane)
      ? null
      : {
          finished: subtasks.filter(({ status }) => isSubtaskFinished(status)).length,
          total: subtasks.length,
        },
    dependencies: mission.workPackages
      .filter(({ id }) => wanted.has(id))
      .map(({ id, title, lane }) => ({ id, title, lane, isMet: !unmet.has(id) })),
    history: historyOf(mission.log, wp.id),
    reviews: facts.reviews.map((review) => {
      const verdict = verdictOn(review, applied);
      return { ...checkedAgainst(review, verdict), verdict };
    }),
    implementer: implementerIn(rows),
    reviewer: reviewerIn(applied),
    workspace: workspace && { ...workspace, exists: facts.worktree.exists },
    staleness: stalenessOf(mission, wp, applied.at(-1), facts.worktree),
  };
}
