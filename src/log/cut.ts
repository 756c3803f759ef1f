import type { Problem } from '../problem/problem.js';
import { missingRows, rowLinesOf, textOfRows } from './lines.js';

// When its own commit fails, Spec Kitty 3.2 cuts the log back to an earlier size, and so removes the
// rows of other writers. Its next action commits the shortened file.

const CLI_SUBJECT =
  /^chore(?:\(spec-kitty\): |: (?:Start WP|Refresh WP|WP\d+ claimed|planning artifacts))/;

/** Only a commit of the CLI's shortens a log by accident. */
export const isCliSubject = (subject: string) => CLI_SUBJECT.test(subject);

/**
 * The lines that were cut from the end of a log, which may have had new rows since. Empty for any
 * other change, because that is somebody's edit.
 */
export function cutLines(before: string, after: string): string {
  if (missingRows(before, after).length === 0) return '';
  const [old, now] = [rowLinesOf(before), rowLinesOf(after)];
  const kept = old.findIndex(({ id }, index) => id !== now[index]?.id);
  const oldIds = new Set(old.map(({ id }) => id));
  return now.slice(kept).some(({ id }) => oldIds.has(id)) ? '' : textOfRows(old.slice(kept));
}

/** A write found rows cut from the log, and put them back first. */
export type RowsRestored = Problem<'rows-restored', { readonly eventIds: readonly string[] }>;

export function restoredRows(lines: string): RowsRestored[] {
  const eventIds = rowLinesOf(lines).map(({ id }) => id);
  const message = `Committed rows had been cut from the end of the log (${eventIds.length}), and are back. To drop a row for good, commit its removal.`;
  return eventIds.length > 0 ? [{ code: 'rows-restored', eventIds, message }] : [];
}
