import { parseJsonObject } from '../format/json.js';
import { LOG_LIMIT } from '../format/limits.js';
import type { EventLog } from '../log/rows.js';
import { renderStatus, type MissionLabel } from '../log/status-json.js';
import { dialectOf } from '../mission/dialect.js';

/** The version of a stored `status.json`. Undefined when there is none, or it does not read. */
function snapshotVersionOf(text: string | null): 1 | 2 | 'unknown' | undefined {
  const codes = { syntax: 'invalid-json', shape: 'invalid-json' } as const;
  const snapshot = parseJsonObject(text, codes, LOG_LIMIT).unwrapOr(undefined);
  if (!snapshot) return undefined;
  const version = snapshot.schema_version ?? 1;
  return version === 1 || version === 2 ? version : 'unknown';
}

/**
 * The `status.json` that goes with a log. It keeps its version and its line ends, and a new one
 * takes the project's version. One of an unknown version is left as it is.
 */
export function refreshSnapshot(
  stored: string | null,
  log: EventLog,
  facts: { readonly label: MissionLabel; readonly specKittyVersion: string | null },
): string {
  const version =
    snapshotVersionOf(stored) ?? (dialectOf(facts.specKittyVersion, log) === '4' ? 2 : 1);
  if (version === 'unknown') return stored ?? '';
  const text = renderStatus(log, facts.label, version);
  return stored?.endsWith('\r\n') ? text.replaceAll('\n', '\r\n') : text;
}
