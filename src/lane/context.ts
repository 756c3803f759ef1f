import type { LiteralUnion } from 'type-fest';

/** The two verdicts that writers store in the event log. */
export type Verdict = 'approved' | 'changes_requested';

/** The outcome of one review. */
export interface ReviewResult {
  readonly reviewer: string;
  /** Other tools may have stored other words. Only `approved` approves. */
  readonly verdict: LiteralUnion<Verdict, string>;
  /** What backs the verdict: a review pointer, a pull request, any text. */
  readonly reference: string;
  readonly feedbackPath?: string | undefined;
}

/** A commit that holds a work package's code. */
export interface RepoEvidence {
  readonly repo: string;
  readonly branch: string;
  readonly commit: string;
  readonly filesTouched?: readonly string[] | undefined;
}

/** A check that was run on a work package. */
export interface VerificationEvidence {
  readonly command: string;
  readonly result: string;
  readonly summary: string;
}

/** Why a work package counts as approved or done. */
export interface Evidence {
  readonly review: Omit<ReviewResult, 'feedbackPath'>;
  readonly repos?: readonly RepoEvidence[] | undefined;
  readonly verification?: readonly VerificationEvidence[] | undefined;
}

/** What the guards read. Each edge needs at most a few of these. */
export interface TransitionContext {
  readonly actor?: string | undefined;
  /** Where the work happens, such as `worktree:.worktrees/lane-a`. */
  readonly workspaceContext?: string | undefined;
  readonly subtasksComplete?: boolean | undefined;
  readonly implementationEvidencePresent?: boolean | undefined;
  readonly reason?: string | undefined;
  /** The feedback that sends work back, usually a review pointer. */
  readonly reviewRef?: string | undefined;
  readonly reviewResult?: ReviewResult | undefined;
  readonly evidence?: Evidence | undefined;
  /** Skips the table and its guards. Needs `actor` and `reason`. */
  readonly force?: boolean | undefined;
}
