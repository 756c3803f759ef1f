import { err, ok, type Result } from 'neverthrow';
import * as z from 'zod/mini';
import { parseJsonObject } from '../format/json.js';
import type { InputCode } from '../format/limits.js';
import { Lane } from '../lane/lane.js';
import type { WPId } from '../log/wp-id.js';
import { quote, type Problem } from '../problem/problem.js';
import { integer, nonEmptyText, parseFields } from '../schema/fields.js';
import { once } from '../schema/once.js';
import { isSafeSegment } from '../text/segment.js';
import { compareText } from '../text/text.js';
import type { Dialect } from './dialect.js';
import { mid8Of, withoutNumber, type MissionIdentity } from './identity.js';
import { LOG_FILE, MISSIONS_FOLDER, SNAPSHOT_FILE } from './layout.js';
import type { WorkPackage } from './work-package.js';

/** The git worktree and branch in which some work packages are implemented, as `lanes.json` plans it. */
export interface Workspace {
  /** Such as `lane-a`. It has nothing to do with `Lane`. */
  readonly id: string;
  readonly wpIds: readonly WPId[];
  /** Of the worktree, from the project's root. */
  readonly path: string;
  readonly branch: string;
  /** The branch to start `branch` from. If that is missing, start it from the mission's target branch. */
  readonly parent: string;
  /**
   * What to merge into the worktree before each work package, in order and where they exist: the
   * planning commit, then the branches that it builds on. One with only canceled work is left out.
   */
  readonly toMerge: readonly string[];
  /**
   * For `git sparse-checkout set --no-cone`, so that the log cannot go stale in the worktree. Empty
   * when nothing is left out. `spec-kitty merge` refuses any other spelling of the same patterns.
   */
  readonly sparsePatterns: readonly string[];
}

/** What a mission's `lanes.json` says. */
export interface WorkspacePlan {
  /** The branch that the workspaces are merged into. */
  readonly missionBranch: string;
  readonly workspaces: readonly Workspace[];
  /** The work packages that are done in the main checkout, and have no workspace. */
  readonly planningWPIds: readonly WPId[];
}

const PLANNING = 'lane-planning';

const planFields = /* @__PURE__ */ once(() => {
  const id = z.string().check(z.refine(isSafeSegment, 'a name such as lane-a'));
  const lane = z.object({
    lane_id: id,
    wp_ids: z.array(nonEmptyText()),
    depends_on_lanes: z.nullish(z.array(id)),
    parallel_group: z.nullish(integer()),
  });
  return z.object({
    mission_branch: z.nullish(z.string().check(z.refine(isBranchName, 'the name of a branch'))),
    planning_commit_sha: z.nullish(
      z.string().check(z.regex(/^(?:[\da-f]{7,64})?$/i, 'a commit hash')),
    ),
    lanes: z.array(lane),
  });
});

/** Whether git would take the text as a branch's name, and never as an option or a revision. */
function isBranchName(text: string): boolean {
  return /^[^-]/.test(text) && !/[\s\p{Cc}~^:?*[\\]|\.\.|@\{/u.test(text);
}

function patternsWithoutLog(folder: string): string[] {
  const files = [LOG_FILE, SNAPSHOT_FILE];
  return ['/*', ...files.map((file) => `!${MISSIONS_FOLDER}/${folder}/${file}`)];
}

export function parseWorkspacePlan(
  text: unknown,
  { folder, id, coordination }: MissionIdentity,
  dialect: Dialect,
  workPackages: readonly WorkPackage[],
): Result<WorkspacePlan, Problem<'lanes-invalid' | InputCode>> {
  const endsInId = folder.endsWith(`-${mid8Of({ folder, id }) ?? ''}`);
  const stem = `kitty/mission-${endsInId ? withoutNumber(folder) : folder}`;
  return parseJsonObject(text, { syntax: 'lanes-invalid', shape: 'lanes-invalid' })
    .andThen((json) => parseFields(planFields(), json, { invalid: 'lanes-invalid' }))
    .andThen(({ lanes, mission_branch: named, planning_commit_sha: planningCommit }) => {
      const missionBranch = named ?? stem;
      const parent = coordination?.branch ?? missionBranch;
      if (!isBranchName(parent))
        return err({
          code: 'lanes-invalid',
          message: `${quote(parent)} is not the name of a branch.`,
        } as const);
      const groups = new Map(lanes.map((lane) => [lane.lane_id, lane.parallel_group ?? 0]));
      const inMergeOrder = (a: string, b: string) =>
        (groups.get(a) ?? 0) - (groups.get(b) ?? 0) || compareText(a, b);
      const canceled = new Set<string>(
        workPackages.filter(({ lane }) => lane === Lane.Canceled).map((wp) => wp.id),
      );
      const codeLanes = lanes.filter((lane) => lane.lane_id !== PLANNING);
      const withLiveWork = new Set(
        codeLanes
          .filter((lane) => lane.wp_ids.some((wpId) => !canceled.has(wpId)))
          .map((lane) => lane.lane_id),
      );
      const sparseFolder = coordination?.folder ?? (dialect === '4' ? folder : null);
      const workspaces = codeLanes.map(
        ({ lane_id: laneId, wp_ids: wpIds, depends_on_lanes: earlier }) => ({
          id: laneId,
          wpIds: wpIds as WPId[],
          path: `.worktrees/${folder}-${laneId}`,
          branch: `${stem}-${laneId}`,
          parent,
          toMerge: [
            ...(planningCommit ? [planningCommit] : []),
            ...(earlier ?? [])
              .filter((other) => withLiveWork.has(other))
              .sort(inMergeOrder)
              .map((other) => `${stem}-${other}`),
          ],
          sparsePatterns: sparseFolder === null ? [] : patternsWithoutLog(sparseFolder),
        }),
      );
      const planningWPIds = lanes.flatMap((lane) =>
        lane.lane_id === PLANNING ? (lane.wp_ids as WPId[]) : [],
      );
      return ok({ missionBranch, workspaces, planningWPIds });
    });
}

/**
 * Where a work package's code is written. Creating the worktree is your job. Null when the mission
 * has no `lanes.json`, or that gives the work package no worktree.
 */
export function workspaceOf(
  mission: { readonly workspacePlan: WorkspacePlan | null },
  wpId: string,
): Workspace | null {
  return (
    mission.workspacePlan?.workspaces.find(({ wpIds }) => wpIds.some((id) => id === wpId)) ?? null
  );
}
