import { err, ok, type Result } from 'neverthrow';
import { mergeEventLogs, type MergeError } from '../log/merge.js';
import { parseEventLog, type LogError } from '../log/parse-log.js';
import { LOG_CONFLICT } from '../log/parse-row.js';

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
