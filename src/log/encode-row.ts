import type { Evidence, ReviewResult } from '../lane/context.js';
import { isGiven } from './decode-row.js';
import { renderJsonLine } from './render-json.js';
import type { AnnotationDelta, AnnotationRow, ReviewOverride, TransitionRow } from './rows.js';
import { DELTA_KEYS } from './wire.js';

/** A row that is not in a log yet. */
export type NewRow = Omit<TransitionRow, 'line'> | Omit<AnnotationRow, 'line'>;

const unlessEmpty = <T>(items: readonly T[] | undefined) => (items?.length ? items : undefined);

export function encodeResult({ reviewer, verdict, reference, feedbackPath }: ReviewResult<string>) {
  return { reviewer, verdict, reference, feedback_path: feedbackPath };
}

export function encodeOverride({ at, actor, wpId, reason }: ReviewOverride) {
  return { at, actor, wp_id: wpId, reason };
}

export function encodeEvidence({
  review: { reviewer, verdict, reference },
  repos,
  verification,
}: Evidence<string>) {
  return {
    review: { reviewer, verdict, reference },
    repos: unlessEmpty(repos)?.map(({ repo, branch, commit, filesTouched }) => ({
      repo,
      branch,
      commit,
      files_touched: unlessEmpty(filesTouched),
    })),
    verification: unlessEmpty(verification),
  };
}

/** Holds only the fields that count as given. */
export function encodeDelta(delta: AnnotationDelta): Record<string, unknown> {
  const values: Record<string, unknown> = {
    ...delta,
    review: delta.review && encodeOverride(delta.review),
  };
  return Object.fromEntries(
    Object.entries(DELTA_KEYS)
      .filter(([field]) => isGiven(field, values[field]))
      .map(([field, key]) => [key, values[field]]),
  );
}

function encodeActor({ actor, actorDetails }: NewRow) {
  if (!actorDetails) return actor;
  const { role, profile, tool, model, profileSource } = actorDetails;
  return { role, profile, tool, model, profile_source: profileSource };
}

/** A row's line, byte for byte as Spec Kitty writes it. */
export function renderRow(row: NewRow): string {
  const shared = { event_id: row.eventId, wp_id: row.wpId, at: row.at, actor: encodeActor(row) };
  if (row.kind === 'annotation') {
    return renderJsonLine({ ...shared, kind: row.kind, delta: encodeDelta(row.delta) });
  }
  return renderJsonLine({
    ...shared,
    from_lane: row.from,
    to_lane: row.to,
    force: row.force,
    execution_mode: row.executionMode,
    mission_slug: row.missionSlug,
    mission_id: row.missionId ?? undefined,
    reason: row.reason,
    reason_source: row.reasonSource ?? undefined,
    summary: row.summary ?? undefined,
    review_ref: row.reviewRef,
    review_result: row.reviewResult ? encodeResult(row.reviewResult) : undefined,
    evidence: row.evidence && encodeEvidence(row.evidence),
    policy_metadata: row.policyMetadata,
  });
}
