import { linesFrom, withoutCR } from '../text/lines.js';
import { isBlank, withoutBOM } from '../text/text.js';
import { dependenciesAt } from './listed-dependencies.js';

/** What a mission's `tasks.md` says of one subtask. */
export interface ListedSubtask {
  readonly title: string | null;
  readonly isTicked: boolean;
  /** A line with neither a checkbox nor a table may be prose that only begins with the id. */
  readonly isBare: boolean;
}

/** What a mission's `tasks.md` says of one work package. */
export interface TasksSection {
  readonly subtasks: Map<string, ListedSubtask>;
  /** Its section's first word on them. `ids` is undefined when that is unclear. */
  dependencies?: { readonly ids: readonly string[] | undefined; readonly line: number };
}

const FENCE = /^\s*(`{3,}|~{3,})(.*)/;
const HEADING = /^#{2,4}\s.*?\b(WP\d+)\b/;
/** An id that begins a range or a list, such as `T001-T004`, begins no row. */
const ROW =
  /^\s*(?:(?:[-*+]|\d+[.)]|#+)\s+)?(?:\[([\sxXD])\]\s+)?(\*\*)?(T\d+[a-z]?)(?!\w|\.\d|\s?[-–,/]\s?T\d)(\*\*)?(.*)/;
const ID_CELL = /^(?:\*\*)?(T\d+[a-z]?)(?:\*\*)?$/;

/** Gives a test for whether a line belongs to a code block. It must see every line, in order. */
function codeDetector(): (line: string) => boolean {
  let fence: string | undefined;
  return (line) => {
    const [, marks = '', rest = ''] = FENCE.exec(line) ?? [];
    if (fence === undefined) {
      const isInlineCode = marks.startsWith('`') && rest.includes('`');
      if (marks === '' || isInlineCode) return false;
      fence = marks;
    } else if (marks.startsWith(fence) && rest.trim() === '') fence = undefined;
    return true;
  };
}

const withoutLead = (text: string) => text.replace(/^[\s:—–]*(?:-+\s+)?/, '');

/** Drops one pair of `**`, what separates the title from the id, and the `[P]` of parallel work. */
function titleFrom(text: string): string | null {
  const plain = text.replace(/(^|\s)\*\*(.*?)\*\*/, '$1$2');
  return withoutLead(withoutLead(plain).replace(/^\[P\]/, '')).trim() || null;
}

/** The subtask that a line lists. Only a table's row can name its work package. */
function subtaskIn(text: string): (ListedSubtask & { id: string; wpId?: string }) | undefined {
  const [, mark, opening = '', boxId, closing, rest = ''] = ROW.exec(text) ?? [];
  if (boxId)
    return {
      id: boxId,
      title: titleFrom(closing ? rest : opening + rest),
      isTicked: !isBlank(mark),
      isBare: mark === undefined,
    };
  if (!text.trimStart().startsWith('|')) return undefined;
  const [, first = '', title = '', ...others] = text.split(/(?<!\\)\|/);
  const id = ID_CELL.exec(first.trim())?.[1];
  if (!id) return undefined;
  const cells = others.join('|');
  const wpId = /\bWP\d+\b/.exec(cells)?.[0];
  return {
    id,
    title: titleFrom(title.replaceAll('\\|', '|')),
    isTicked: /\[[xXD]\]/.test(cells),
    isBare: false,
    ...(wpId && { wpId }),
  };
}

/** Each work package's section, by id. A heading opens the section of the first id in it, and code blocks are passed over. */
export function parseTasksDocument(markdown: string): ReadonlyMap<string, TasksSection> {
  const sections = new Map<string, TasksSection>();
  const sectionOf = (id: string) => {
    const section: TasksSection = sections.get(id) ?? { subtasks: new Map() };
    sections.set(id, section);
    return section;
  };
  let current: string | undefined;
  let lineNumber = 0;
  const [document, isCode] = [withoutCR(withoutBOM(markdown)), codeDetector()];
  for (const line of linesFrom(document)) {
    const [text] = line;
    lineNumber++;
    if (isCode(text)) continue;
    current = HEADING.exec(text)?.[1] ?? current;
    const subtask = subtaskIn(text);
    const owner = subtask?.wpId ?? current;
    if (subtask && owner !== undefined) {
      // A summary table and a checklist often list the same subtask, and only one gets ticked.
      const { subtasks } = sectionOf(owner);
      const first = subtasks.get(subtask.id) ?? subtask;
      const { title, isBare } = first.isBare && !subtask.isBare ? subtask : first;
      subtasks.set(subtask.id, { title, isBare, isTicked: first.isTicked || subtask.isTicked });
    }
    const ids = dependenciesAt(document, line);
    if (ids !== null && current !== undefined)
      sectionOf(current).dependencies ??= { ids, line: lineNumber };
  }
  return sections;
}
