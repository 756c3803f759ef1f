import { ok, type Result } from 'neverthrow';
import { uniqueBy } from '../collection/group.js';
import { conflictIn } from '../format/conflict.js';
import type { Folder } from '../format/folder.js';
import { DATA_LIMIT, MARKDOWN_LIMIT } from '../format/limits.js';
import { inFile } from '../problem/problem.js';
import { withoutBOM } from '../text/text.js';
import { artifactsOf, filesMatching } from './artifacts.js';
import { placeOf, type Change, type ChangeDiagnostic, type ChangePhase } from './change.js';
import type { ChangeEntry } from './listing.js';
import { checkMetadata, checkPriorPhase, markersOf, METADATA_FILE } from './metadata.js';
import { NO_PHASE, parseMetadata, phaseKeysOf } from './metadata.js';
import { Phase } from './phase.js';
import { parseQuestion, QUESTION_FILE } from './question.js';
import { TASKS_FILE, type Pattern, type Schema } from './schema.js';
import type { Settings } from './settings.js';
import { hidesTasks, tallyOf, type TaskCount } from './tasks.js';

/** A change's card, with what else was found out on the way. */
export interface ChangeFolder {
  readonly change: Change;
  /** From the project's root. */
  readonly directory: string;
  /** Undefined when it is unknown or invalid. */
  readonly schema: Schema | undefined;
  /** The files whose boxes are counted. */
  readonly taskFiles: readonly string[];
  readonly markers: ReturnType<typeof markersOf> & { readonly isMetadataValid: boolean };
}

const HIDDEN_TASKS = {
  code: 'tasks-line-ends',
  message:
    'Some lines end in a lone CR, so OpenSpec does not count all the checkboxes. Save the tasks with LF or CRLF.',
} as const;

const LINKED = {
  code: 'change-linked',
  message: 'OpenSpec does not list a change that is a symbolic link. Move the folder itself here.',
} as const;

/** Reads a change's files, and keeps what is wrong with them. */
function readerOf(project: Folder) {
  const diagnostics: ChangeDiagnostic[] = [];
  const report = (path: string, problem: ChangeDiagnostic) =>
    diagnostics.push(inFile(project.nameOf(path), problem));
  const orReport = <T>(path: string, result: Result<T, ChangeDiagnostic>) =>
    result.orTee((problem) => report(path, problem)).unwrapOr(undefined);
  const markdown = (path: string) => {
    const text = orReport(path, project.text(path, MARKDOWN_LIMIT)) ?? null;
    const conflict = conflictIn(text ?? '', 'change-file-conflicted');
    if (conflict) report(path, conflict);
    return text;
  };
  const count = (directory: string, files: readonly string[]): TaskCount => {
    let [total, completed] = [0, 0];
    for (const path of files.map((file) => `${directory}/${file}`)) {
      const text = withoutBOM(markdown(path) ?? '');
      if (hidesTasks(text)) report(path, HIDDEN_TASKS);
      const tally = tallyOf(text);
      total += tally.total;
      completed += tally.completed;
      if (tally.miscount) report(path, tally.miscount);
    }
    return { total, completed };
  };
  return { diagnostics, report, orReport, markdown, count };
}

export function readChangeFolder(
  project: Folder,
  settings: Settings,
  entry: ChangeEntry,
): ChangeFolder {
  const { directory, worktree, folder, archived } = entry;
  const { diagnostics, report, orReport, markdown, count } = readerOf(project);
  if (entry.isLink) report(directory, LINKED);

  const file = `${directory}/${METADATA_FILE}`;
  const stored = project
    .text(file, DATA_LIMIT)
    .andThen((text) => (text === null ? ok(null) : parseMetadata(text)));
  const checked = stored.andThen((data) => (data ? checkMetadata(data) : ok()));
  const isValid = checked.orTee((problem) => report(file, problem)).isOk();
  const metadata = stored.unwrapOr(null) ?? {};
  const name = typeof metadata.schema === 'string' ? metadata.schema : settings.defaultSchema;
  const schema = orReport(directory, settings.schemaNamed(name));
  const keys = orReport(file, phaseKeysOf(metadata)) ?? NO_PHASE;
  orReport(file, checkPriorPhase(metadata));
  const { phase } = keys;
  const escalation: ChangePhase =
    phase === Phase.NeedsHuman
      ? {
          ...keys,
          phase,
          question: parseQuestion(markdown(`${directory}/${QUESTION_FILE}`)).unwrapOr(null),
        }
      : { phase, priorPhase: null, escalatedAt: null, question: null };

  const filesIn = (top: string, pattern: Pattern) =>
    orReport(top, filesMatching(project, top, pattern)) ?? [];
  // OpenSpec falls back on the one file whenever it cannot use the schema.
  const taskFilesIn = (top: string) => {
    const files = isValid && schema?.counted ? filesIn(top, schema.counted) : [];
    return files.length > 0 ? files : [TASKS_FILE];
  };
  const taskFiles = taskFilesIn(directory);
  const tasks = count(directory, taskFiles);
  const worktreeTasks = worktree === null ? null : count(worktree, taskFilesIn(worktree));
  const { total, completed } = worktreeTasks?.total ? worktreeTasks : tasks;
  const isContradicted =
    phase === Phase.Done
      ? completed < total
      : phase === Phase.Proposed && !worktreeTasks && completed > 0;
  if (isContradicted && !archived) {
    const message = `${folder} is ${String(phase)}, but ${completed} of ${total} tasks are ticked. Update one or the other.`;
    diagnostics.push({ code: 'phase-contradicts-tasks', file: project.nameOf(directory), message });
  }

  const markers = {
    ...markersOf(metadata),
    isMetadataValid: isValid && (!!schema || !('schema' in metadata)),
  };
  const artifacts = schema
    ? artifactsOf(schema, (pattern) => filesIn(directory, pattern), markers.skipSpecs)
    : [];
  const change: Change = {
    ...placeOf(folder, archived, { phase, tasks, worktreeTasks }),
    ...escalation,
    tasks,
    worktreeTasks,
    key: entry.key,
    directory: project.nameOf(directory),
    completionPercent: total === 0 ? 0 : (completed / total) * 100,
    schema: name,
    artifacts,
    diagnostics: uniqueBy(diagnostics, ({ message }) => message),
  };
  return { change, directory, schema, taskFiles, markers };
}
