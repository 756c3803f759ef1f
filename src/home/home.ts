import { match } from 'ts-pattern';
import type { HomeDiagnostic, MissionSource } from '../mission/mission.js';
import type { Problem } from '../problem/problem.js';
import {
  rowsOf,
  surplus,
  type BranchFacts,
  type CopyFacts,
  type HomeFacts,
  type StrayCause,
} from './facts.js';
import { checkOutBranch, gitCommand } from './remedy.js';

/**
 * The live log cannot be written to as things stand. `remedy` is the git commands that mend that,
 * or null where that takes a decision, which the message describes.
 */
export type HomeError =
  | Exclude<HomeDiagnostic, { code: 'logs-diverged' }>
  | Problem<'log-not-checked-out' | 'checkout-behind-target', { readonly remedy: string | null }>;

/** Where a mission lives. */
export interface Home<Copy> {
  /** The copy with `meta.json` and the work package files. */
  readonly plan: Copy;
  /** The copy with the best-known log. */
  readonly live: Copy;
  readonly source: MissionSource;
  readonly diagnostics: readonly HomeDiagnostic[];
  /** Set when other writers would look elsewhere, or nowhere. */
  readonly refusal: HomeError | null;
}

type Warning = Extract<HomeError, HomeDiagnostic>;

function explainStray(root: string, cause: StrayCause): Warning {
  const stray = (text: string, remedy: string | null): Warning => ({
    code: 'main-checkout-unknown',
    message: `This worktree's copy of the mission may be stale, and ${text}`,
    remedy,
  });
  return match(cause)
    .with({ kind: 'target-not-checked-out' }, ({ branch, worktree }) =>
      stray(
        `no worktree has its target branch ${branch}. Check that out.`,
        gitCommand(root, 'worktree', 'add', '--', worktree, branch),
      ),
    )
    .with({ kind: 'main-unrecorded' }, () =>
      stray(
        'git does not record where the main checkout is. Go to that checkout, and set core.worktree.',
        'git config core.worktree "$(git rev-parse --show-toplevel)"',
      ),
    )
    .with({ kind: 'no-target' }, () =>
      stray(
        'its meta.json names no other place. Set its target_branch to a branch that has the mission, and check that out.',
        null,
      ),
    )
    .exhaustive();
}

function inCheckout<Copy extends CopyFacts>(
  plan: Copy,
  live: Copy,
  source: MissionSource,
): Home<Copy> {
  if (!live.sparse) return { plan, live, source, diagnostics: [], refusal: null };
  const { checkout, commit } = live.sparse;
  return {
    plan,
    live,
    source: { kind: 'revision', revision: 'HEAD', commit },
    diagnostics: [],
    refusal: {
      code: 'log-not-checked-out',
      message: `A sparse checkout leaves the log out of ${checkout}. Check it out.`,
      remedy: gitCommand(checkout, 'sparse-checkout', 'disable'),
    },
  };
}

/** A copy on disk that is read and written as it stands. */
export function homeInFolder<Copy extends CopyFacts>(copy: Copy): Home<Copy> {
  return inCheckout(copy, copy, { kind: 'checkout', directory: copy.directory });
}

/** A commit's copy of a mission is its own home, and leads nowhere else. */
export function homeInRevision<Copy>(copy: Copy, revision: string, commit: string): Home<Copy> {
  const message = 'A past commit cannot be written to.';
  return {
    plan: copy,
    live: copy,
    source: { kind: 'revision', revision, commit },
    diagnostics: [],
    refusal: { code: 'log-not-checked-out', message, remedy: null },
  };
}

function withWarning<Copy>(home: Home<Copy>, warning: Warning): Home<Copy> {
  return { ...home, refusal: warning, diagnostics: [warning] };
}

const worktreeMissing = (message: string, remedy: string | null): Warning => ({
  code: 'coordination-worktree-missing',
  message,
  remedy,
});

/** The home when the branch has a copy of the mission, and the main checkout's is not ahead of it. */
function onBranch<Copy extends CopyFacts>(
  root: string,
  branch: BranchFacts<Copy>,
  plan: Copy,
  live: Copy,
): Home<Copy> {
  const { name, worktree, directory } = branch;
  const source: MissionSource =
    'tip' in branch
      ? { kind: 'branch', branch: name, ...branch.tip }
      : { kind: 'worktree', directory: live.directory, branch: name };
  const home = inCheckout(plan, live, source);
  const cause = `The live log is on the branch ${name}, but`;
  switch (branch.kind) {
    case 'checked-out':
      return home;
    case 'incomplete':
      return withWarning(
        home,
        worktreeMissing(
          `${cause} its files are missing from ${worktree}. Restore them.`,
          gitCommand(worktree, 'checkout', '--ignore-skip-worktree-bits', 'HEAD', '--', directory),
        ),
      );
    case 'parked': {
      const first = branch.occupant === 'folder' ? ` Move the folder ${worktree} away first.` : '';
      const refusal = worktreeMissing(
        `${cause} no worktree has that branch. Check it out.${first}`,
        checkOutBranch(root, branch),
      );
      return branch.occupant === 'nothing' ? { ...home, refusal } : withWarning(home, refusal);
    }
    case 'gone': {
      const message = `The branch ${name} is gone, and ${live.directory} has what is left of its log. Fetch the branch, or start it again with that log.`;
      return { ...home, refusal: worktreeMissing(message, null) };
    }
  }
}

/** The home when the branch has less of the mission than the main checkout, or is gone. */
function behindMain<Copy extends CopyFacts>(
  { kind, name, directory }: BranchFacts<Copy>,
  home: Home<Copy>,
): Home<Copy> {
  const main = home.live;
  if (kind === 'gone') {
    const message = `The coordination branch ${name} is gone, so the log in ${main.directory} may be out of date. Fetch the branch. If nobody has it, remove "coordination_branch" and "topology" from meta.json.`;
    return withWarning(home, { code: 'coordination-branch-deleted', message, remedy: null });
  }
  if (rowsOf(main)?.transitions.length) {
    const message = `The log in ${main.directory} is ahead of the one on the branch ${name}, where other tools write. Join the two with mergeEventLogs, and commit the result on that branch, in ${directory}.`;
    return withWarning(home, { code: 'main-checkout-ahead', message, remedy: null });
  }
  const message = `The branch ${name}, where other tools write, has no log yet. Start it with "spec-kitty agent mission finalize-tasks", or commit an empty one in ${directory}.`;
  return { ...home, refusal: worktreeMissing(message, null) };
}

/**
 * Decides where a mission lives, for reads and writes alike. Logs are never combined. Undefined
 * when no copy of the mission's plan is left.
 */
export function homeOf<Copy extends CopyFacts>(facts: HomeFacts<Copy>): Home<Copy> | undefined {
  const { root, main, stray, branch } = facts;
  const copy = branch?.copy ?? null;
  if (!main) return branch && copy ? onBranch(root, branch, copy, copy) : undefined;
  const inMain = stray
    ? withWarning(homeInFolder(main), explainStray(root, stray))
    : homeInFolder(main);
  if (!branch || (branch.holdsPlan && !copy)) return inMain;

  const missed = stray || copy?.log.isErr() ? 0 : surplus(rowsOf(main), rowsOf(copy));
  const isMainAhead = missed > 0 && surplus(rowsOf(copy), rowsOf(main)) === 0;
  if (!copy || isMainAhead) return behindMain(branch, inMain);
  const home = onBranch(root, branch, branch.holdsPlan ? copy : main, copy);
  if (missed === 0) return home;
  const message = `The log in ${main.directory} has transitions that the live log on ${branch.name} lacks (${missed}), and they do not count. Repeat the moves that should stand.`;
  return { ...home, diagnostics: [...home.diagnostics, { code: 'logs-diverged', message }] };
}
