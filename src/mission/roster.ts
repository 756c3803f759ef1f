import { err, ok, type Result } from 'neverthrow';
import {
  resolveAgent,
  UNKNOWN_TOOL,
  type AgentAssignment,
  type AgentCode,
} from '../agent/assignment.js';
import { groupBy } from '../collection/group.js';
import { unwrapText, type FileText } from '../format/file-text.js';
import type { Lane } from '../lane/lane.js';
import { isNumberedId, type WPId } from '../log/wp-id.js';
import { listSome, type FileCode, type Problem } from '../problem/problem.js';
import { compareText } from '../text/text.js';
import { parseWPPath, type WPPath } from '../work-package/file-name.js';
import { readWPFile, type WPFile, type WPMetadata } from '../work-package/metadata.js';
import type { WPDiagnosticCode, WPFileCode } from '../work-package/metadata.js';

/** Something wrong in one of a mission's files, other than its log. */
export type FileDiagnosticCode =
  | WPFileCode
  | AgentCode
  | FileCode
  | WPDiagnosticCode
  | 'wp-id-mismatch'
  | 'wp-file-ambiguous'
  | 'meta-number-invalid'
  | 'lanes-invalid';

/** One work package's file. */
export interface RosterEntry {
  readonly id: WPId;
  readonly file: string;
  readonly folderLane: Lane | null;
  readonly metadata: WPMetadata | null;
  readonly agent: AgentAssignment | null;
}

export type Report = (file: string, problem: Problem<FileDiagnosticCode>) => void;

/** A copied file that kept its old id would otherwise take over another work package's lane. */
function checkId(wp: WPFile, path: WPPath): Result<WPFile, Problem<FileDiagnosticCode>> {
  const { id } = wp.metadata;
  if (id === path.id || !isNumberedId(id.toUpperCase()) || !isNumberedId(path.id)) return ok(wp);
  const mismatch = {
    code: 'wp-id-mismatch',
    field: 'work_package_id',
    message: `The file's name says ${path.id}, but its work_package_id is ${id}. Make them agree.`,
  } as const;
  return id.toUpperCase() === path.id
    ? ok({ ...wp, metadata: { ...wp.metadata, id: path.id } })
    : err(mismatch);
}

function readEntry(
  file: string,
  path: WPPath,
  text: FileText | undefined,
  report: Report,
): RosterEntry {
  const checked = unwrapText(text)
    .andThen((markdown) => readWPFile(markdown, path.id))
    .andThen((wp) => checkId(wp, path));
  const problems = checked.match(
    (wp) => [...wp.objections, ...wp.metadata.diagnostics],
    (problem) => [problem],
  );
  for (const problem of problems) report(file, problem);
  const metadata = checked.isOk() ? checked.value.metadata : null;
  const agent =
    metadata &&
    resolveAgent(metadata)
      .orTee((problem) => report(file, problem))
      .unwrapOr(null);
  return {
    id: metadata?.id ?? path.id,
    file,
    folderLane: path.folderLane,
    metadata,
    agent: agent?.tool === UNKNOWN_TOOL ? null : agent,
  };
}

function chooseEntry(entries: readonly RosterEntry[], report: Report): RosterEntry {
  const first = entries[0] as RosterEntry;
  if (entries.length === 1) return first;
  report(first.file, {
    code: 'wp-file-ambiguous',
    message: `${first.id} has several files: ${listSome(entries.map(({ file }) => file))}. Keep one.`,
  });
  const agree = entries.every(({ folderLane }) => folderLane === first.folderLane);
  return { ...first, folderLane: agree ? first.folderLane : null, metadata: null, agent: null };
}

/** The work package files among a mission's files, one for each id, by file name. */
export function readRoster(
  files: Readonly<Record<string, FileText>>,
  report: Report,
): RosterEntry[] {
  const entries = Object.keys(files)
    .map((file) => ({ file, path: parseWPPath(file) }))
    .filter((entry): entry is { file: string; path: WPPath } => entry.path !== null)
    .sort((a, b) => compareText(a.path.slug, b.path.slug) || compareText(a.file, b.file))
    .map(({ file, path }) => readEntry(file, path, files[file], report));
  return [...groupBy(entries, ({ id }) => id).values()].map((same) => chooseEntry(same, report));
}
