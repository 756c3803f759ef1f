import type { Problem } from '../problem/problem.js';
import { countLines } from '../text/lines.js';
import { withoutBOM } from '../text/text.js';

const MARKER = /^(?:<{7,}|>{7,}|\|{7,})(?: |\r?$)|^={7,}\r?$/;
const OPENING = /(?<=^\uFEFF?)<{7}(?: |$)/m;

/** Whether a line is one of those that git puts around the sides of a conflict. */
export function isConflictMarker(line: string): boolean {
  return MARKER.test(line);
}

/** The first conflict in a file, if it has one, under the format's own code. */
export function conflictIn<Code extends string>(
  text: string,
  code: Code,
): Problem<Code> | undefined {
  const opening = text.includes('<<<<<<<') ? OPENING.exec(text) : null;
  if (!opening) return undefined;
  return {
    code,
    line: countLines(withoutBOM(text.slice(0, opening.index))) + 1,
    message:
      'The file has an unresolved merge conflict. Keep the right lines, and remove the markers.',
  };
}
