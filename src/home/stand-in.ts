import { isWorkspace } from './branch-names.js';
import type { StrayCause } from './facts.js';

interface Holder {
  readonly checkout: { readonly path: string; readonly branch: string | null };
}

/** What decides which worktree stands for the main checkout, when that does not have a mission. */
export interface StandInFacts {
  readonly folder: string;
  readonly targetBranch: string | null;
  /** Null when there is none, or it cannot be found. */
  readonly mainPath: string | null;
  readonly isMainRecorded: boolean;
  readonly isBare: boolean;
  /** A free place for a worktree of the target branch. Null when there is no such branch. */
  readonly placeForTarget: string | null;
}

function strayCause(facts: StandInFacts): StrayCause {
  const { targetBranch: branch, placeForTarget: worktree } = facts;
  if (facts.mainPath === null && !facts.isBare) return { kind: 'main-unrecorded' };
  if (branch === null || worktree === null) return { kind: 'no-target' };
  return { kind: 'target-not-checked-out', branch, worktree };
}

/** Chooses by rules that give every caller the same worktree. Failing those, the caller's `own` is a stray. */
export function chooseStandIn<One extends Holder>(
  own: One,
  holders: readonly One[],
  facts: StandInFacts,
): One & { readonly stray?: StrayCause } {
  const { targetBranch, mainPath, isMainRecorded, folder } = facts;
  const isSole = isMainRecorded && holders.length === 1 && !isWorkspace(own.checkout, folder);
  return (
    holders.find(({ checkout }) => targetBranch !== null && checkout.branch === targetBranch) ??
    holders.find(({ checkout }) => checkout.path === mainPath) ??
    (isSole ? own : { ...own, stray: strayCause(facts) })
  );
}
