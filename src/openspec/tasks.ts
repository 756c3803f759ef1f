import type { Result } from 'neverthrow';
import { readText } from '../format/file-text.js';
import { MARKDOWN_LIMIT, type InputCode } from '../format/limits.js';
import type { Problem } from '../problem/problem.js';
import { commentedLines, linesOf, type Line } from '../requirement/markdown.js';
import { linesFrom, withoutCR } from '../text/lines.js';
import { withoutBOM } from '../text/text.js';

/** The checkboxes of a change. */
export interface TaskCount {
  readonly total: number;
  readonly completed: number;
}

/** Something wrong with a task that still counts. */
export type TaskDiagnostic = Problem<
  'task-in-example' | 'task-text-missing' | 'task-id-duplicate' | 'task-id-group'
>;

/** One checkbox. */
export interface Task {
  /** Counted from 1. */
  readonly line: number;
  /** The number that its text starts with, such as `1.2`, `1.2a` or `T3`. It need not be unique. */
  readonly id: string | null;
  /** The rest of its line after the box, as OpenSpec gives it. */
  readonly text: string;
  /** For display: the text without the id, and with the lines that it wraps onto. */
  readonly title: string;
  readonly isDone: boolean;
  /** The nearest heading above it. */
  readonly section: string | null;
  /** The nearest `##` heading above it, by which OpenSpec numbers tasks. */
  readonly group: string | null;
  /** How many tasks it is nested in. */
  readonly depth: number;
  readonly diagnostics: readonly TaskDiagnostic[];
}

const BOX = /^(\s*(?:[-*+]|\d{1,9}[.)])\s*\[)(\s*)(?:([^\s\]])\s*)?\](\s*)(.*)/;
const ID = /^(\*\*)?(\d+(?:\.\d+)+[A-Za-z]*|T\d+[a-z]?|\d\d?)[.:]?\1[.:]?(?:\s+|$)/;
const HEADING = /^ {0,3}(#{1,6})(?:[ \t](.*))?\r?$/;
export const LIST_ITEM = /^\s*(?:[-*+]|\d{1,9}[.)])\s/;

interface Box {
  readonly isDone: boolean;
  /** Where on the line its mark is, or would go. */
  readonly markAt: number;
  readonly text: string;
}

/** The box on a line, if OpenSpec takes the line for a task. */
export function boxOn(line: string): Box | undefined {
  const found = BOX.exec(line);
  if (!found) return undefined;
  const { 1: start = '', 2: padding = '', 3: mark, 4: gap, 5: text = '' } = found;
  const isLink = gap === '' && /^[([]/.test(text) && (mark !== undefined || padding === '');
  const markAt = start.length + (mark === undefined ? 0 : padding.length);
  return isLink
    ? undefined
    : { isDone: mark === 'x' || mark === 'X', markAt, text: text.trimEnd() };
}

function indentOf(line: string): number {
  let columns = 0;
  for (const space of /^[ \t]*/.exec(line)?.[0] ?? '')
    columns += space === ' ' ? 1 : 4 - (columns % 4);
  return columns;
}

/** Each line, and whether it is in a code block or a comment. */
export function* linesWithExamples(markdown: string): Generator<[Line, isExample: boolean]> {
  const passage = { text: markdown, line: 1 };
  const commented = commentedLines(passage);
  let next = commented.next();
  for (const line of linesOf(passage)) {
    const isCommented = !next.done && next.value.line === line.line;
    if (isCommented) next = commented.next();
    yield [line, line.isFenced || isCommented];
  }
}

/** The lines after a task that go on with its sentence. */
function wrappedLines(markdown: string, offset: number, indent: number): string {
  let wrapped = '';
  for (const [line] of linesFrom(markdown, offset)) {
    const isOther =
      LIST_ITEM.test(line) || BOX.test(line) || /^\s*(?:$|[>|#]|```|~~~|<!--)/.test(line);
    if (isOther || indentOf(line) <= indent) break;
    wrapped += ` ${line.trim()}`;
  }
  return wrapped;
}

/** OpenSpec checks ids such as `1.2` under headings such as `## 1. Wood`, and no others. */
function numberingChecker(): (
  task: Pick<Task, 'id' | 'text' | 'group' | 'line'>,
) => TaskDiagnostic[] {
  const firstLines = new Map<string, number>();
  return ({ id, text, group, line }) => {
    const number = /^(\d+)\.(?:\s|$)/.exec(group ?? '')?.[1];
    if (number === undefined || !id?.includes('.') || !text.startsWith(id)) return [];
    const diagnostics: TaskDiagnostic[] = [];
    if (Number.parseInt(id) !== Number(number)) {
      const message = `The task ${id} is under heading ${number}. Move it, or renumber it.`;
      diagnostics.push({ code: 'task-id-group', line, message });
    }
    const first = firstLines.get(id);
    const message = `The id ${id} is on line ${first ?? line} too. Renumber one of the tasks.`;
    if (first === undefined) firstLines.set(id, line);
    else diagnostics.push({ code: 'task-id-duplicate', line, message });
    return diagnostics;
  };
}

const IN_EXAMPLE = {
  code: 'task-in-example',
  message:
    'OpenSpec counts this box as a task, though it is in a code block or a comment. Reword it.',
} as const;

const TEXT_MISSING = {
  code: 'task-text-missing',
  message:
    'OpenSpec counts this box as a task, though it has no text. Add some, or remove the line.',
} as const;

/** Why a box should not count, though it does. */
function miscountsOf({ text }: Box, line: number, isExample: boolean): TaskDiagnostic[] {
  return [
    ...(isExample ? [{ ...IN_EXAMPLE, line }] : []),
    ...(text === '' ? [{ ...TEXT_MISSING, line }] : []),
  ];
}

export function* tasksIn(markdown: string): Generator<Task> {
  const checkNumbering = numberingChecker();
  /** The indents of the tasks that the next one may be nested in. */
  const parents: number[] = [];
  let section: string | null = null;
  let group: string | null = null;
  for (const [{ text: source, line, start }, isExample] of linesWithExamples(markdown)) {
    const box = boxOn(source);
    const heading = box || isExample ? null : HEADING.exec(source);
    if (heading) section = heading[2]?.trim() ?? '';
    if (heading?.[1] === '##') group = section;
    if (!box && !heading && !LIST_ITEM.test(source)) continue;
    const indent = indentOf(source);
    while ((parents.at(-1) ?? -1) >= indent) parents.pop();
    if (!box) continue;

    const { text, isDone } = box;
    const [prefix = '', , id = null] = ID.exec(text) ?? [];
    const wrapped = wrappedLines(markdown, start + source.length + 1, indent);
    const title = (text.slice(prefix.length) + wrapped).trim();
    const diagnostics = checkNumbering({ id, text, line, group }).concat(
      miscountsOf(box, line, isExample),
    );
    yield { line, id, text, title, isDone, section, group, depth: parents.length, diagnostics };
    parents.push(indent);
  }
}

/** A board needs only the count, and the first box that spoils it. */
export function tallyOf(markdown: string): TaskCount & { miscount: TaskDiagnostic | undefined } {
  let [total, completed] = [0, 0];
  let miscount: TaskDiagnostic | undefined;
  for (const [{ text, line }, isExample] of linesWithExamples(markdown)) {
    const box = boxOn(text);
    if (!box) continue;
    total++;
    if (box.isDone) completed++;
    if (isExample || box.text === '') miscount ??= miscountsOf(box, line, isExample)[0];
  }
  return { total, completed, miscount };
}

/**
 * Reads the checkboxes of a `tasks.md` as OpenSpec 1.13 does: line by line, in code blocks and
 * comments too.
 *
 * @example
 * ```ts
 * import { parseTasks } from 'worklanes/openspec';
 *
 * const tasks = parseTasks('## 1. Wood\n- [x] 1.1 Saw\n').unwrapOr([]);
 * console.log(tasks[0]?.id, tasks[0]?.title, tasks[0]?.isDone); // 1.1 Saw true
 * ```
 */
export function parseTasks(input: unknown): Result<Task[], Problem<InputCode>> {
  return readText(input, MARKDOWN_LIMIT).map((text) => [...tasksIn(text)]);
}

/** How many tasks {@link parseTasks} gives, and how many of them are done. */
export function countTasks(markdown: string): TaskCount {
  const { total, completed } = tallyOf(withoutBOM(markdown));
  return { total, completed };
}

/** OpenSpec does not end a line at a lone CR, so it misses the checkboxes after one. */
export function hidesTasks(markdown: string): boolean {
  return (
    /\r(?!\n)/.test(markdown) && countTasks(withoutCR(markdown)).total > countTasks(markdown).total
  );
}
