import { match } from 'ts-pattern';
import type { HomeDiagnostic, MissionSource } from '../mission/mission.js';
import type { Problem } from '../problem/problem.js';
import {
  copyOf,
  surplus,
  type BranchFacts,
  type CheckedOutCopy,
  type Copy,
  type HomeFacts,
  type MainCopy,
  type StrayCause,
} from './facts.js';
import {
  catchUp,
  checkOutBranch,
  checkOutTarget,
  endSparseCheckout,
  RECORD_MAIN_CHECKOUT,
  restoreFolder,
} from './remedy.js';

/** The live log cannot be written to as things stand. `remedy` is a shell command that mends that. */
export type HomeError =
  | Exclude<HomeDiagnostic, { code: 'logs-diverged' }>
  | Problem<'log-not-checked-out', { readonly remedy: string | null }>;

/** Where a mission lives: the copy with its plan files, and the copy with the best-known log. */
export type Home<Place> = {
  readonly plan: Copy<Place>;
  readonly log: Copy<Place>;
  readonly source: MissionSource;
  readonly diagnostics: readonly HomeDiagnostic[];
} & (
  | { readonly access: 'writable' }
  /** Other writers would look elsewhere, or nowhere. */
  | { readonly access: 'read-only'; readonly refusal: HomeError }
);

function refusal<Code extends HomeError['code']>(
  code: Code,
  cause: string,
  steps: readonly string[],
) {
  const remedy = steps.length === 0 ? null : steps.join(' && ');
  return { code, remedy, message: remedy === null ? cause : `${cause} Run: ${remedy}` };
}

function explainStray(root: string, cause: StrayCause) {
  const stray = (text: string, steps: readonly string[]) =>
    refusal(
      'main-checkout-unknown',
      `This worktree's copy of the mission may be stale, ${text}`,
      steps,
    );
  return match(cause)
    .with({ kind: 'target-not-checked-out' }, ({ branch, worktree }) =>
      stray(
        `and no worktree has its target branch ${branch}.`,
        checkOutTarget(root, worktree, branch),
      ),
    )
    .with({ kind: 'main-unrecorded' }, () =>
      stray(
        'and git does not record where the main checkout is. Go to that checkout.',
        RECORD_MAIN_CHECKOUT,
      ),
    )
    .with({ kind: 'no-target' }, () =>
      stray(
        'and its meta.json names no other place. Set its target_branch to a branch that has the mission, and check that out.',
        [],
      ),
    )
    .exhaustive();
}

function inCheckout<Place>(
  plan: Copy<Place>,
  log: CheckedOutCopy<Place>,
  source: MissionSource,
): Home<Place> {
  if (log.sparseCommit === null) return { plan, log, source, diagnostics: [], access: 'writable' };
  return {
    plan,
    log,
    source: { kind: 'revision', revision: 'HEAD', commit: log.sparseCommit },
    diagnostics: [],
    access: 'read-only',
    refusal: refusal(
      'log-not-checked-out',
      `A sparse checkout leaves the log out of ${log.checkout}.`,
      endSparseCheckout(log.checkout),
    ),
  };
}

function refuse<Place>(home: Home<Place>, why: Extract<HomeError, HomeDiagnostic>): Home<Place> {
  return { ...home, access: 'read-only', refusal: why, diagnostics: [why] };
}

function inMain<Place>(root: string, main: MainCopy<Place>): Home<Place> {
  const { copy } = main;
  const home = inCheckout(copy, copy, { kind: 'checkout', directory: copy.directory });
  return main.kind === 'main' ? home : refuse(home, explainStray(root, main.cause));
}

function divergence(main: Copy<unknown>, count: number, branch: string): Problem<'logs-diverged'> {
  return {
    code: 'logs-diverged',
    message: `The log in ${main.directory} has transitions that the live log on ${branch} lacks (${count}), and they do not count. Repeat the moves that should stand.`,
  };
}

/** The home when the branch has a copy of the mission, and the main checkout's is not ahead of it. */
function onBranch<Place>(
  root: string,
  branch: BranchFacts<Place>,
  plan: Copy<Place>,
  log: Copy<Place>,
): Home<Place> {
  const { name, state, worktree } = branch;
  const inWorktree = { kind: 'worktree', directory: log.directory, branch: name } as const;
  if (state.kind === 'checked-out') return inCheckout(plan, state.copy, inWorktree);
  const source =
    'tip' in state ? ({ kind: 'branch', branch: name, ...state.tip } as const) : inWorktree;
  const missing = (cause: string, steps: readonly string[]) =>
    refusal(
      'coordination-worktree-missing',
      `The live log is on the branch ${name}, but ${cause}.`,
      steps,
    );
  // The remedy moves a leftover folder aside, and here that has the only copy of the log.
  const rescue =
    state.kind === 'gone'
      ? catchUp(
          branch,
          log.directory.replace(worktree, (path) => `${path}.old`),
        )
      : [];
  const why =
    state.kind === 'incomplete'
      ? missing(`its files are missing from ${worktree}`, restoreFolder(branch))
      : missing('no worktree has that checked out', [...checkOutBranch(root, branch), ...rescue]);
  const isMisleading =
    state.kind === 'incomplete' || (state.kind === 'parked' && state.occupant !== 'nothing');
  return {
    plan,
    log,
    source,
    access: 'read-only',
    refusal: why,
    diagnostics: isMisleading ? [why] : [],
  };
}

/** The home when the branch has less of the mission than the main checkout, or is gone. */
function behindMain<Place>(
  root: string,
  branch: BranchFacts<Place>,
  main: MainCopy<Place>,
): Home<Place> {
  const { name, state } = branch;
  const { directory, log } = main.copy;
  const steps = [
    ...checkOutBranch(root, branch),
    ...catchUp(branch, log.kind === 'absent' ? null : directory),
  ];
  const home = inMain(root, main);
  if (state.kind === 'gone') {
    const cause = `The coordination branch ${name} is gone, so the log in ${directory} is used. If a remote has the branch, fetch it. Otherwise start it again.`;
    return refuse(home, refusal('coordination-branch-deleted', cause, steps));
  }
  if (surplus(log, undefined) > 0) {
    const cause = `The log in ${directory} is ahead of the one on the branch ${name}, where other tools write.`;
    return refuse(home, refusal('main-checkout-ahead', cause, steps));
  }
  const cause = `The branch ${name}, where other tools write, has no log yet.`;
  return {
    ...home,
    access: 'read-only',
    refusal: refusal('coordination-worktree-missing', cause, steps),
  };
}

/**
 * Decides where a mission lives, for reads and writes alike. Logs are never combined. Undefined
 * when no copy of the mission's plan is left.
 */
export function homeOf<Place>({ root, main, branch }: HomeFacts<Place>): Home<Place> | undefined {
  const copy = branch && copyOf(branch);
  if (!branch || (branch.holdsPlan && !copy)) return main ? inMain(root, main) : undefined;
  if (!main) return copy ? onBranch(root, branch, copy, copy) : undefined;
  const missed = copy?.log.kind === 'unreadable' ? 0 : surplus(main.copy.log, copy?.log);
  const isMainAhead = missed > 0 && main.kind === 'main' && surplus(copy?.log, main.copy.log) === 0;
  if (!copy || isMainAhead) return behindMain(root, branch, main);
  const home = onBranch(root, branch, branch.holdsPlan ? copy : main.copy, copy);
  if (missed === 0 || main.kind === 'stray') return home;
  return {
    ...home,
    diagnostics: [...home.diagnostics, divergence(main.copy, missed, branch.name)],
  };
}

/** A commit's copy of a mission is its own home, and leads nowhere else. */
export function homeInRevision<Place>(
  copy: Copy<Place>,
  revision: string,
  commit: string,
): Home<Place> {
  return {
    plan: copy,
    log: copy,
    source: { kind: 'revision', revision, commit },
    diagnostics: [],
    access: 'read-only',
    refusal: refusal('log-not-checked-out', 'A past commit cannot be written to.', []),
  };
}
