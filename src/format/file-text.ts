import { err, ok, type Result } from 'neverthrow';
import type { FileCode, Problem } from '../problem/problem.js';
import { withoutBOM } from '../text/text.js';
import { exceeds, tooLarge, type Limit } from './limits.js';

/** A file's text, or why it could not be read. */
export type FileText = string | Problem<FileCode>;

/** Gives the error if the file could not be read. Otherwise gives the value, for a parser to check. */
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
  return ok(withoutBOM(input));
}
