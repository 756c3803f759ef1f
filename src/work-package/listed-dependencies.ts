import { linesFrom, type Line } from '../text/lines.js';
import { visitProse } from './tasks-document.js';

const INLINE = /^(?:[\s>*_-]*(?:dependencies|depends on)[*_]*\s*:|\s*[-*+] [*_]*depends on\b)(.*)/i;
const HEADING = /^#{2,5}\s+dependencies\s*$/i;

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

function listedIn(lines: Iterable<Line>): string[] | undefined {
  const lists: string[][] = [];
  for (const [line] of lines) {
    if (/^(?:#|---)/.test(line)) break;
    const ids = leadingIds(INLINE.exec(line)?.[1] ?? line.replace(/^\s*[-*+]\s/, ''));
    if (ids) lists.push(ids);
    else if (/WP\d/.test(line)) return undefined;
  }
  return lists.length === 0 ? undefined : lists.flat();
}

/**
 * The dependencies that a line of `tasks.md` lists, or that the list below it does if it is their
 * heading. Null when the line is about something else, and undefined when its prose is unclear.
 */
function dependenciesAt(markdown: string, [line, end]: Line): string[] | undefined | null {
  if (HEADING.test(line)) return listedIn(linesFrom(markdown, end));
  const listed = INLINE.exec(line)?.[1];
  if (listed === undefined) return null;
  const [[next] = ['']] = linesFrom(markdown, end);
  const goesOn = /^\s*(?:[-*+] |and )?[*_`[]*WP\d/.test(next) || INLINE.test(next);
  return goesOn ? undefined : leadingIds(listed);
}

/** By work package, the first word of its section in `tasks.md` on them. `ids` is undefined when that is unclear. */
export function listedDependencies(markdown: string) {
  const listed = new Map<string, { ids: readonly string[] | undefined; line: number }>();
  visitProse(markdown, ({ document, line, number, section }) => {
    if (section === undefined || listed.has(section)) return;
    const ids = dependenciesAt(document, line);
    if (ids !== null) listed.set(section, { ids, line: number });
  });
  return listed;
}
