import type { GuardContext } from '../lane/context.js';
import type { DisplayLane } from '../lane/lane.js';
import type { Actor } from '../log/actor.js';
import type { AnnotationDelta } from '../log/rows.js';
import type { Time } from '../time/instant.js';

/** What every request about one work package has. */
export interface WPRequest {
  readonly wpId: string;
  /** A name, or the parts of an agent. */
  readonly actor: Actor;
}

/** What may go along with a move. */
export interface MoveExtras {
  /** `worktree` by default. */
  readonly executionMode?: 'worktree' | 'direct_repo' | undefined;
  /** Stored as given, less the keys that identify a machine or a person. */
  readonly policyMetadata?: Readonly<Record<string, unknown>> | undefined;
  /** Written together with the move. */
  readonly annotation?: AnnotationDelta | undefined;
}

/** A move, apart from whether it is forced. `workspaceContext` has a default, and implementation evidence has none. */
export interface MoveFields
  extends WPRequest, MoveExtras, Omit<GuardContext, 'actor' | 'subtasksComplete'> {
  readonly to: DisplayLane;
  /** Leave this out: it is computed from the work package's file and the log. */
  readonly subtasksComplete?: never;
}

/** One move. Force skips the table and its guards, and needs a reason. */
export type MoveRequest = MoveFields &
  (
    | { readonly force?: false | undefined }
    | { readonly force: boolean | undefined; readonly reason: string }
  );

/** Gives `planned` to every work package file that has no lane yet. */
export interface SeedRequest {
  readonly actor: Actor;
}

/** Claims a work package and starts it. Repeating it as the same actor writes nothing. */
export interface StartImplementationRequest extends WPRequest, MoveExtras {
  /** Allows taking work back from review or approval, by force, for this reason. */
  readonly reworkReason?: string | undefined;
}

/** Claims the review of a work package. Repeating it as the same actor writes nothing. */
export interface StartReviewRequest extends WPRequest, MoveExtras {}

/** Hands finished work in. Repeating it as the same actor writes nothing. */
export interface SubmitRequest extends WPRequest {
  /** The ids to mark as done, in the same write. */
  readonly subtasks?: readonly string[] | undefined;
}

/** Approves a work package that awaits or is in review. Repeating it as the same reviewer writes nothing. */
export interface ApproveRequest {
  readonly wpId: string;
  readonly reviewer: Actor;
  /** Where the review can be read, such as a pull request's address. */
  readonly reference?: string | undefined;
}

/** Ends a claim, which may be someone else's. */
export interface ReleaseRequest extends WPRequest {
  readonly reason: string;
  /** The `eventId` of the work package's `claim`, as you last read it. A later claim is left alone. */
  readonly claim: string;
}

/** Records subtasks, a note, an agent binding or an override, and leaves the lane alone. */
export interface AnnotateRequest extends WPRequest {
  readonly delta: AnnotationDelta;
}

/** Marks merged work as done. Work that is done already is passed over. */
export interface MarkMergedRequest {
  /** All that are not canceled, by default. */
  readonly wpIds?: readonly string[] | undefined;
  /** The mission's own, by default. */
  readonly targetBranch?: string | undefined;
}

/** The request of each kind of write. */
export interface RequestsByKind {
  move: MoveRequest;
  seed: SeedRequest;
  'start-implementation': StartImplementationRequest;
  submit: SubmitRequest;
  'start-review': StartReviewRequest;
  approve: ApproveRequest;
  release: ReleaseRequest;
  annotate: AnnotateRequest;
  'mark-merged': MarkMergedRequest;
}

/** A kind of write. */
export type WriteKind = keyof RequestsByKind;

/** An operation on a mission's log. */
export type WriteRequest<Kind extends WriteKind = WriteKind> = {
  [One in Kind]: { readonly kind: One } & RequestsByKind[One];
}[Kind];

/** The time and the ids of a write, which a pure function cannot make. */
export interface Stamps {
  readonly now: Time;
  /** Gives a new upper-case ULID, each larger than the last. */
  readonly nextId: () => string;
}

/** What a plan needs to know besides the mission. The functions of `worklanes/node` gather all of it. */
export interface WriteFacts extends Stamps {
  /** From `.kittify/metadata.yaml`. Without it, the mission's `dialect` decides. */
  readonly specKittyVersion?: string | null | undefined;
  /** The commit that a local branch is at. Without it, rows name no commit. */
  readonly headOf?: ((branch: string) => string | undefined) | undefined;
  /** Whether a `reviewRef` that is a path leads to a file. Without it, every path is assumed to. */
  readonly isFile?: ((reference: string) => boolean) | undefined;
  /** How many lines the log has. Without it, the new rows are numbered from the last that was read. */
  readonly lineCount?: number | undefined;
}
