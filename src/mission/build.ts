import { ok, type Result } from 'neverthrow';
import { unwrapText, type FileText } from '../format/file-text.js';
import type { InputCode } from '../format/limits.js';
import { CAUSAL } from '../log/causal.js';
import { EMPTY_LOG, parseEventLog, type DamagedLog } from '../log/parse-log.js';
import { replayLog } from '../log/reduce.js';
import type { EventLog, MilestoneRow } from '../log/rows.js';
import { inFile, type Problem } from '../problem/problem.js';
import type { Mapping } from '../schema/mapping.js';
import { compareText } from '../text/text.js';
import { isOnBoard } from './board.js';
import { dialectOf } from './dialect.js';
import { parseMissionMeta, type MissionMeta } from './identity.js';
import { isArchivePath, LANES_FILE, LOG_FILE, META_FILE } from './layout.js';
import { lifecycleOf } from './lifecycle.js';
import { logDiagnostics } from './log-diagnostics.js';
import type { Mission, MissionDiagnostic, MissionSource } from './mission.js';
import { readRoster, type Report, type RosterEntry } from './roster.js';
import { joinWorkPackage } from './work-package.js';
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
  /** From `.kittify/metadata.yaml`. It decides the mission's `dialect`. */
  readonly specKittyVersion?: string | null | undefined;
}

/** Why a mission has no board: its log is damaged, or `meta.json` cannot say which log is live. */
export type MissionError = DamagedLog | Problem<'meta-unreadable' | InputCode>;

export interface MissionParts {
  readonly directory: string;
  readonly meta: MissionMeta;
  readonly source: MissionSource;
  readonly specKittyVersion: string | null | undefined;
  /** Null when the mission has no log. */
  readonly log: { readonly file: string; readonly rows: EventLog } | null;
  /** Milestones in the log beside `meta.json`, when that is not the live one. A reopening is recorded there. */
  readonly otherMilestones?: readonly MilestoneRow[];
  readonly files: Readonly<Record<string, FileText>>;
  readonly diagnostics?: readonly MissionDiagnostic[];
}

function layoutOf(hasLog: boolean, roster: readonly RosterEntry[]): Mission['layout'] {
  if (hasLog) return 'log';
  if (roster.some(({ folderLane }) => folderLane)) return 'folder';
  return roster.some(({ metadata }) => metadata?.lane) ? 'frontmatter' : 'log';
}

/** The parts of a mission that follow from its log and its work package files. */
export function joinLog(
  log: EventLog | null,
  roster: readonly RosterEntry[],
  meta: Mapping,
  otherMilestones: readonly MilestoneRow[] = [],
): Pick<Mission, 'lifecycle' | 'workPackages' | 'log' | 'diagnostics'> {
  const rows = log ?? EMPTY_LOG;
  const { replays: all, setAside } = replayLog(rows, CAUSAL);
  const replays = new Map(all.map((replay) => [replay.status.id, replay]));
  const entries = new Map(roster.map((entry) => [entry.id, entry]));
  const workPackages = [...new Set([...entries.keys(), ...replays.keys()])].map((id) =>
    joinWorkPackage(id, entries.get(id), replays.get(id), log !== null),
  );
  const milestones = [...rows.milestones, ...otherMilestones];
  return {
    lifecycle: lifecycleOf(
      meta,
      { ...rows, milestones },
      all,
      workPackages.filter(isOnBoard).map(({ lane }) => lane),
    ),
    workPackages,
    log: rows,
    diagnostics: [...rows.diagnostics, ...logDiagnostics(replays, setAside)],
  };
}

export function assembleMission(parts: MissionParts): Mission {
  const { directory, meta, files, log } = parts;
  const diagnostics = [...(parts.diagnostics ?? [])];
  const report: Report = (file, problem) =>
    diagnostics.push(inFile(`${directory}/${file}`, problem));
  for (const problem of meta.diagnostics) report(META_FILE, problem);
  const roster = readRoster(files, report);
  const joined = joinLog(log?.rows ?? null, roster, meta.fields, parts.otherMilestones);
  const dialect = dialectOf(parts.specKittyVersion, joined.log);
  const lanes =
    files[LANES_FILE] === undefined
      ? undefined
      : unwrapText(files[LANES_FILE])
          .andThen((text) => parseWorkspacePlan(text, meta.identity, dialect, joined.workPackages))
          .orTee((problem) => report(LANES_FILE, problem));
  // An object that opens with a spread gets a hidden class of its own, which slows all who read it.
  return {
    directory,
    ...meta.identity,
    ...joined,
    source: parts.source,
    archived: isArchivePath(directory),
    meta: meta.fields,
    layout: layoutOf(log !== null, roster),
    documents: Object.keys(files)
      .filter((file) => /^[^./][^/]*\.md$/.test(file))
      .sort(compareText),
    dialect,
    lanesFile: lanes ? (lanes.isOk() ? 'read' : 'unreadable') : 'absent',
    workspacePlan: lanes?.unwrapOr(null) ?? null,
    diagnostics: [
      ...joined.diagnostics.map((problem) => inFile(log?.file ?? LOG_FILE, problem)),
      ...diagnostics,
    ],
  };
}

/** Makes the mission that `readMission` would, from texts: for browsers, and files read through git. */
export function buildMission(given: MissionFiles): Result<Mission, MissionError> {
  const { directory, files, specKittyVersion } = given;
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
          assembleMission({
            directory,
            meta,
            source,
            specKittyVersion,
            files,
            log: rows && { file, rows },
          }),
        ),
    );
}
