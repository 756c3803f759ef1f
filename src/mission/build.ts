import { ok, type Result } from 'neverthrow';
import { resolveAgent } from '../agent/assignment.js';
import type { InputCode } from '../input/limits.js';
import { inFile, type Problem } from '../input/problem.js';
import { compareText, unwrapText, type FileText } from '../input/text.js';
import { Lane } from '../lane/lane.js';
import { wpStateFor } from '../lane/state.js';
import { cancellationOf } from '../log/cancellation.js';
import { isSeed } from '../log/causal.js';
import { EMPTY_LOG, parseEventLog, type LogError } from '../log/parse-log.js';
import { reduceLog, type SetAside } from '../log/reduce.js';
import type { EventLog, MilestoneRow } from '../log/rows.js';
import type { SetAsideReason } from '../log/rule-set.js';
import type { WPStatus } from '../log/status.js';
import type { WPId } from '../log/wp-id.js';
import { parseMissionMeta, type MissionMeta } from './identity.js';
import { isArchivePath, LANES_FILE, LOG_FILE, META_FILE } from './layout.js';
import { lifecycleOf } from './lifecycle.js';
import type { Mission, MissionDiagnosticCode, MissionSource, WorkPackage } from './mission.js';
import { readRoster, type Report, type RosterEntry } from './roster.js';
import { parseWorkspacePlan } from './workspace.js';

/** A mission's files, from wherever they were read. */
export interface MissionFiles {
  /** The mission's folder, such as `kitty-specs/001-lantern`. Diagnostics name files under it. */
  readonly directory: string;
  /**
   * Texts by path within that folder, with `/` between steps: `meta.json`, `status.events.jsonl`,
   * `lanes.json`, `tasks/WP01-wick.md`. Of other files only the name matters.
   */
  readonly files: Readonly<Record<string, string>>;
}

/** Why a mission has no board: its log is damaged, or `meta.json` cannot say which log is live. */
export type MissionError = LogError | Problem<'meta-unreadable' | InputCode>;

export interface MissionParts {
  readonly directory: string;
  readonly meta: MissionMeta;
  readonly source: MissionSource;
  /** Null when the mission has no log. */
  readonly log: { readonly file: string; readonly rows: EventLog } | null;
  /** Milestones in the log beside `meta.json`, when that is not the live one. A reopening is recorded there. */
  readonly otherMilestones?: readonly MilestoneRow[];
  readonly files: Readonly<Record<string, FileText>>;
  readonly diagnostics?: readonly Problem<MissionDiagnosticCode>[];
}

const WHY_SET_ASIDE: Record<SetAsideReason, string> = {
  'duplicate-id': 'another row has the same id',
  'rollback-wins-tie': 'a rejection has the same time',
  'superseded-seed': 'real rows supersede it',
  'stale-from-lane': 'the work package had already left that lane',
};

function describeSetAside({ row, reason }: SetAside): Problem<'row-set-aside'> {
  return {
    code: 'row-set-aside',
    line: row.line,
    message: `Row ${row.eventId} (${row.wpId}, ${row.from} to ${row.to}) does not count: ${WHY_SET_ASIDE[reason]} (${reason}). Repeat the move if it should stand.`,
  };
}

function layoutOf(hasLog: boolean, roster: readonly RosterEntry[]): Mission['layout'] {
  if (hasLog) return 'log';
  if (roster.some(({ folderLane }) => folderLane)) return 'folder';
  return roster.some(({ metadata }) => metadata?.lane) ? 'frontmatter' : 'log';
}

function laneOf(
  entry: RosterEntry | null,
  status: WPStatus | null,
  hasLog: boolean,
): Pick<WorkPackage, 'lane' | 'laneSource'> {
  if (status && status.lastEventId !== null) return { lane: status.lane, laneSource: 'log' };
  if (!hasLog && entry?.folderLane) return { lane: entry.folderLane, laneSource: 'folder' };
  if (!hasLog && entry?.metadata?.lane)
    return { lane: entry.metadata.lane, laneSource: 'frontmatter' };
  return { lane: Lane.Genesis, laneSource: 'none' };
}

export function assembleMission({ directory, meta, files, ...parts }: MissionParts): Mission {
  const log = parts.log?.rows ?? EMPTY_LOG;
  const diagnostics = [...(parts.diagnostics ?? [])];
  const report: Report = (file, problem) =>
    diagnostics.push(inFile(`${directory}/${file}`, problem));
  for (const problem of meta.diagnostics) report(META_FILE, problem);

  const hasLog = parts.log !== null;
  const snapshot = reduceLog(log);
  const statuses = new Map(snapshot.workPackages.map((status) => [status.id, status]));
  for (const setAside of snapshot.setAside) {
    if (parts.log && !isSeed(setAside.row))
      diagnostics.push(inFile(parts.log.file, describeSetAside(setAside)));
  }

  const cancellations = new Map(
    log.transitions
      .filter(({ to }) => to === Lane.Canceled)
      .map((row) => [row.eventId, cancellationOf(row)]),
  );
  const workspacePlan =
    files[LANES_FILE] === undefined
      ? null
      : unwrapText(files[LANES_FILE])
          .andThen((text) => parseWorkspacePlan(text, meta.identity))
          .orTee((problem) => report(LANES_FILE, problem))
          .unwrapOr(null);

  const join = (id: WPId, entry: RosterEntry | null): WorkPackage => {
    const status = statuses.get(id) ?? null;
    statuses.delete(id);
    const metadata = entry?.metadata ?? null;
    const agent = metadata && resolveAgent(metadata);
    if (entry && agent?.isErr()) report(entry.file, agent.error);
    const { lane, laneSource } = laneOf(entry, status, hasLog);
    return {
      id,
      title: metadata?.title ?? id,
      lane,
      laneSource,
      state: wpStateFor(lane),
      dependencies: metadata?.dependencies ?? [],
      authoredAgent: agent?.unwrapOr(null) ?? null,
      runtimeAgent: status?.agent ?? null,
      verdict: status?.reviewResult?.verdict ?? null,
      cancellation: cancellations.get(status?.lastEventId ?? '') ?? null,
      file: entry?.file ?? null,
      metadata,
      status,
    };
  };
  const roster = readRoster(files, report);
  const withFile = roster.map((entry) => join(entry.id, entry));
  const withoutFile = [...statuses.keys()].map((id) => join(id, null));
  const workPackages = [...withFile, ...withoutFile];
  const lanes = workPackages.map(({ lane }) => lane);
  const milestones = [...log.milestones, ...(parts.otherMilestones ?? [])];
  return {
    ...meta.identity,
    directory,
    source: parts.source,
    lifecycle: lifecycleOf(meta.fields, { ...log, milestones }, snapshot, lanes),
    archived: isArchivePath(directory),
    meta: meta.fields,
    layout: layoutOf(hasLog, roster),
    documents: Object.keys(files)
      .filter((file) => /^[^/]+\.md$/.test(file))
      .sort(compareText),
    workPackages,
    workspacePlan,
    log,
    diagnostics,
  };
}

/** Makes the mission that `readMission` would, from texts: for browsers, and files read through git. */
export function buildMission({ directory, files }: MissionFiles): Result<Mission, MissionError> {
  const folder = directory.split(/[\\/]/).findLast((step) => step !== '') ?? '';
  const text = files[LOG_FILE];
  const file = `${directory}/${LOG_FILE}`;
  const source = { kind: 'checkout', directory } as const;
  return parseMissionMeta(files[META_FILE], folder)
    .mapErr((problem) => inFile(`${directory}/${META_FILE}`, problem))
    .andThen((meta) =>
      (text === undefined ? ok(null) : parseEventLog(text))
        .mapErr((error) => inFile(file, error))
        .map((rows) =>
          assembleMission({ directory, meta, source, files, log: rows && { file, rows } }),
        ),
    );
}
