import type { Problem } from '../problem/problem.js';

const MIB = 1024 * 1024;

/** A size past which input is refused. */
export interface Limit {
  readonly bytes: number;
  readonly subject: string;
}

export const LOG_LIMIT: Limit = { bytes: 256 * MIB, subject: 'An event log' };
export const LOG_LINE_LIMIT: Limit = { bytes: 16 * MIB, subject: 'A log line' };
export const DATA_LIMIT: Limit = { bytes: MIB, subject: 'Frontmatter, or a YAML or JSON file,' };
export const MARKDOWN_LIMIT: Limit = { bytes: 64 * MIB, subject: 'A Markdown file' };
export const MAX_DEPTH = 100;

/** The input is not text, or is past a limit. */
export type InputCode = 'input-not-text' | 'input-too-large' | 'input-too-deep';

export function tooLarge({ bytes, subject }: Limit): Problem<'input-too-large'> {
  return {
    code: 'input-too-large',
    message: `${subject} may hold at most ${bytes / MIB} MiB. Split or shorten it.`,
  };
}

export const TOO_DEEP: Problem<'input-too-deep'> = {
  code: 'input-too-deep',
  message: `Data may nest at most ${MAX_DEPTH} levels deep. Flatten it.`,
};

/** Whether the text's UTF-8 form is past the limit. Only a borderline length is encoded. */
export function exceeds(text: string, { bytes }: Limit): boolean {
  if (text.length * 3 <= bytes) return false;
  if (text.length > bytes) return true;
  const encoder = new TextEncoder();
  const chunk = new Uint8Array(MIB);
  let total = 0;
  for (let offset = 0; offset < text.length;) {
    const { read, written } = encoder.encodeInto(text.slice(offset), chunk);
    offset += read;
    total += written;
  }
  return total > bytes;
}

/** Whether a value nests past {@link MAX_DEPTH}, as one that contains itself does. */
export function nestsTooDeep(value: object, depth = 1): boolean {
  if (depth > MAX_DEPTH) return true;
  for (const key in value) {
    const child: unknown = value[key as keyof object];
    if (typeof child === 'object' && child !== null && nestsTooDeep(child, depth + 1)) return true;
  }
  return false;
}

/**
 * The same question about JSON text. `JSON.parse` has no limit of its own, and spends seconds on
 * millions of brackets; shorter text is quicker to parse first.
 */
export function opensTooDeep(json: string): boolean {
  if (json.length < MIB) return false;
  let depth = 0;
  let isInString = false;
  for (let index = 0; index < json.length && depth <= MAX_DEPTH; index++) {
    const character = json[index];
    if (character === '"') isInString = !isInString;
    else if (character === '\\') index++;
    else if (!isInString && (character === '[' || character === '{')) depth++;
    else if (!isInString && (character === ']' || character === '}')) depth--;
  }
  return depth > MAX_DEPTH;
}
