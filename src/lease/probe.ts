import { err, ok, type Result } from 'neverthrow';
import type { FrontmatterCode } from '../format/frontmatter.js';
import type { FileCode, Problem } from '../problem/problem.js';
import type { Time } from '../time/instant.js';
import { isLeaseExpired, type Lease, type LeaseCode, type ParsedLease } from './lease.js';
import {
  inFlightClassOf,
  inFlightLoadOf,
  isBlockedPreflight,
  isResumeCandidate,
  type InFlightCaps,
  type InFlightClass,
  type InFlightLoad,
  type TaskFacts,
} from './rules.js';
import type { TaskFile } from './task-status.js';

/** Where one task stands, and what a worker may do about it. */
export interface TaskProbe extends TaskFacts {
  /** The task's file name without `.md`. */
  readonly basename: string;
  /** False when the lease is missing, and also when it is invalid. */
  readonly leasePresent: boolean;
  readonly leasePrNumber: number | null;
  /** Reported only. An expired lease counts like any other. */
  readonly leaseExpired: boolean;
  readonly lease: Lease | null;
  /** Test this before `blockedPreflight`. */
  readonly resumeCandidate: boolean;
  readonly blockedPreflight: boolean;
  readonly diagnostics: readonly ProbeDiagnostic[];
}

/** Something wrong with a task's lease or file. */
export type ProbeDiagnostic = Problem<
  LeaseCode | FrontmatterCode | FileCode | 'lease-unreadable' | 'lease-field-unknown'
>;

/** What a repository shows of one task. */
export interface TaskSigns {
  readonly basename: string;
  /** Null when the task has no file. */
  readonly file: Result<TaskFile | null, ProbeDiagnostic>;
  /** Null when the task has no lease. */
  readonly lease: Result<ParsedLease | null, ProbeDiagnostic>;
  readonly worktreeExists: boolean;
  readonly branchExists: boolean;
  readonly openPrNumber: number | null;
  /** The subject of the commit at the tip of `main`. */
  readonly mainSubject: string | undefined;
  readonly now: Time;
}

export function probeFrom({ basename, file, mainSubject, now, ...signs }: TaskSigns): TaskProbe {
  const { lease = null, diagnostics = [] } = signs.lease.unwrapOr(null) ?? {};
  const errors = [signs.lease, file].flatMap((result) => (result.isErr() ? [result.error] : []));
  const facts: TaskFacts = {
    ...(file.unwrapOr(null) ?? { taskStatus: null, readinessVerifiedAt: null }),
    worktreeExists: signs.worktreeExists,
    branchExists: signs.branchExists,
    openPrNumber: signs.openPrNumber,
    mainHeadIsVerifyStamp: mainSubject === `docs(tasks): verify ${basename} implementation-ready`,
    leasePhase: lease?.phase ?? null,
    isUncertain: errors.some(({ code }) => code !== 'frontmatter-missing'),
  };
  return {
    basename,
    ...facts,
    leasePresent: lease !== null,
    leasePrNumber: lease?.prNumber ?? null,
    leaseExpired: lease !== null && isLeaseExpired(lease, now),
    lease,
    resumeCandidate: isResumeCandidate(facts),
    blockedPreflight: isBlockedPreflight(facts),
    diagnostics: [...errors, ...diagnostics],
  };
}

/** The number of each open pull request by its head branch, from a map or a record. */
export function pullRequestsOf(
  given: unknown,
): Result<ReadonlyMap<string, number>, Problem<'invalid-request'>> {
  // By tag, since a Map from another realm fails instanceof, and a promise would pass for an empty record.
  const tag = Object.prototype.toString.call(given);
  if (tag === '[object Map]') return ok(given as Map<string, number>);
  if (tag === '[object Object]')
    return ok(new Map(Object.entries(given as Record<string, number>)));
  return err({
    code: 'invalid-request',
    field: 'openPullRequests',
    message: 'Pass the open pull requests as a map from branch to number, or {} for none.',
  });
}

/** The tasks that have both a worktree and a branch. */
export interface InFlight extends InFlightLoad {
  readonly tasks: readonly (TaskProbe & { readonly class: InFlightClass })[];
}

export function inFlightAmong(
  probes: readonly TaskProbe[],
  caps: InFlightCaps | undefined,
): InFlight {
  const tasks = probes
    .filter((task) => task.worktreeExists && task.branchExists)
    .map((task) => ({ ...task, class: inFlightClassOf(task) }));
  return {
    tasks,
    ...inFlightLoadOf(
      tasks.map((task) => task.class),
      caps,
    ),
  };
}

/** A probe in snake_case, for scripts and agents' instructions. */
export function probeJson(probe: TaskProbe): Readonly<Record<string, unknown>> {
  const { lease } = probe;
  return {
    basename: probe.basename,
    task_status: probe.taskStatus,
    readiness_verified_at: probe.readinessVerifiedAt,
    worktree_exists: probe.worktreeExists,
    branch_exists: probe.branchExists,
    open_pr_number: probe.openPrNumber,
    main_head_is_verify_stamp: probe.mainHeadIsVerifyStamp,
    lease_present: probe.leasePresent,
    lease_phase: probe.leasePhase,
    lease_pr_number: probe.leasePrNumber,
    lease_expired: probe.leaseExpired,
    lease_holder: lease && {
      owner_kind: lease.holder.kind,
      hostname: lease.holder.hostname,
      claimed_at: lease.claimedAt,
      expires_at: lease.expiresAt,
    },
    resume_candidate: probe.resumeCandidate,
    blocked_preflight: probe.blockedPreflight,
    diagnostics: probe.diagnostics,
  };
}
