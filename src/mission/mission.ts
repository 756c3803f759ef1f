import type { EventLog } from '../log/rows.js';
import { listSome, quote, type Problem } from '../problem/problem.js';
import { compareText } from '../text/text.js';
import { parseWPPath } from '../work-package/file-name.js';
import type { Dialect } from './dialect.js';
import type { MissionIdentity } from './identity.js';
import type { Lifecycle } from './lifecycle.js';
import type { LogDiagnostic } from './log-diagnostics.js';
import type { FileDiagnosticCode } from './roster.js';
import type { WorkPackage } from './work-package.js';
import type { WorkspacePlan } from './workspace.js';

/** Something wrong in a mission that could still be read. */
export type MissionDiagnostic =
  | Problem<FileDiagnosticCode | 'row-without-wp' | 'row-key-invalid' | 'invalid-request'>
  | LogDiagnostic
  | HomeDiagnostic;

/** Why the log that was read may not be the one that other tools use. `remedy` is the git commands that mend it, if any do. */
export type HomeDiagnostic =
  | Problem<
      | 'coordination-branch-deleted'
      | 'coordination-worktree-missing'
      | 'main-checkout-ahead'
      | 'main-checkout-unknown',
      { readonly remedy: string | null }
    >
  | Problem<'logs-diverged'>;

/** Where a mission's log was read from. */
export type MissionSource =
  /** The mission's own folder. */
  | { readonly kind: 'checkout'; readonly directory: string }
  /** A folder in the worktree that has the mission's branch checked out. */
  | { readonly kind: 'worktree'; readonly directory: string; readonly branch: string }
  /** The tip of the mission's branch, which no worktree has. `ref` may be a remote-tracking one. */
  | {
      readonly kind: 'branch';
      readonly branch: string;
      readonly ref: string;
      readonly commit: string;
    }
  /** The revision that was asked for, or `HEAD` where a sparse checkout leaves the log out. */
  | { readonly kind: 'revision'; readonly revision: string; readonly commit: string };

/** One Spec Kitty mission. */
export interface Mission extends MissionIdentity {
  /** The mission's folder, as given to `buildMission`. Absolute when read from disk. */
  readonly directory: string;
  readonly source: MissionSource;
  readonly dialect: Dialect;
  readonly lifecycle: Lifecycle;
  /** Whether its folder has been put away in another, such as `kitty-specs/archive`. */
  readonly archived: boolean;
  /** Its `meta.json` as written. Empty when it has none. */
  readonly meta: Readonly<Record<string, unknown>>;
  /** What decides the lanes. Only missions in the `log` layout can be written to. */
  readonly layout: 'log' | 'folder' | 'frontmatter';
  /** The Markdown files at the top of its folder, such as `spec.md` and `tasks.md`. Hidden ones are left out. */
  readonly documents: readonly string[];
  /** Those with a file, by file name, then those that only the log knows. */
  readonly workPackages: readonly WorkPackage[];
  /** While its `lanes.json` is `unreadable`, nothing is ready, merged or written. */
  readonly lanesFile: 'read' | 'absent' | 'unreadable';
  /** Null unless `lanesFile` is `read`. */
  readonly workspacePlan: WorkspacePlan | null;
  /** Empty when the mission has no log. */
  readonly log: EventLog;
  readonly diagnostics: readonly MissionDiagnostic[];
}

/** The mission has no such work package. */
export type WPNotFound = Problem<'wp-not-found', { readonly wpId: string }>;

/** The work package with this id, if the mission has one. */
export function workPackageOf(mission: Mission, wpId: string): WorkPackage | undefined {
  return mission.workPackages.find(({ id }) => id === wpId);
}

export function wpNotFound(mission: Mission, wpId: string): WPNotFound {
  return {
    code: 'wp-not-found',
    wpId,
    message: `${mission.slug} has no work package ${quote(wpId)}. It has: ${listSome(mission.workPackages.map(({ id }) => id)) || 'none'}.`,
  };
}

/** The name of the folder that holds a work package's review cycles. */
export function wpSlugOf({ id, file }: WorkPackage): string {
  return parseWPPath(file ?? '')?.slug ?? id;
}

/** By folder name, the archived ones last. */
export function inListOrder<M extends Pick<Mission, 'archived' | 'folder'>>(a: M, b: M): number {
  return Number(a.archived) - Number(b.archived) || compareText(a.folder, b.folder);
}
