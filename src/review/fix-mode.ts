import { isBlank } from '../lane/guards.js';
import { wpStateFor } from '../lane/state.js';
import { appliedTransitions } from '../log/history.js';
import type { EventLog } from '../log/rows.js';
import { isSentinel } from './reference.js';

/**
 * The reference to the feedback that still stands against a work package: its latest that is no
 * sentinel, unless the work has been accepted since. An older reference is never tried.
 */
export function openFeedbackReference(log: EventLog, wpId: string): string | null {
  for (const { to, reviewRef, reviewResult } of appliedTransitions(log, wpId).toReversed()) {
    if (wpStateFor(to).isMergeReady) return null;
    const rejection = reviewResult?.verdict === 'changes_requested' ? reviewResult.reference : null;
    const reference = [reviewRef, rejection].find(
      (text) => text !== null && !isBlank(text) && !isSentinel(text),
    );
    if (reference) return reference.trim();
  }
  return null;
}
