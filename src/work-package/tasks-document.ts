import { linesFrom, withoutCR, type Line } from '../text/lines.js';
import { withoutBOM } from '../text/text.js';

/** A line of a mission's `tasks.md` that is not in a code block. */
export interface ProseLine {
  /** The whole file, with LF line ends. */
  readonly document: string;
  readonly line: Line;
  readonly number: number;
  /** The first work package's id in the last heading that has one. */
  readonly section: string | undefined;
}

const FENCE = /^\s*(`{3,}|~{3,})(.*)/;
const HEADING = /^#{2,4}\s.*?\b(WP\d+)\b/;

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

export function visitProse(markdown: string, visit: (prose: ProseLine) => void): void {
  const [document, isCode] = [withoutCR(withoutBOM(markdown)), codeDetector()];
  let section: string | undefined;
  let number = 0;
  for (const line of linesFrom(document)) {
    const [text] = line;
    number++;
    if (isCode(text)) continue;
    section = HEADING.exec(text)?.[1] ?? section;
    visit({ document, line, number, section });
  }
}
