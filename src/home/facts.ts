import type { Result } from 'neverthrow';
import type { EventLog } from '../log/rows.js';
import type { MissionMeta } from '../mission/identity.js';
import { hasLanded } from '../mission/lifecycle.js';

/** What decides about one copy of a mission's folder. */
export interface CopyFacts {
  /** Where the folder is on disk, or would be. */
  readonly directory: string;
  /** Null when it has no log. */
  readonly log: Result<{ readonly rows: EventLog } | null, unknown>;
  /** Set when a sparse checkout leaves the log out, so that it was read from that checkout's commit. */
  readonly sparse?: { readonly checkout: string; readonly commit: string };
}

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

/** The commit that a branch is at, and the local or remote-tracking ref that says so. */
export interface Tip {
  readonly ref: string;
  readonly commit: string;
}

/** How a mission's branch stands. `copy` is null when the mission's folder is not there. */
export type BranchState<Copy> =
  | { readonly kind: 'checked-out'; readonly copy: Copy | null }
  /** Its worktree lacks the folder or the log, which the branch has. */
  | { readonly kind: 'incomplete'; readonly tip: Tip; readonly copy: Copy }
  /** No worktree has it. `occupant` is what is in the place where one belongs. */
  | {
      readonly kind: 'parked';
      readonly tip: Tip;
      readonly copy: Copy | null;
      readonly occupant: 'nothing' | 'worktree' | 'folder';
    }
  /** `copy` is one that was left in the place of the worktree. */
  | { readonly kind: 'gone'; readonly copy: Copy | null };

export type BranchFacts<Copy> = MissionBranch &
  BranchState<Copy> & {
    /** The worktree that has the branch, else the place where Spec Kitty would put one. */
    readonly worktree: string;
    /** The mission's folder in that worktree. */
    readonly directory: string;
  };

/** Everything that decides where a mission lives. */
export interface HomeFacts<Copy> {
  /** A folder of the repository, for git to run in. */
  readonly root: string;
  /** The main checkout's copy, or the one that stands for it. */
  readonly main: Copy | null;
  /** Set when nothing says which checkout other writers use, so that `main` is the caller's own. */
  readonly stray?: StrayCause | undefined;
  /** Null for a mission that has no branch of its own, or has landed. */
  readonly branch: BranchFacts<Copy> | null;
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
  const { ownBranch: own, topology } = identity;
  const isDefault =
    fields.topology_source === 'default' &&
    (topology === 'single_branch' || topology === 'lanes_with_coord');
  if (own !== null && (isDefault || !mainLog)) return { name: own, holdsPlan: true };
  return identity.coordination && { name: identity.coordination.branch, holdsPlan: false };
}

/** A log that cannot be read is still there. */
export const hasLog = ({ log }: CopyFacts) => log.isErr() || log.value !== null;

/** Undefined when the copy has no log that reads. */
export const rowsOf = (copy: CopyFacts | null) => copy?.log.unwrapOr(null)?.rows;

/** How many transitions of the first log the second lacks. */
export function surplus(log: EventLog | undefined, other: EventLog | undefined): number {
  const known = new Set(other?.transitions.map(({ eventId }) => eventId));
  return log?.transitions.filter(({ eventId }) => !known.has(eventId)).length ?? 0;
}
