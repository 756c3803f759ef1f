import type { Evidence, ReviewResult } from '../lane/context.js';
import type { Lane } from '../lane/lane.js';
import type { Problem } from '../problem/problem.js';
import type { Instant } from '../time/instant.js';
import type { WPId } from './wp-id.js';

/** An actor given by its parts. Its name is its `tool`, else its `role`. */
export interface ActorDetails {
  readonly role: string | null;
  readonly profile: string | null;
  readonly tool: string | null;
  readonly model: string | null;
  /** How the profile was chosen. Only newer Spec Kitty versions read it. */
  readonly profileSource?:
    'invocation' | 'flag' | 'agent_string' | 'wp_frontmatter' | null | undefined;
}

/** The status of a subtask: a lane's name as plain text, or `skipped`. It is not a `Lane`. */
export type SubtaskStatus = `${Exclude<Lane, Lane.Uninitialized>}` | 'skipped';

/** Someone's decision to accept a work package despite a rejection. */
export interface ReviewOverride {
  readonly at: string;
  readonly actor: string;
  readonly wpId: string;
  readonly reason: string;
}

/** Who or what works on a work package. A later row's value replaces an earlier one. */
export interface AgentBinding<Value = string> {
  readonly assignee?: Value;
  readonly role?: Value;
  readonly agentProfile?: Value;
  readonly agentProfileVersion?: Value;
  readonly model?: Value;
  readonly provider?: Value;
}

/** What an annotation changes. Empty text counts as not given, except in `note`. */
export interface AnnotationDelta extends AgentBinding {
  /** Clears `agent`, `shellPid` and `shellPidCreatedAt` before the other fields apply. */
  readonly releaseRuntimeClaim?: boolean;
  readonly shellPid?: number;
  readonly shellPidCreatedAt?: string;
  readonly agent?: string;
  /** Merged by subtask id. */
  readonly subtasks?: Readonly<Record<string, SubtaskStatus>>;
  /** Appended to the notes. */
  readonly note?: string;
  /** Added to the tracker references, unless `trackerRefsReplace` is given. */
  readonly trackerRefs?: readonly string[];
  readonly trackerRefsReplace?: readonly string[];
  /** Replaces the override. Four empty fields clear it. */
  readonly review?: ReviewOverride;
}

/** What every row of the log has. */
export interface RowBase {
  readonly eventId: string;
  /** The time as the log spells it. */
  readonly at: string;
  /** The same time in the one spelling that sorts correctly. */
  readonly instant: Instant;
  /** The row's line in the log, from 1. */
  readonly line: number;
}

/** What a row about one work package has. */
export interface WPRowBase extends RowBase {
  readonly wpId: WPId;
  readonly actor: string;
  /** Set when the log gives the actor by its parts. */
  readonly actorDetails: ActorDetails | null;
}

/** A move of a work package, as it was recorded. It need not be an edge of the table. */
export interface TransitionRow extends WPRowBase {
  readonly kind: 'transition';
  readonly from: Lane;
  readonly to: Lane;
  readonly force: boolean;
  readonly executionMode: string;
  readonly missionSlug: string;
  readonly missionId: string | null;
  readonly reason: string | null;
  readonly reasonSource: string | null;
  readonly summary: string | null;
  readonly reviewRef: string | null;
  readonly reviewResult: ReviewResult<string> | null;
  readonly evidence: Evidence<string> | null;
  /** Free-form, with its keys as the log spells them. */
  readonly policyMetadata: Readonly<Record<string, unknown>> | null;
}

/** A change to a work package that leaves its lane alone. */
export interface AnnotationRow extends WPRowBase {
  readonly kind: 'annotation';
  readonly delta: AnnotationDelta;
}

/** A step of the mission's retrospective. */
export interface RetrospectiveRow {
  readonly kind: 'retrospective';
  readonly eventId: string | null;
  readonly instant: Instant | null;
  readonly line: number;
  /** The event's name without `retrospective.`, such as `completed`. */
  readonly name: string;
  readonly payload: Readonly<Record<string, unknown>>;
}

/** A point in the mission's own life, such as the end of its planning. It moves no work package. */
export interface MilestoneRow {
  readonly kind: 'milestone';
  readonly instant: Instant;
  readonly line: number;
  /** Its `event_type`, such as `PlanCompleted` or `MissionReopened`. */
  readonly type: string;
}

/** The rows of a `status.events.jsonl`, in file order. Other tools' rows are left out. */
export interface EventLog {
  readonly transitions: readonly TransitionRow[];
  readonly annotations: readonly AnnotationRow[];
  readonly retrospectives: readonly RetrospectiveRow[];
  readonly milestones: readonly MilestoneRow[];
  /** The rows that name no work package and are passed over, or that count without one of their values. */
  readonly diagnostics: readonly Problem<'row-without-wp' | 'row-key-invalid'>[];
}

export function actorName(
  actor: string | Partial<Record<'tool' | 'role', string | null | undefined>>,
): string {
  return typeof actor === 'string' ? actor : actor.tool || actor.role || '';
}

export function isSubtaskFinished(status: SubtaskStatus | null | undefined): boolean {
  return status === 'done' || status === 'skipped';
}
