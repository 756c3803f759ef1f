import type { EventLog } from '../log/rows.js';
import type { MissionMeta } from '../mission/identity.js';
import { hasLanded } from '../mission/lifecycle.js';

/** One copy of a mission's folder. `Place` is whatever the caller needs to read it again. */
export interface Copy<Place> {
  readonly place: Place;
  /** Where the folder is on disk, or would be. */
  readonly directory: string;
  readonly log: CopyLog;
}

/** What a copy's log holds. */
export type CopyLog =
  | { readonly kind: 'absent' }
  | { readonly kind: 'unreadable' }
  | { readonly kind: 'present'; readonly rows: EventLog };

/** A copy in a checkout. */
export interface CheckedOutCopy<Place> extends Copy<Place> {
  /** The top of that checkout. */
  readonly checkout: string;
  /** Set when a sparse checkout leaves the log out, so that it was read from this commit. */
  readonly sparseCommit: string | null;
}

/** The copy that stands for the main checkout's. */
export type MainCopy<Place> =
  | { readonly kind: 'main'; readonly copy: CheckedOutCopy<Place> }
  /** Nothing says which checkout other writers use. This is the caller's own. */
  | { readonly kind: 'stray'; readonly copy: CheckedOutCopy<Place>; readonly cause: StrayCause };

/** Why no checkout stands for the main one. */
export type StrayCause =
  /** No worktree has the target branch. `worktree` is a free place for one. */
  | { readonly kind: 'target-not-checked-out'; readonly branch: string; readonly worktree: string }
  /** There is a main checkout, but git does not record where. */
  | { readonly kind: 'main-unrecorded' }
  | { readonly kind: 'no-target' };

/** The branch on which a mission keeps its live log. */
export interface MissionBranch {
  readonly name: string;
  /** Whether `meta.json` and the work package files are there too, as in Spec Kitty 4 by default. */
  readonly holdsPlan: boolean;
}

/** What is where the worktree of a mission's branch belongs, when no worktree has that branch. */
export type Occupant = 'nothing' | 'worktree' | 'folder';

/** How a mission's branch stands. A copy is null when the mission's folder is not there. */
export type BranchState<Place> =
  | { readonly kind: 'checked-out'; readonly copy: CheckedOutCopy<Place> }
  /** Its worktree lacks the folder or the log, which the branch has. */
  | { readonly kind: 'incomplete'; readonly tip: Tip; readonly copy: Copy<Place> }
  /** Its worktree lacks the folder, and so does the branch. */
  | { readonly kind: 'empty' }
  | {
      readonly kind: 'parked';
      readonly tip: Tip;
      readonly copy: Copy<Place> | null;
      readonly occupant: Occupant;
    }
  /** `copy` is one that was left in the place of the worktree. */
  | { readonly kind: 'gone'; readonly copy: Copy<Place> | null; readonly occupant: Occupant };

/** The commit that a branch is at, and the local or remote-tracking ref that says so. */
export interface Tip {
  readonly ref: string;
  readonly commit: string;
}

export interface BranchFacts<Place> extends MissionBranch {
  readonly state: BranchState<Place>;
  /** The worktree that has the branch, else the place where Spec Kitty would put one. */
  readonly worktree: string;
  /** The mission's folder in that worktree. */
  readonly directory: string;
}

/** Everything that decides where a mission lives. */
export interface HomeFacts<Place> {
  /** A folder of the repository, for git to run in. */
  readonly root: string;
  readonly main: MainCopy<Place> | null;
  /** Null for a mission that has no branch of its own, or has landed. */
  readonly branch: BranchFacts<Place> | null;
}

/**
 * The branch to gather facts about. `mainLog` is null when the main checkout lacks the mission, and
 * then any branch that `meta.json` names is all that is left to follow.
 */
export function branchOf(
  { identity, fields }: MissionMeta,
  mainLog: EventLog | null,
): MissionBranch | null {
  if (mainLog && hasLanded(fields, mainLog)) return null;
  const { mission_branch: own, topology, topology_source: source } = fields;
  const isDefault =
    source === 'default' && (topology === 'single_branch' || topology === 'lanes_with_coord');
  if (typeof own === 'string' && own !== '' && (isDefault || !mainLog))
    return { name: own, holdsPlan: true };
  return identity.coordination && { name: identity.coordination.branch, holdsPlan: false };
}

export function copyOf<Place>({ state }: BranchFacts<Place>): Copy<Place> | null {
  return state.kind === 'empty' ? null : state.copy;
}

/** How many transitions of the first log the second lacks. */
export function surplus(log: CopyLog | undefined, other: CopyLog | undefined): number {
  if (log?.kind !== 'present') return 0;
  const known = new Set(
    other?.kind === 'present' ? other.rows.transitions.map(({ eventId }) => eventId) : [],
  );
  return log.rows.transitions.filter(({ eventId }) => !known.has(eventId)).length;
}
