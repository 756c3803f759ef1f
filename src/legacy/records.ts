/** A `WPState` in snake_case. */
export interface LegacyState {
  lane: string;
  is_terminal: boolean;
  is_blocked: boolean;
  is_run_affecting: boolean;
  is_merge_ready: boolean;
  progress_bucket: string;
  display_category: string;
}

/** A `TransitionContext` in snake_case, as the log spells it. */
export interface LegacyContext {
  actor?: string | null | undefined;
  workspace_context?: string | null | undefined;
  subtasks_complete?: boolean | null | undefined;
  implementation_evidence_present?: boolean | null | undefined;
  reason?: string | null | undefined;
  review_ref?: string | null | undefined;
  review_result?:
    | {
        reviewer: string;
        verdict: string;
        reference: string;
        feedback_path?: string | null | undefined;
      }
    | null
    | undefined;
  evidence?:
    | {
        review: { reviewer: string; verdict: string; reference: string };
        repos?:
          | readonly {
              repo: string;
              branch: string;
              commit: string;
              files_touched?: readonly string[] | undefined;
            }[]
          | undefined;
        verification?: readonly { command: string; result: string; summary: string }[] | undefined;
      }
    | null
    | undefined;
  force?: boolean | null | undefined;
}

/** An `AgentAssignment` in snake_case. */
export interface LegacyAssignment {
  tool: string;
  model: string;
  profile_id: string | null;
  role: string | null;
}

/** The parts of a `ReviewPointer` in snake_case. */
export interface LegacyPointer {
  mission_slug: string;
  wp_slug: string;
  filename: string;
  cycle_number: number;
}
