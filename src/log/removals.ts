import { err, ok, type Result } from 'neverthrow';
import { listSome, type Problem } from '../problem/problem.js';
import { rowLinesOf } from './lines.js';

/** What to do with a row that the merge base has, and only some of the sides lack. */
export type RemovedRows = 'drop' | 'restore';

/** One side of a merge lacks rows, and a revert looks the same as an accident. */
export type RowsRemoved = Problem<'rows-removed', { readonly eventIds: readonly string[] }>;

/** The ids of the base's rows that stay out of a merge. Each side is given by the ids of its rows. */
export function idsToDrop(
  base: string,
  sides: readonly ReadonlySet<string>[],
  choice: RemovedRows | undefined,
): Result<Set<string>, RowsRemoved> {
  const ids = new Set(rowLinesOf(base).map(({ id }) => id));
  const lacked = [...ids].filter((id) => sides.some((side) => !side.has(id)));
  const isKeptSomewhere = (id: string) => sides.some((side) => side.has(id));
  if (choice === 'drop') return ok(new Set(lacked));
  const eventIds = lacked.filter(isKeptSomewhere);
  if (choice === 'restore' || eventIds.length === 0)
    return ok(new Set(lacked.filter((id) => !isKeptSomewhere(id))));
  const message = `One side has removed rows that the other still has: ${listSome(eventIds)}. Pass removed: 'drop' to repairMission or mergeEventLogs if that was meant, and 'restore' if not.`;
  return err({ code: 'rows-removed', eventIds, message });
}
