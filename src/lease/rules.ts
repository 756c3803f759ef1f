import { match, P } from 'ts-pattern';
import type { LeasePhase } from './lease.js';
import type { TaskFile, TaskStatus } from './task-status.js';

/** What can be seen of a task without the network. */
export interface TaskFacts extends TaskFile {
  readonly worktreeExists: boolean;
  readonly branchExists: boolean;
  /** The open pull request whose head is the task's branch. */
  readonly openPrNumber: number | null;
  /** Whether the tip of `main` is the commit that verified this task. */
  readonly mainHeadIsVerifyStamp: boolean;
  /** Null without a valid lease. */
  readonly leasePhase: LeasePhase | null;
  /** Whether a lease or a task file exists but cannot be read, so that a worker may hold the task. */
  readonly isUncertain: boolean;
}

const isClosed = (status: TaskStatus | null) => status?.startsWith('closed/') === true;

/** Whether an interrupted run can be picked up. Ask this first: such a task is always blocked too. */
export function isResumeCandidate(facts: TaskFacts): boolean {
  const { taskStatus: status, leasePhase } = facts;
  const isParked = facts.worktreeExists && facts.branchExists && facts.openPrNumber === null;
  const byStamp =
    status === 'open/ready' && facts.readinessVerifiedAt !== null && facts.mainHeadIsVerifyStamp;
  const byLease =
    (leasePhase === 'claimed' || leasePhase === 'working') &&
    (status === 'open/ready' || status === 'in-progress');
  return isParked && (byStamp || byLease);
}

/** Whether a fresh run must not start, because the task is closed or someone has begun it. */
export function isBlockedPreflight(facts: TaskFacts): boolean {
  const { taskStatus: status } = facts;
  const isTaken = isClosed(status) || status === 'in-progress' || status === 'in-progress/blocked';
  const hasTraces = facts.worktreeExists || facts.branchExists || facts.openPrNumber !== null;
  return isTaken || hasTraces || facts.leasePhase !== null || facts.isUncertain;
}

/** What a task with a worktree and a branch is doing. */
export type InFlightClass = 'implementing' | 'awaiting-review' | 'stale' | 'other';

/**
 * Classifies a task. The first of these decides: a lease in a review phase, a closed status, any
 * other lease, the task's file.
 */
export function inFlightClassOf(
  facts: Pick<TaskFacts, 'taskStatus' | 'leasePhase' | 'openPrNumber'>,
): InFlightClass {
  const status: string | null = facts.taskStatus;
  return match({
    lease: facts.leasePhase,
    status,
    closed: isClosed(facts.taskStatus),
    pr: facts.openPrNumber,
  })
    .returnType<InFlightClass>()
    .with({ lease: P.union('awaiting-review', 'responding') }, () => 'awaiting-review')
    .with({ closed: true }, () => 'stale')
    .with({ lease: P.union('claimed', 'working') }, () => 'implementing')
    .with({ lease: null, status: 'in-progress' }, ({ pr }) =>
      pr === null ? 'implementing' : 'awaiting-review',
    )
    .otherwise(() => 'other');
}

/** How many tasks may be in flight. */
export interface InFlightCaps {
  /** 5 by default. */
  readonly implementing?: number | undefined;
  /** 20 by default. */
  readonly awaitingReview?: number | undefined;
}

/** How much is in flight, against the caps. A count that equals its cap has reached it. */
export interface InFlightLoad {
  readonly counts: Readonly<Record<InFlightClass, number>>;
  readonly implementingCapReached: boolean;
  readonly awaitingReviewCapReached: boolean;
}

/** Counts in-flight tasks by class, and compares the counts with the caps. */
export function inFlightLoadOf(
  classes: readonly InFlightClass[],
  caps?: InFlightCaps,
): InFlightLoad {
  const counts = { implementing: 0, 'awaiting-review': 0, stale: 0, other: 0 };
  for (const name of classes) counts[name]++;
  return {
    counts,
    implementingCapReached: counts.implementing >= (caps?.implementing ?? 5),
    awaitingReviewCapReached: counts['awaiting-review'] >= (caps?.awaitingReview ?? 20),
  };
}
