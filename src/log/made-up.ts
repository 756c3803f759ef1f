import type { TransitionRow } from './rows.js';

const MADE_UP_REASON =
  /^(?:historical_frontmatter_to_jsonl|historical migration|(?:bootstrap|sync) from frontmatter|backfill:)/;

/** Whether a migration added the row to a log that was already in use. */
export function isBackfill({ actor }: Pick<TransitionRow, 'actor'>): boolean {
  return actor.startsWith('migration:');
}

/** Whether a tool made the row up afterwards, so that its time and actor prove nothing. */
export function isMadeUp(row: TransitionRow): boolean {
  return isBackfill(row) || row.actor === 'migration' || MADE_UP_REASON.test(row.reason ?? '');
}
