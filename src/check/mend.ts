import { err, ok, type Result } from 'neverthrow';
import { mergeEventLogs, type MergeError } from '../log/merge.js';
import { parseEventLog, type LogError } from '../log/parse-log.js';
import { LOG_CONFLICT } from '../log/parse-row.js';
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
  const trimmed = text.trimEnd();
  const lastLine = Math.max(trimmed.lastIndexOf('\n'), trimmed.lastIndexOf('\r')) + 1;
  const wasTorn = parseEventLog(text.slice(lastLine)).match(
    () => false,
    (error) => error.damage === 'torn',
  );
  const whole = wasTorn ? text.slice(0, lastLine) : text;
  const badLines = wasTorn ? damage.badLines.slice(0, -1) : damage.badLines;
  const other = badLines.find(({ message }) => message !== LOG_CONFLICT.message);
  if (other) {
    const message = `${other.message} Only conflicts and a torn last row can be mended for you. Repair or remove this line first.`;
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

/** Something that a repair puts right. */
type Mend = 'conflict' | 'torn-line' | 'lost-rows' | 'status';

/** A copy that writes do not go to gets a new `status.json` only if the stored one is wrong. */
export function mendsOf(
  { hadConflict, beforeTorn }: MendedLog,
  lostLines: string,
  log: EventLog,
  snapshot: { readonly stored: string | null; readonly text: string; readonly isLive: boolean },
): Mend[] {
  const { stored, text, isLive } = snapshot;
  const needs: Record<Mend, boolean> = {
    conflict: hadConflict,
    'torn-line': beforeTorn !== null,
    'lost-rows': lostLines !== '',
    status: isLive
      ? text !== stored && (stored !== null || log.transitions.length > 0)
      : checkStatus(stored, log).some(({ severity }) => severity === 'error'),
  };
  return (Object.keys(needs) as Mend[]).filter((kind) => needs[kind]);
}
