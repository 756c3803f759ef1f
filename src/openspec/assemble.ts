import { ok, type Result } from 'neverthrow';
import { conflictIn } from '../format/conflict.js';
import { inFile, type FileCode, type Problem } from '../problem/problem.js';
import type { Mapping } from '../schema/mapping.js';
import {
  COLUMN_ACTIONS,
  columnOf,
  type Change,
  type ChangeDiagnostic,
  type ChangePhase,
  type ChangePlace,
  type ColumnFacts,
} from './change.js';
import { checkPriorPhase, NO_PHASE, parseMetadata, phaseKeysOf } from './metadata.js';
import { Phase } from './phase.js';
import { parseQuestion } from './question.js';
import { countTasks, hidesTasks } from './tasks.js';

export const QUESTION_FILE = 'needs-human.md';

/** A file's text, or why it could not be read. It is null when the file is missing. */
export interface ChangeFile {
  readonly file: string;
  readonly text: Result<string | null, Problem<FileCode>>;
}

/** What is on disk of one change. */
export interface ChangeFiles {
  readonly folder: string;
  readonly directory: string;
  readonly archived: boolean;
  readonly metadata: ChangeFile;
  readonly question: () => ChangeFile;
  /** The checkboxes that a schema tracks. The schema is undefined when the change has no metadata. */
  readonly tasks: (metadata: Mapping | undefined) => {
    readonly own: ChangeFile;
    readonly inWorktree: ChangeFile | null;
  };
}

const HIDDEN_TASKS = {
  code: 'tasks-line-ends',
  message:
    'Some lines end in a lone CR, so OpenSpec does not count all the checkboxes. Save the tasks with LF or CRLF.',
} as const;

function placeOf(
  folder: string,
  archived: boolean,
  facts: ColumnFacts,
): ChangePlace & { readonly id: string } {
  if (archived) {
    const [, archivedOn = null, id = folder] = /^(\d{4}-\d\d-\d\d)-(.+)$/.exec(folder) ?? [];
    return { id, archived, archivedOn, column: null, actions: [] };
  }
  const column = columnOf(facts);
  return {
    id: folder,
    archived,
    archivedOn: null,
    column,
    actions: COLUMN_ACTIONS[column].filter((action) => action !== 'new-change'),
  };
}

export function assembleChange({ folder, directory, archived, ...files }: ChangeFiles): Change {
  const diagnostics: ChangeDiagnostic[] = [];
  const orReport = <T>({ file }: ChangeFile, result: Result<T, ChangeDiagnostic>) =>
    result.orTee((problem) => diagnostics.push(inFile(file, problem))).unwrapOr(undefined);
  const textOf = (source: ChangeFile) => {
    const text = orReport(source, source.text) ?? null;
    const conflict = conflictIn(text ?? '', 'change-file-conflicted');
    if (conflict) diagnostics.push(inFile(source.file, conflict));
    return text;
  };
  const countIn = (source: ChangeFile) => {
    const text = textOf(source) ?? '';
    if (hidesTasks(text)) diagnostics.push(inFile(source.file, HIDDEN_TASKS));
    return countTasks(text);
  };

  const stored = files.metadata.text.andThen((text) =>
    text === null ? ok(undefined) : parseMetadata(text),
  );
  const metadata = stored.isOk() ? stored.value : (orReport(files.metadata, stored) ?? {});
  const keys = orReport(files.metadata, phaseKeysOf(metadata ?? {})) ?? NO_PHASE;
  orReport(files.metadata, checkPriorPhase(metadata ?? {}));
  const { phase } = keys;
  const escalation: ChangePhase =
    phase === Phase.NeedsHuman
      ? { ...keys, phase, question: parseQuestion(textOf(files.question())).unwrapOr(null) }
      : { phase, priorPhase: null, escalatedAt: null, question: null };

  const { own, inWorktree } = files.tasks(metadata);
  const counts = { tasks: countIn(own), worktreeTasks: inWorktree && countIn(inWorktree) };
  const { total, completed } = counts.worktreeTasks?.total ? counts.worktreeTasks : counts.tasks;
  if (
    !archived &&
    ((phase === Phase.Done && completed < total) || (phase === Phase.Proposed && completed > 0))
  ) {
    const message = `${folder} is ${phase}, but ${completed} of ${total} tasks are ticked. Update one or the other.`;
    diagnostics.push({ code: 'phase-contradicts-tasks', file: directory, message });
  }
  return {
    ...placeOf(folder, archived, { phase, ...counts }),
    ...escalation,
    ...counts,
    directory,
    completionPercent: total === 0 ? 0 : (completed / total) * 100,
    diagnostics,
  };
}
