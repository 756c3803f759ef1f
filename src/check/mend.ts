import { err, ok, type Result } from 'neverthrow';
import { appendLines, missingRows, rowLinesOf, textOfRows } from '../log/lines.js';
import { mergeEventLogs, type MergeError } from '../log/merge.js';
import { parseEventLog, type LogError } from '../log/parse-log.js';
import { idsToDrop, type RemovedRows, type RowsRemoved } from '../log/removals.js';
import type { EventLog } from '../log/rows.js';
import { checkStatus } from './status.js';

/** A log with its conflicts resolved and its torn row taken off. */
export interface MendedLog {
  readonly text: string;
  readonly hadConflict: boolean;
  /** The given text up to its torn row. Null if it has none. */
  readonly beforeTorn: string | null;
}

/** Any other damage is an error, with its line in the text as given. */
export function mendLog(text: string): Result<MendedLog, LogError | MergeError> {
  const damage = parseEventLog(text).match(
    () => undefined,
    (error) => error,
  );
  if (!damage) return ok({ text, hadConflict: false, beforeTorn: null });
  if (damage.damage === 'newer') return err(damage);
  const trimmed = text.trimEnd();
  const lastLine = Math.max(trimmed.lastIndexOf('\n'), trimmed.lastIndexOf('\r')) + 1;
  const wasTorn = parseEventLog(text.slice(lastLine)).match(
    () => false,
    (error) => error.damage === 'torn',
  );
  const whole = wasTorn ? text.slice(0, lastLine) : text;
  const badLines = wasTorn ? damage.badLines.slice(0, -1) : damage.badLines;
  const other = badLines.find(({ isConflictMarker }) => !isConflictMarker);
  if (other) {
    const message = `${other.message} Only conflicts and a torn last row can be mended for you. Correct this line first.`;
    return err({ ...damage, ...other, message, damage: 'other' });
  }
  if (damage.badLines.length === 0) return err(damage);
  const hadConflict = badLines.length > 0;
  return (hadConflict ? mergeEventLogs([whole]) : ok(whole)).map((mended) => ({
    text: mended,
    hadConflict,
    beforeTorn: wasTorn ? whole : null,
  }));
}

/** A log with the rows that it lacked, and without those that it should not have. */
export interface Completed {
  readonly text: string;
  readonly hasGained: boolean;
  readonly hasShed: boolean;
}

export function withLostLines(text: string, lost: string): Completed {
  return { text: appendLines(text, lost), hasGained: lost !== '', hasShed: false };
}

/** Settles a log that git has in conflict. A merge driver that fails leaves only one side in `text`. */
export function withSides(
  text: string,
  { base, sides }: { readonly base: string; readonly sides: readonly string[] },
  removed: RemovedRows | undefined,
): Result<Completed, RowsRemoved> {
  const ids = sides.map((side) => new Set(rowLinesOf(side).map(({ id }) => id)));
  return idsToDrop(base, ids, removed).map((dropped) => {
    const shed = new Set(rowLinesOf(text).flatMap(({ id, line }) => (dropped.has(id) ? line : [])));
    const kept = text.split(/(?<=\n|\r(?!\n))/).filter((_, index) => !shed.has(index + 1));
    const lost = missingRows(sides.map((side) => side.trim()).join('\n'), text);
    const lines = textOfRows(lost.filter(({ id }) => !dropped.has(id)));
    return { ...withLostLines(kept.join(''), lines), hasShed: shed.size > 0 };
  });
}

/** Something that a repair puts right. */
type Mend = 'conflict' | 'torn-line' | 'lost-rows' | 'removed-rows' | 'status';

/** A copy that writes do not go to gets a new `status.json` only if the stored one is wrong. */
export function mendsOf(
  { hadConflict, beforeTorn }: MendedLog,
  { hasGained, hasShed }: Completed,
  log: EventLog,
  snapshot: { readonly stored: string | null; readonly text: string; readonly isLive: boolean },
): Mend[] {
  const { stored, text, isLive } = snapshot;
  const needs: Record<Mend, boolean> = {
    conflict: hadConflict,
    'torn-line': beforeTorn !== null,
    'lost-rows': hasGained,
    'removed-rows': hasShed,
    status: isLive
      ? text !== stored && (stored !== null || log.transitions.length > 0)
      : checkStatus(stored, log).some(({ severity }) => severity === 'error'),
  };
  return (Object.keys(needs) as Mend[]).filter((kind) => needs[kind]);
}
