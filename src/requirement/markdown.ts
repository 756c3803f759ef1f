/** Markdown with LF line ends, and the number of its first line in the file. */
export interface Passage {
  readonly text: string;
  readonly line: number;
}

export interface Line extends Passage {
  /** The offset in the passage. */
  readonly start: number;
  /** True also for the fence's own two lines. */
  readonly isFenced: boolean;
}

export interface Section {
  /** The whole line that opens it. */
  readonly heading: string;
  readonly line: number;
  readonly body: Passage;
  /** The heading and the body. */
  readonly markdown: string;
  /** The offset in the passage. */
  readonly start: number;
}

interface Fence {
  readonly marker: string;
  readonly line: number;
}

const FENCE_MARKER = /[^\S\n]*(````*|~~~~*)/y;
const HEADING_MARKER = /^#{1,6}(?=\s)/;

const hasFences = (text: string) => text.includes('```') || text.includes('~~~');

function endOfLine(text: string, start: number): number {
  const end = text.indexOf('\n', start);
  return end === -1 ? text.length : end;
}

/** The fence that is open after the line at an offset. */
function fenceAfter(open: Fence | null, text: string, start: number, line: number): Fence | null {
  FENCE_MARKER.lastIndex = start;
  const marker = FENCE_MARKER.exec(text)?.[1];
  if (marker === undefined) return open;
  if (!open) return { marker, line };
  const rest = text.slice(FENCE_MARKER.lastIndex, endOfLine(text, start));
  return marker.startsWith(open.marker) && rest.trim() === '' ? null : open;
}

/** The lines that start with a prefix, one at a time. */
export function* linesOf({ text, line }: Passage, prefix = ''): Generator<Line> {
  const mayBeFenced = hasFences(text);
  let fence: Fence | null = null;
  for (let start = 0; start < text.length; line++) {
    const end = endOfLine(text, start);
    const wasFenced = fence !== null;
    if (mayBeFenced) fence = fenceAfter(fence, text, start, line);
    if (text.startsWith(prefix, start)) {
      yield { text: text.slice(start, end), line, start, isFenced: wasFenced || fence !== null };
    }
    start = end + 1;
  }
}

/** The line of the fence that is still open at the end of a file. */
export function unclosedFenceIn(text: string): number | undefined {
  if (!hasFences(text)) return undefined;
  let fence: Fence | null = null;
  for (let start = 0, line = 1; start < text.length; start = endOfLine(text, start) + 1) {
    fence = fenceAfter(fence, text, start, line++);
  }
  return fence?.line;
}

/** The lines from one that starts an HTML comment to the one that ends it. */
export function* commentedLines(passage: Passage): Generator<Line> {
  if (!passage.text.includes('<!--')) return;
  let isOpen = false;
  for (const line of linesOf(passage)) {
    if (line.isFenced) continue;
    isOpen ||= line.text.trimStart().startsWith('<!--');
    if (isOpen) yield line;
    isOpen &&= !line.text.includes('-->');
  }
}

/** Zero for a line that is no heading. */
export const levelOf = (line: string) => HEADING_MARKER.exec(line)?.[0].length ?? 0;

export const titleOf = (heading: string) => heading.slice(levelOf(heading)).trim();

function sectionAt(text: string, { text: heading, line, start }: Line, end: number): Section {
  const body = { text: text.slice(start + heading.length + 1, end), line: line + 1 };
  return { heading, line, body, markdown: text.slice(start, end), start };
}

/** Cuts a passage at each unfenced line that opens a section, and drops what is above the first. */
export function* sectionsOf(
  passage: Passage,
  opens: (line: string, current: string | undefined) => boolean,
  prefix = '#',
): Generator<Section> {
  let current: Line | undefined;
  for (const line of linesOf(passage, prefix)) {
    if (line.isFenced || !opens(line.text, current?.text)) continue;
    if (current) yield sectionAt(passage.text, current, line.start);
    current = line;
  }
  if (current) yield sectionAt(passage.text, current, passage.text.length);
}

function isNotBelow(line: string, heading: string | undefined): boolean {
  const level = levelOf(line);
  return level > 0 && (heading === undefined || level <= levelOf(heading));
}

/** The outermost sections, each with the deeper ones in its body. */
export const outlineOf = (passage: Passage) => sectionsOf(passage, isNotBelow);

/** The first section of any level with a title, which is given in lower case. */
export function sectionTitled(passage: Passage, title: string): Section | undefined {
  const [first] = sectionsOf(passage, (line, current) =>
    current === undefined
      ? levelOf(line) > 0 && titleOf(line).toLowerCase() === title
      : isNotBelow(line, current),
  );
  return first;
}
