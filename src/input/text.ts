import { err, ok, type Result } from 'neverthrow';
import { exceeds, tooLarge, type Limit } from './limits.js';
import { quote, type FileCode, type Problem } from './problem.js';

/** A file's text, or why it could not be read. */
export type FileText = string | Problem<FileCode>;

/** Anything that is no problem goes on to a parser, which refuses it unless it is text. */
export function unwrapText(text: FileText | null | undefined): Result<unknown, Problem<FileCode>> {
  return typeof text === 'object' && typeof text?.message === 'string' ? err(text) : ok(text);
}

/** Admits a file's text, and drops its byte-order mark. */
export function readText(
  input: unknown,
  limit: Limit,
): Result<string, Problem<'input-not-text' | 'input-too-large'>> {
  if (typeof input !== 'string') {
    return err({
      code: 'input-not-text',
      message: `Expected the text of a file, but got ${input === null ? 'null' : typeof input}. Decode it as UTF-8 first.`,
    });
  }
  if (exceeds(input, limit)) return err(tooLarge(limit));
  return ok(input.startsWith('\uFEFF') ? input.slice(1) : input);
}

/** Orders by code point, as Spec Kitty does. `<` orders by UTF-16 unit, which differs for emoji. */
export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let index = 0; index < shared; index++) {
    if (a.charCodeAt(index) !== b.charCodeAt(index)) {
      return (a.codePointAt(index) ?? 0) - (b.codePointAt(index) ?? 0);
    }
  }
  return a.length - b.length;
}

/** Whether the text can be one step of a path without leading anywhere else. */
export function isSafeSegment(text: unknown): text is string {
  return typeof text === 'string' && /^[A-Za-z0-9][\w.-]*$/.test(text) && !text.includes('..');
}

export function unsafeSegment(text: unknown): Problem<'unsafe-segment'> {
  return {
    code: 'unsafe-segment',
    message: `${quote(text)} cannot be part of a path. Start with a letter or digit, use only those, ".", "_" and "-", and avoid "..".`,
  };
}
