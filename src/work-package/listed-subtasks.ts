import { isBlank } from '../text/text.js';
import { visitProse } from './tasks-document.js';

/** What a mission's `tasks.md` says of one subtask. */
export interface ListedSubtask {
  readonly title: string | null;
  readonly isTicked: boolean;
  /** A line with neither a checkbox nor a table may be prose that only begins with the id. */
  readonly isBare: boolean;
}

/** An id that begins a range or a list, such as `T001-T004`, begins no row. */
const ROW =
  /^\s*(?:(?:[-*+]|\d+[.)]|#+)\s+)?(?:\[([\sxXD])\]\s+)?(\*\*)?(T\d+[a-z]?)(?!\w|\.\d|\s?[-–,/]\s?T\d)(\*\*)?(.*)/;
const ID_CELL = /^(?:\*\*)?(T\d+[a-z]?)(?:\*\*)?$/;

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

/** The subtasks that `tasks.md` lists for one work package, by id. */
export function listedSubtasks(markdown: string, wpId: string): ReadonlyMap<string, ListedSubtask> {
  const subtasks = new Map<string, ListedSubtask>();
  visitProse(markdown, ({ line: [text], section }) => {
    const subtask = subtaskIn(text);
    if (!subtask || (subtask.wpId ?? section) !== wpId) return;
    // A summary table and a checklist often list the same subtask, and only one gets ticked.
    const first = subtasks.get(subtask.id) ?? subtask;
    const { title, isBare } = first.isBare && !subtask.isBare ? subtask : first;
    subtasks.set(subtask.id, { title, isBare, isTicked: first.isTicked || subtask.isTicked });
  });
  return subtasks;
}
