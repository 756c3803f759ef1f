/** Up to 64 K characters, never cut between a CR and its LF. */
const PIECE = /[^]{1,65536}(?:(?<=\r)\n)?/g;

/** One `replace` over millions of lines needs many times the text's own memory, so this goes piece by piece. */
function joinWithLF(text: string, lineEnd: string | RegExp): string {
  return text.includes('\r')
    ? text.replace(PIECE, (piece) => piece.split(lineEnd).join('\n'))
    : text;
}

/** Turns each CRLF into LF. */
export const withoutCRLF = (text: string) => joinWithLF(text, '\r\n');

/** Turns each CRLF, and each CR that stands alone, into LF. */
export const withoutCR = (text: string) => joinWithLF(text, /\r\n?/);

/** A line without its LF, and the offset of the next. */
export type Line = readonly [text: string, next: number];

/** A text's lines from an offset on, one at a time. */
export function* linesFrom(text: string, offset = 0): Generator<Line> {
  for (let start = offset; start < text.length;) {
    const end = text.indexOf('\n', start);
    const next = end === -1 ? text.length + 1 : end + 1;
    yield [text.slice(start, next - 1), next];
    start = next;
  }
}

/** How many lines a text has, counting a last one that has no end. */
export function countLines(text: string): number {
  let count = 0;
  for (const ends = /\r\n?|\n/g; ends.test(text);) count++;
  return text === '' || /[\r\n]/.test(text.slice(-1)) ? count : count + 1;
}
