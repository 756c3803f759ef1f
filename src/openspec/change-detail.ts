import { uniqueBy } from '../collection/group.js';
import type { Folder } from '../format/folder.js';
import { MARKDOWN_LIMIT } from '../format/limits.js';
import { inFile, type Problem } from '../problem/problem.js';
import { changeSpecsOf } from '../requirement/change-specs.js';
import type { ArchiveBlocker, ChangeDelta } from '../requirement/change-specs.js';
import type { SpecDiagnostic } from '../requirement/diagnostic.js';
import type { specFinder } from '../requirement/capabilities.js';
import { withoutBOM } from '../text/text.js';
import { filesMatching } from './artifacts.js';
import type { Change, ChangeDiagnostic } from './change.js';
import type { ChangeFolder } from './change-folder.js';
import { linesWithExamples, LIST_ITEM, tasksIn, type Task } from './tasks.js';

/** A task, and its file within the change's folder. */
export interface ChangeTask extends Task {
  readonly file: string;
}

/** One text of a change. */
export interface ChangeDocument {
  /** Within the change's folder. */
  readonly file: string;
  /** The id of the artifact that it belongs to. */
  readonly artifact: string | null;
  readonly text: string;
}

/** Everything that there is to show of one change. */
export interface ChangeDetail {
  readonly change: Change;
  /** The files of its artifacts in their order, and then its other Markdown files. */
  readonly documents: readonly ChangeDocument[];
  /** The ones that `change.tasks` counts. */
  readonly tasks: readonly ChangeTask[];
  readonly deltas: readonly ChangeDelta[];
  /** Whether an agent can start on the tasks, as `openspec instructions apply` says. */
  readonly applyState: 'blocked' | 'ready' | 'all_done';
  /** Why `openspec archive` would refuse. Open tasks are no reason, since it only asks about those. */
  readonly archiveBlockers: readonly ArchiveBlocker[];
  /** All that is wrong in the change, the blockers and the card's diagnostics included. */
  readonly diagnostics: readonly (
    ChangeDiagnostic | SpecDiagnostic | Problem<'tasks-without-boxes'>
  )[];
}

const textOf = (project: Folder, path: string) =>
  project.text(path, MARKDOWN_LIMIT).map((text) => text && withoutBOM(text));

function checkForBoxes(file: string, markdown: string): Problem<'tasks-without-boxes'>[] {
  for (const [{ text, line }, isExample] of linesWithExamples(markdown)) {
    if (isExample || !LIST_ITEM.test(text)) continue;
    const message =
      'This list has no checkboxes, so the change has no tasks. Start each item with "- [ ]".';
    return [inFile(file, { code: 'tasks-without-boxes', line, message })];
  }
  return [];
}

/** The part of the detail that can be wrong. */
export function judgeChange(
  project: Folder,
  { change, directory, taskFiles, markers }: ChangeFolder,
  findSpec: ReturnType<typeof specFinder>,
): Pick<ChangeDetail, 'tasks' | 'deltas' | 'archiveBlockers' | 'diagnostics'> {
  const specs = changeSpecsOf(project, directory, {
    ...markers,
    isArchived: change.archived,
    findSpec,
  });
  const diagnostics: ChangeDetail['diagnostics'][number][] = [
    ...specs.diagnostics,
    ...change.diagnostics,
  ];
  const tasks: ChangeTask[] = [];
  for (const file of taskFiles) {
    const name = project.nameOf(`${directory}/${file}`);
    const text = textOf(project, `${directory}/${file}`).unwrapOr(null) ?? '';
    for (const task of tasksIn(text)) {
      tasks.push({ file, ...task });
      for (const problem of task.diagnostics) diagnostics.push(inFile(name, problem));
    }
    if (change.tasks.total === 0) diagnostics.push(...checkForBoxes(name, text));
  }
  return { ...specs, tasks, diagnostics: uniqueBy(diagnostics, ({ message }) => message) };
}

function applyStateOf(project: Folder, { change, directory, schema }: ChangeFolder) {
  const isMet = (id: string) =>
    change.artifacts.some(
      (one) => one.id === id && (one.status === 'done' || one.status === 'skipped'),
    );
  if (!schema?.applyRequires.every(isMet)) return 'blocked';
  if (!schema.tracks) return 'ready';
  const tasks = filesMatching(project, directory, schema.tracks)
    .unwrapOr([])
    .flatMap((file) => [...tasksIn(textOf(project, `${directory}/${file}`).unwrapOr(null) ?? '')]);
  if (tasks.every(({ text }) => text === '')) return 'blocked';
  return tasks.every(({ isDone }) => isDone) ? 'all_done' : 'ready';
}

export function detailOf(
  project: Folder,
  folder: ChangeFolder,
  findSpec: ReturnType<typeof specFinder>,
): ChangeDetail {
  const { change, directory } = folder;
  const judged = judgeChange(project, folder, findSpec);
  const others = project
    .walk(directory)
    .unwrapOr([])
    .filter((file) => /\.md$/i.test(file));
  const named = [
    ...change.artifacts.flatMap(({ id, files }) => files.map((file) => ({ file, artifact: id }))),
    ...others.map((file) => ({ file, artifact: null })),
  ];
  const diagnostics = [...judged.diagnostics];
  const documents = uniqueBy(named, ({ file }) => file).flatMap((document) => {
    const text = textOf(project, `${directory}/${document.file}`)
      .orTee((problem) => diagnostics.push(problem))
      .unwrapOr(null);
    return text === null ? [] : { ...document, text };
  });
  return {
    ...judged,
    change,
    documents,
    applyState: applyStateOf(project, folder),
    diagnostics: uniqueBy(diagnostics, ({ message }) => message),
  };
}
