import type { AgentAssignment, AgentCode } from '../agent/assignment.js';
import { listSome, quote, type FileCode, type Problem } from '../input/problem.js';
import type { Lane } from '../lane/lane.js';
import type { WPState } from '../lane/state.js';
import type { EventLog } from '../log/rows.js';
import type { WPStatus } from '../log/status.js';
import type { WPId } from '../log/wp-id.js';
import { parseWPPath } from '../work-package/file-name.js';
import type { WPFileCode, WPMetadata } from '../work-package/metadata.js';
import type { MissionIdentity } from './identity.js';

/** A work package: its file and what the log says of it, joined. */
export interface WorkPackage {
  readonly id: WPId;
  readonly title: string;
  /** The current lane. `Lane.Genesis` when its source gives none. */
  readonly lane: Lane;
  readonly laneSource: 'log' | 'folder' | 'frontmatter' | 'none';
  readonly state: WPState;
  readonly dependencies: readonly WPId[];
  /** The agent that its file asks for. */
  readonly authoredAgent: AgentAssignment | null;
  /** The agent that the log says holds it, or last held it. */
  readonly runtimeAgent: string | null;
  /** The latest verdict in the log. Review files never decide it. */
  readonly verdict: string | null;
  /** Relative to the mission's folder. Null when only the log knows the work package. */
  readonly file: string | null;
  /** Null without a file, or when the file is refused; the mission's diagnostics say why. */
  readonly metadata: WPMetadata | null;
  /** Null when the log has no row for it. */
  readonly status: WPStatus | null;
}

/** Something wrong in a mission that still has a board. */
export type MissionDiagnosticCode =
  | WPFileCode
  | AgentCode
  | FileCode
  | 'agent-extra-parts'
  | 'wp-id-mismatch'
  | 'wp-file-ambiguous'
  | 'meta-number-invalid'
  | 'row-set-aside'
  | 'coordination-branch-deleted';

/** One Spec Kitty mission. */
export interface Mission extends MissionIdentity {
  /** The mission's folder, as given to `buildMission`. Absolute when read from disk. */
  readonly directory: string;
  /** What decides the lanes. Only missions in the `log` layout can be written to. */
  readonly layout: 'log' | 'folder' | 'frontmatter';
  /** The Markdown files at the top of its folder, such as `spec.md` and `tasks.md`. */
  readonly documents: readonly string[];
  /** Those with a file, by file name, then those that only the log knows. */
  readonly workPackages: readonly WorkPackage[];
  /** Empty when the mission has no log. */
  readonly log: EventLog;
  readonly diagnostics: readonly Problem<MissionDiagnosticCode>[];
}

export const META_FILE = 'meta.json';
export const LOG_FILE = 'status.events.jsonl';

export function workPackageOf(mission: Mission, wpId: string): WorkPackage | undefined {
  return mission.workPackages.find(({ id }) => id === wpId);
}

export function wpNotFound(mission: Mission, wpId: string): Problem<'wp-not-found'> {
  return {
    code: 'wp-not-found',
    message: `${mission.slug} has no work package ${quote(wpId)}. It has: ${listSome(mission.workPackages.map(({ id }) => id)) || 'none'}.`,
  };
}

/** The name of the folder that holds a work package's review cycles. */
export function wpSlugOf({ id, file }: WorkPackage): string {
  return parseWPPath(file ?? '')?.slug ?? id;
}
