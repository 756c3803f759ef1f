import { err, ok, type Result } from 'neverthrow';
import { conflictIn } from '../format/conflict.js';
import { listSome, quote, type Problem } from '../problem/problem.js';
import { withoutBOM } from '../text/text.js';
import { boxOn, tasksIn, type Task } from './tasks.js';

/** A task as it was last read, and what its box should say. */
export interface TickRequest {
  /** Within the change's folder, or absolute. */
  readonly file: string;
  readonly line: number;
  readonly text: string;
  readonly isDone: boolean;
}

/** Why a task's box was not changed. */
export type TickError =
  | Problem<'invalid-request' | 'task-not-found' | 'task-is-link' | 'change-file-conflicted'>
  | Problem<'task-file-untracked'>
  | Problem<'task-ambiguous', { readonly lines: readonly number[] }>;

export function checkTickRequest({
  file,
  line,
  text,
  isDone,
}: TickRequest): Result<void, TickError> {
  const types = {
    file: typeof file === 'string',
    line: Number.isInteger(line),
    text: typeof text === 'string',
    isDone: typeof isDone === 'boolean',
  };
  const [field] = Object.entries(types).find(([, isRight]) => !isRight) ?? [];
  const message = `"${field ?? ''}" is missing or has the wrong type. Pass a task that readChange gave, with isDone set.`;
  return field === undefined ? ok() : err({ code: 'invalid-request', field, message });
}

function findTask(markdown: string, { line, text }: TickRequest): Result<Task, TickError> {
  const namesakes: Task[] = [];
  for (const task of tasksIn(withoutBOM(markdown))) if (task.text === text) namesakes.push(task);
  const found =
    namesakes.length === 1 ? namesakes[0] : namesakes.find((task) => task.line === line);
  if (found) return ok(found);
  const lines = namesakes.map((task) => task.line);
  if (lines.length === 0) {
    const message = `There is no task ${quote(text)}. It was reworded or removed, so read the change again.`;
    return err({ code: 'task-not-found', message });
  }
  const message = `The task ${quote(text)} has left line ${line}, and lines ${listSome(lines)} all say that. Read the change again.`;
  return err({ code: 'task-ambiguous', lines, message });
}

/** The text with one task's mark set, and every other character as it was. */
export function withTaskDone(
  markdown: string,
  request: TickRequest,
): Result<{ text: string; task: Task }, TickError> {
  const conflict = conflictIn(markdown, 'change-file-conflicted');
  if (conflict) return err(conflict);
  return findTask(markdown, request).andThen((task): ReturnType<typeof withTaskDone> => {
    const { isDone } = request;
    if (task.isDone === isDone) return ok({ text: markdown, task });
    let start = 0;
    for (let line = 1; line < task.line; line++) start = markdown.indexOf('\n', start) + 1;
    const at = start + (boxOn(markdown.slice(start))?.markAt ?? 0);
    const after = markdown.slice(markdown[at] === ']' ? at : at + 1);
    const text = `${markdown.slice(0, at)}${isDone ? 'x' : ' '}${after}`;
    if (boxOn(text.slice(start))) return ok({ text, task: { ...task, isDone } });
    const message = 'With an x in its box, this task would be a link. Put a space after the box.';
    return err({ code: 'task-is-link', line: task.line, message });
  });
}
