import { linesFrom, withoutCR } from '../text/lines.js';

/** The checkboxes of a change. */
export interface TaskCount {
  readonly total: number;
  readonly completed: number;
}

const TASK_LINE = /^\s*(?:[-*+]|\d{1,9}[.)])\s*\[(\s*)(?:([^\s\]])\s*)?\]([([]?)/;

/** Counts checkboxes as OpenSpec 1.13 does: line by line, in code blocks and comments too. */
export function countTasks(markdown: string): TaskCount {
  let [total, completed] = [0, 0];
  for (const [line] of linesFrom(markdown)) {
    const box = TASK_LINE.exec(line);
    if (!box) continue;
    const [, padding, mark, linkStart] = box;
    const isLink = linkStart !== '' && (mark !== undefined || padding === '');
    if (isLink) continue;
    total++;
    if (mark === 'x' || mark === 'X') completed++;
  }
  return { total, completed };
}

/** OpenSpec does not end a line at a lone CR, so it misses the checkboxes after one. */
export function hidesTasks(markdown: string): boolean {
  return (
    /\r(?!\n)/.test(markdown) && countTasks(withoutCR(markdown)).total > countTasks(markdown).total
  );
}
