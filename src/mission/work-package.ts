import type { AgentAssignment } from '../agent/assignment.js';
import type { Verdict } from '../lane/context.js';
import { Lane } from '../lane/lane.js';
import { wpStateFor, type WPState } from '../lane/state.js';
import { cancellationOf, type Cancellation } from '../log/cancellation.js';
import { claimOf, type Claim } from '../log/claim.js';
import type { Replay } from '../log/reduce.js';
import { withoutMarkers, type WPStatus } from '../log/status.js';
import type { WPId } from '../log/wp-id.js';
import { latestReview, parseVerdict } from '../review/verdict.js';
import { titleInName } from '../work-package/file-name.js';
import type { WPMetadata } from '../work-package/metadata.js';
import type { RosterEntry } from './roster.js';

/** A work package: its file and what the log says of it, joined. */
export type WorkPackage = WorkPackageFields & WorkPackageFile;

/** A work package's file, from the mission's folder, and what it says. */
export type WorkPackageFile =
  | { readonly fileState: 'read'; readonly file: string; readonly metadata: WPMetadata }
  /** The mission's diagnostics say why. */
  | { readonly fileState: 'refused'; readonly file: string; readonly metadata: null }
  /** Only the log knows the work package. */
  | { readonly fileState: 'absent'; readonly file: null; readonly metadata: null };

/** What every work package has, whatever the state of its file. */
export interface WorkPackageFields {
  readonly id: WPId;
  /** From its file, else from its file's name, else its id. */
  readonly title: string;
  /** The current lane. `Lane.Genesis` when its source gives none. */
  readonly lane: Lane;
  readonly laneSource: 'log' | 'folder' | 'frontmatter' | 'none';
  readonly state: WPState;
  readonly dependencies: readonly WPId[];
  /** The agent that its file asks for, if it names one. */
  readonly authoredAgent: AgentAssignment | null;
  /** Who holds it now, to implement it or to review it. */
  readonly claim: Claim | null;
  /** Spec Kitty's own `agent` slot: the agent that was last named for it. */
  readonly runtimeAgent: string | null;
  /** The latest verdict in the log. Review files never decide it. */
  readonly verdict: Verdict | null;
  /** Null unless the log says that it is canceled. */
  readonly cancellation: Cancellation | null;
  /** Null when the log has no row for it. */
  readonly status: WPStatus | null;
}

function laneOf(
  entry: RosterEntry | undefined,
  replay: Replay | undefined,
  hasLog: boolean,
): Pick<WorkPackage, 'lane' | 'laneSource'> {
  if (replay && replay.applied.length > 0) return { lane: replay.status.lane, laneSource: 'log' };
  if (!hasLog && entry?.folderLane) return { lane: entry.folderLane, laneSource: 'folder' };
  if (!hasLog && entry?.metadata?.lane)
    return { lane: entry.metadata.lane, laneSource: 'frontmatter' };
  return { lane: Lane.Genesis, laneSource: 'none' };
}

function titleOf(id: WPId, entry: RosterEntry | undefined): string {
  const title = entry?.metadata?.title;
  return title !== undefined && title !== id ? title : (titleInName(entry?.file ?? '') ?? id);
}

function fileOf(entry: RosterEntry | undefined): WorkPackageFile {
  if (!entry) return { fileState: 'absent', file: null, metadata: null };
  const { file, metadata } = entry;
  return metadata
    ? { fileState: 'read', file, metadata }
    : { fileState: 'refused', file, metadata };
}

export function joinWorkPackage(
  id: WPId,
  entry: RosterEntry | undefined,
  replay: Replay | undefined,
  hasLog: boolean,
): WorkPackage {
  const { lane, laneSource } = laneOf(entry, replay, hasLog);
  const status = replay ? withoutMarkers(replay.status) : null;
  const review = replay && latestReview(replay.applied);
  const last = replay?.applied.at(-1);
  return {
    id,
    title: titleOf(id, entry),
    lane,
    laneSource,
    state: wpStateFor(lane),
    dependencies: entry?.metadata?.dependencies ?? [],
    authoredAgent: entry?.agent ?? null,
    claim: replay ? claimOf(replay) : null,
    runtimeAgent: status?.agent ?? null,
    verdict: review ? parseVerdict(review.verdict).unwrapOr(null) : null,
    cancellation: last?.to === Lane.Canceled ? cancellationOf(last) : null,
    status,
    ...fileOf(entry),
  };
}
