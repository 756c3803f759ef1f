import { match } from 'ts-pattern';
import { Lane } from '../lane/lane.js';
import { checkTransition } from '../lane/transition.js';

/** What is left of a stalled work package's run. */
export interface RecoveryFacts {
  readonly worktreeExists: boolean;
  /** Whether Spec Kitty's workspace context for it exists. */
  readonly contextExists: boolean;
  /** Whether its branch has commits of its own. */
  readonly hasCommits: boolean;
}

/** How to bring a stalled work package back. */
export interface Recovery {
  /** The first thing to do. */
  readonly action: 'recreate-worktree' | 'recreate-context' | 'emit-transitions' | 'none';
  /** The moves that the facts justify, in order. Make them as the actor `recovery`. */
  readonly moves: readonly Lane[];
}

const CONTEXT = { actor: 'recovery', workspaceContext: 'recovery' };

/** The unforced moves by which started work reaches `in_progress`. Blocked work stays blocked. */
function catchUp(from: Lane): Lane[] {
  const path = [Lane.Planned, Lane.Claimed, Lane.InProgress];
  const to = path.includes(from) ? path[path.indexOf(from) + 1] : undefined;
  return to && checkTransition(from, to, CONTEXT).isOk() ? [to, ...catchUp(to)] : [];
}

/** Commits prove that work started. A context alone proves only the claim. */
export function recoveryFor(lane: Lane, facts: RecoveryFacts): Recovery {
  const moves = catchUp(lane).filter(
    (to) => facts.hasCommits || (facts.contextExists && to === Lane.Claimed),
  );
  const action = match({ ...facts, canMove: moves.length > 0 })
    .returnType<Recovery['action']>()
    .with({ worktreeExists: false }, () => 'recreate-worktree')
    .with({ contextExists: false }, () => 'recreate-context')
    .with({ hasCommits: true, canMove: true }, () => 'emit-transitions')
    .with({ hasCommits: false }, { canMove: false }, () => 'none')
    .exhaustive();
  return { action, moves };
}
