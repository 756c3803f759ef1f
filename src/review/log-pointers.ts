import type { EventLog } from '../log/rows.js';
import { artifactPath, parseReviewPointer, pointerParts, type ReviewPointer } from './pointer.js';

/** The distinct canonical pointers that a log's rows hold. */
export function pointersIn({ transitions }: EventLog): ReviewPointer[] {
  const references = new Set<string | null | undefined>();
  for (const { reviewRef, reviewResult, evidence } of transitions) {
    references.add(reviewRef).add(reviewResult?.reference).add(evidence?.review.reference);
  }
  return [...references].flatMap((reference) =>
    parseReviewPointer(reference).match(
      (pointer) => [pointer],
      () => [],
    ),
  );
}

/** The paths of those pointers' review files within a mission's folder. */
export function referencedArtifacts(log: EventLog): string[] {
  return pointersIn(log).map((pointer) => artifactPath(pointerParts(pointer)));
}
