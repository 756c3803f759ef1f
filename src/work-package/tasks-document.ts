import { splitLines } from '../log/lines.js';
import { dependenciesAt } from './listed-dependencies.js';

/** What a mission's `tasks.md` says of one subtask. */
export interface ListedSubtask {
  readonly title: string | null;
  readonly isTicked: boolean;
}

/** What a mission's `tasks.md` says of one work package. */
export interface TasksSection {
  readonly subtasks: Map<string, ListedSubtask>;
  /** Its section's first word on them. `ids` is undefined when that is unclear. */
  dependencies?: { readonly ids: readonly string[] | undefined; readonly line: number };
}

const FENCE = /^\s*(`{3,}|~{3,})/;
const HEADING = /^#{2,4}\s.*?\b(WP\d+)\b/;
const CHECKBOX = /^\s*[-*+]\s+\[([ xXD])\]\s+(?:\*\*)?(T\d{3,})\b(.*)/;
const TABLE_ROW = /^\s*\|\s*(?:\*\*)?(T\d{3,})(?:\*\*)?\s*\|([^|]*)\|?(.*)/;

function titleFrom(text: string): string | null {
  const bare = text
    .replace(/^\*\*(?=[\s:]|$)/, '')
    .replace(/^[\s:—–-]+/, '')
    .replace(/^\[P\]\s*/, '')
    .trim();
  return bare.replace(/\*\*(.*?)\*\*/, '$1').trim() || null;
}

/** Each work package's section, by id. A heading opens the section of the first id in it, and code blocks are passed over. */
export function parseTasksDocument(markdown: string): ReadonlyMap<string, TasksSection> {
  const sections = new Map<string, TasksSection>();
  const sectionOf = (id: string) =>
    sections.get(id) ?? (sections.set(id, { subtasks: new Map() }).get(id) as TasksSection);
  const list = (wpId: string | undefined, id: string, title: string, isTicked: boolean) => {
    const subtasks = wpId === undefined ? undefined : sectionOf(wpId).subtasks;
    const first = subtasks?.get(id);
    subtasks?.set(id, {
      title: first ? first.title : titleFrom(title),
      isTicked: isTicked || first?.isTicked === true,
    });
  };
  let fence: string | undefined;
  let current: string | undefined;
  const lines = splitLines(markdown);
  for (const [index, line] of lines.entries()) {
    const marks = FENCE.exec(line)?.[1];
    if (marks) fence = fence === undefined ? marks : marks.startsWith(fence) ? undefined : fence;
    if (marks || fence !== undefined) continue;
    current = HEADING.exec(line)?.[1] ?? current;
    const [, mark, boxId, boxTitle = ''] = CHECKBOX.exec(line) ?? [];
    if (boxId) list(current, boxId, boxTitle, mark !== ' ');
    const [, rowId, rowTitle = '', cells = ''] = TABLE_ROW.exec(line) ?? [];
    if (rowId)
      list(/\bWP\d+\b/.exec(cells)?.[0] ?? current, rowId, rowTitle, /\[[xXD]\]/.test(cells));
    const ids = dependenciesAt(lines, index);
    if (ids !== null && current !== undefined)
      sectionOf(current).dependencies ??= { ids, line: index + 1 };
  }
  return sections;
}
