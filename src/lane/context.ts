/** The two verdicts that writers store in the event log. */
export type Verdict = 'approved' | 'changes_requested';

/** The outcome of one review. In a row that was read, `Word` is any text: other tools store other words. */
export interface ReviewResult<Word extends string = Verdict> {
  readonly reviewer: string;
  readonly verdict: Word;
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
export interface Evidence<Word extends string = Verdict> {
  readonly review: Omit<ReviewResult<Word>, 'feedbackPath'>;
  readonly repos?: readonly RepoEvidence[] | undefined;
  readonly verification?: readonly VerificationEvidence[] | undefined;
}

/** What the guards read. Each edge needs at most a few of these. */
export interface GuardContext {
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
}

/** The context of a move that may be forced. Force skips the table and its guards. */
export interface ForcedContext extends GuardContext {
  readonly force: boolean | undefined;
  readonly actor: string;
  readonly reason: string;
}

/** What goes with a move. */
export type TransitionContext =
  (GuardContext & { readonly force?: false | undefined }) | ForcedContext;
