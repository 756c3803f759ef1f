import type { FrontmatterCode } from '../input/frontmatter.js';
import type { FileCode, Problem } from '../input/problem.js';
import type { Lease, LeaseCode } from './lease.js';
import type { TaskFacts } from './rules.js';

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
  readonly diagnostics: readonly Problem<
    LeaseCode | FrontmatterCode | FileCode | 'lease-unreadable' | 'lease-field-unknown'
  >[];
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
