import { parseMarkdown } from '../format/frontmatter.js';
import { parseJsonObject } from '../format/json.js';
import { LOG_LIMIT } from '../format/limits.js';
import { parseYamlMapping } from '../format/yaml.js';
import { canonicalJson, readRowLine, splitLines } from '../log/lines.js';

// A commit hook may reformat a file that a write has made. That is welcome as long as it says the same.

const CODES = { syntax: 'invalid-request', shape: 'invalid-request' } as const;

const wordsOf = (text: string) => text.replace(/[^\p{L}\p{N}]+/gu, '');

/** Everything that a file says, one statement for each item. Undefined when it cannot be read. */
function statementsOf(path: string, text: string): string[] | undefined {
  if (path.endsWith('.jsonl')) {
    const lines = splitLines(text).filter((line) => line.trim() !== '');
    const rows = lines.flatMap((line, index) => readRowLine(line, index + 1) ?? []);
    return rows.length === lines.length ? rows.map(({ value }) => canonicalJson(value)) : undefined;
  }
  const whole = (data: object) => [canonicalJson(data)];
  if (path.endsWith('.md')) {
    return parseMarkdown(text)
      .map(({ frontmatter, body }) => whole([frontmatter, wordsOf(body)]))
      .unwrapOr(undefined);
  }
  const data = path.endsWith('.json')
    ? parseJsonObject(text, CODES, LOG_LIMIT)
    : parseYamlMapping(text, CODES);
  return data.map(whole).unwrapOr(undefined);
}

/** Whether a file's text says all that `wanted` does. A log may have further rows. */
export function holdsMeaning(path: string, text: string | null, wanted: string): boolean {
  if (text === null) return false;
  if (text === wanted) return true;
  const said = new Set(statementsOf(path, text));
  return statementsOf(path, wanted)?.every((statement) => said.has(statement)) ?? false;
}
