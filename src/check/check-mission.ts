import { readText } from '../format/file-text.js';
import type { Folder } from '../format/folder.js';
import { LOG_LIMIT, MARKDOWN_LIMIT } from '../format/limits.js';
import { missingRows } from '../log/lines.js';
import { LOG_FILE, SNAPSHOT_FILE, TASKS_FILE } from '../mission/layout.js';
import type { Mission, MissionDiagnostic } from '../mission/mission.js';
import { inFile, type Problem } from '../problem/problem.js';
import { checkApprovedBranches } from './approvals.js';
import {
  errorIf,
  errorsFirst,
  findingIn,
  FOLLOW_MESSAGE,
  isOpen,
  unreadableFinding,
  type Finding,
} from './finding.js';
import { checkBranches, checkDependencies, checkFiles, checkTasksDocument } from './plan.js';
import { checkReferences } from './references.js';
import { checkNoneGone, checkNoneReplaced, checkRows } from './rows.js';
import { checkStatus } from './status.js';

/** What a `Mission` does not hold. A check whose fact is left out is skipped. */
export interface CheckFacts {
  /** The texts of `status.json`, `status.events.jsonl` and `tasks.md`, by name. A name that is left out is a missing file. */
  readonly files?: Readonly<Record<string, string>> | undefined;
  /** The log's text at an earlier revision, to compare with the one in `files`. Empty if there was none. */
  readonly since?: string | undefined;
  /** The project's Spec Kitty version. Moves that it allowed are no findings. */
  readonly specKittyVersion?: string | null | undefined;
  /** The names of the repository's branches. */
  readonly branches?: readonly string[] | undefined;
  /** The branches whose code is no longer what their work packages' reviews approved. */
  readonly movedBranches?: readonly string[] | undefined;
  /** The references that lead nowhere, with the `reason` of `resolveReviewReference` or the error of `readFeedback`. */
  readonly unresolved?:
    | readonly { readonly wpId: string; readonly reference: string; readonly reason: Problem }[]
    | undefined;
}

/** Each of these stops a tool on an open mission. So does whatever makes a work package's file unreadable. */
const STOPPING: readonly MissionDiagnostic['code'][] = [
  'dependencies-unclear',
  'wp-file-ambiguous',
  'lanes-invalid',
  'row-without-wp',
  'row-key-invalid',
];

function fromDiagnostics(mission: Mission): Finding[] {
  if (mission.diagnostics.length === 0) return [];
  const byFile = new Map(
    mission.workPackages.map((wp) => [`${mission.directory}/${wp.file ?? ''}`, wp]),
  );
  return mission.diagnostics.map((diagnostic) => {
    const wp = byFile.get(diagnostic.file ?? '');
    const isStopping = STOPPING.includes(diagnostic.code) || wp?.fileState === 'refused';
    const command = 'remedy' in diagnostic ? diagnostic.remedy : null;
    return {
      ...(wp && { wpId: wp.id }),
      ...diagnostic,
      severity: errorIf(isStopping && isOpen(mission, wp)),
      mission: mission.folder,
      remedy: command === null ? FOLLOW_MESSAGE : `Run: ${command}`,
    };
  });
}

/** Everything that is wrong in one mission, errors first. `checkProject` gathers the facts for you. */
export function checkMission(mission: Mission, facts?: CheckFacts): Finding[] {
  const { files: given, since, branches, movedBranches, unresolved } = { ...facts };
  const reads = Object.entries(given ?? {}).map(([name, text]) =>
    readText(text, LOG_LIMIT).mapErr((problem) => inFile(`${mission.directory}/${name}`, problem)),
  );
  const refused = reads.flatMap((read) => (read.isErr() ? [read.error] : []));
  const files = refused.length === 0 ? given : undefined;
  const text = files?.[LOG_FILE] ?? '';
  const isCompared = files && typeof since === 'string' && since !== text;
  const added = new Set(isCompared ? missingRows(text, since).map(({ id }) => id) : []);
  const hasLog = files?.[LOG_FILE] !== undefined || mission.log.transitions.length > 0;
  const faults = [
    isCompared ? [...checkNoneGone(since, text), ...checkNoneReplaced(since, mission.log)] : [],
    files ? checkStatus(files[SNAPSHOT_FILE] ?? null, hasLog ? mission.log : null) : [],
    checkRows(mission.log, added, facts?.specKittyVersion),
    checkFiles(mission),
    checkDependencies(mission),
    checkTasksDocument(mission, files?.[TASKS_FILE] ?? ''),
    checkReferences(mission, unresolved ?? []),
    branches ? checkBranches(mission, branches) : [],
    checkApprovedBranches(mission, movedBranches ?? []),
  ];
  return errorsFirst([
    ...refused.map((problem): Finding => ({
      ...problem,
      severity: 'error',
      mission: mission.folder,
      remedy: FOLLOW_MESSAGE,
    })),
    ...fromDiagnostics(mission),
    ...faults.flat().map((fault) => findingIn(mission, fault)),
  ]);
}

/** Checks a mission with the files that a board does not need. One that cannot be read is not missing as well. */
export function checkInFolder(
  mission: Mission,
  folder: Folder,
  log: string | undefined,
  facts: Omit<CheckFacts, 'files'>,
): Finding[] {
  const files: Record<string, string> = log === undefined ? {} : { [LOG_FILE]: log };
  const unreadable: Finding[] = [];
  for (const name of [SNAPSHOT_FILE, TASKS_FILE]) {
    const text = folder.text(name, name === SNAPSHOT_FILE ? LOG_LIMIT : MARKDOWN_LIMIT);
    const severity = errorIf(name === SNAPSHOT_FILE);
    if (text.isErr()) unreadable.push({ ...unreadableFinding(mission, text.error), severity });
    else if (text.value !== null) files[name] = text.value;
  }
  const others = checkMission(mission, { ...facts, files });
  return [
    ...unreadable,
    ...others.filter(({ file }) => unreadable.every((one) => one.file !== file)),
  ];
}
