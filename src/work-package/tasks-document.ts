import { splitLines } from '../log/lines.js';

/** What a mission's `tasks.md` says of one subtask. */
export interface ListedSubtask {
  readonly title: string | null;
  readonly isTicked: boolean;
}

/** What a mission's `tasks.md` says of one work package. */
export interface TasksSection {
  readonly subtasks: Map<string, ListedSubtask>;
  /** Undefined when its section has no line that lists them. */
  dependencies?: { readonly ids: readonly string[]; readonly line: number };
}

const FENCE = /^\s*(`{3,}|~{3,})/;
const HEADING = /^#{2,4}\s.*?\b(WP\d+)\b/;
const CHECKBOX = /^\s*[-*+]\s+\[([ xXD])\]\s+(?:\*\*)?(T\d{3,})\b(.*)/;
const TABLE_ROW = /^\s*\|\s*(?:\*\*)?(T\d{3,})(?:\*\*)?\s*\|([^|]*)\|?(.*)/;
const DEPENDENCIES = /^[\s>*_-]*(?:dependencies|depends on)[*_]*\s*:(.*)/i;

function titleFrom(text: string): string | null {
  const bare = text
    .replace(/^\*\*(?=[\s:]|$)/, '')
    .replace(/^[\s:—–-]+/, '')
    .replace(/^\[P\]\s*/, '')
    .trim();
  return bare.replace(/\*\*(.*?)\*\*/, '$1').trim() || null;
}

/** The ids that open the text, as in `WP01, WP02 (the schema)`. What follows them is prose. */
function leadingIds(text: string): string[] | undefined {
  const list = text
    .replace(/\([^()]*\)/g, '')
    .replace(/[*_`[\]]/g, '')
    .trim();
  if (/^(?:none\b|[—–-]?\.?$)/i.test(list)) return list === '' ? undefined : [];
  const [ids = '', rest = ''] = /^((?:WP\d+\b[\s,&+]*(?:and\s+)?)*)(.*)/.exec(list)?.slice(1) ?? [];
  // Ids inside the prose, or a range, may be dependencies too.
  return ids === '' || /WP\d|^[—–.-]+\s*\d/.test(rest) ? undefined : (ids.match(/WP\d+/g) ?? []);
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
  for (const [index, line] of splitLines(markdown).entries()) {
    const marks = FENCE.exec(line)?.[1];
    if (marks) fence = fence === undefined ? marks : marks.startsWith(fence) ? undefined : fence;
    if (marks || fence !== undefined) continue;
    current = HEADING.exec(line)?.[1] ?? current;
    const [, mark, boxId, boxTitle = ''] = CHECKBOX.exec(line) ?? [];
    if (boxId) list(current, boxId, boxTitle, mark !== ' ');
    const [, rowId, rowTitle = '', cells = ''] = TABLE_ROW.exec(line) ?? [];
    if (rowId)
      list(/\bWP\d+\b/.exec(cells)?.[0] ?? current, rowId, rowTitle, /\[[xXD]\]/.test(cells));
    const listed = DEPENDENCIES.exec(line)?.[1];
    const ids = listed === undefined ? undefined : leadingIds(listed);
    if (ids && current !== undefined) sectionOf(current).dependencies ??= { ids, line: index + 1 };
  }
  return sections;
}
