import { parseJsonObject } from '../format/json.js';
import { LOG_LIMIT } from '../format/limits.js';
import { isDisplayLane, Lane, laneNamed } from '../lane/lane.js';
import { reduceLog, type Snapshot } from '../log/reduce.js';
import type { EventLog } from '../log/rows.js';
import { SNAPSHOT_FILE } from '../mission/layout.js';
import { listSome, quote } from '../problem/problem.js';
import { isMapping, valueAt, type Mapping } from '../schema/mapping.js';
import type { Fault, StatusCode } from './finding.js';

const fault = (code: StatusCode, severity: Fault['severity'], message: string): Fault => ({
  code,
  severity,
  message,
  remedy:
    code === 'log-missing'
      ? 'Restore the log from git, or remove this file.'
      : 'Rebuild it with repairMission.',
  file: SNAPSHOT_FILE,
});

/** An entry that has no lane of the board says the same as no entry. */
function storedLanes({ work_packages: entries }: Mapping): Map<string, unknown> {
  const lanes = Object.entries(isMapping(entries) ? entries : {}).map(
    ([id, entry]) => [id, laneNamed(valueAt(entry, 'lane')) ?? valueAt(entry, 'lane')] as const,
  );
  return new Map(lanes.filter(([, lane]) => lane !== Lane.Uninitialized && lane !== Lane.Genesis));
}

function compare(stored: Mapping, { workPackages, eventCount, last }: Snapshot): Fault | undefined {
  const said = storedLanes(stored);
  const logged = new Map<string, Lane>(
    workPackages.filter(({ lane }) => isDisplayLane(lane)).map(({ id, lane }) => [id, lane]),
  );
  const differences = [...new Set([...logged.keys(), ...said.keys()])]
    .filter((id) => said.get(id) !== logged.get(id))
    .map(
      (id) =>
        `${id} is ${logged.get(id) ?? 'absent'} in the log, and ${said.has(id) ? quote(said.get(id)) : 'absent'} here`,
    );
  if (differences.length > 0)
    return fault('status-lanes-differ', 'error', `${listSome(differences)}.`);
  return stored.event_count === eventCount && (stored.last_event_id ?? undefined) === last?.eventId
    ? undefined
    : fault(
        'status-behind',
        'warning',
        "Its lanes are right, but its event_count or last_event_id is not the log's.",
      );
}

/** Compares by meaning, so a file that either rule set would write passes. Null is a missing file. */
export function checkStatus(text: string | null, log: EventLog | null): Fault[] {
  if (text === null)
    return log?.transitions.length
      ? [fault('status-missing', 'warning', 'The log has moves, but this file is missing.')]
      : [];
  const parsed = parseJsonObject(
    text,
    { syntax: 'status-invalid', shape: 'status-invalid' },
    LOG_LIMIT,
  );
  if (parsed.isErr())
    return [{ ...parsed.error, ...fault('status-invalid', 'error', parsed.error.message) }];
  const stored = parsed.value;
  if (!log)
    return storedLanes(stored).size > 0
      ? [fault('log-missing', 'warning', 'It holds lanes, but there is no log beside it.')]
      : [];
  const causal = compare(stored, reduceLog(log));
  const chronological = causal && compare(stored, reduceLog(log, { rules: 'chronological' }));
  if (!causal || !chronological) return [];
  return [chronological.severity === 'warning' ? chronological : causal];
}
