import { err, type Result } from 'neverthrow';
import type { Problem } from '../problem/problem.js';
import type { Mapping } from '../schema/mapping.js';
import { withoutCR, withoutCRLF } from '../text/lines.js';
import { conflictIn } from './conflict.js';
import { readText } from './file-text.js';
import { MARKDOWN_LIMIT, type InputCode } from './limits.js';
import { parseYamlMapping } from './yaml.js';

/** Why the frontmatter of a Markdown file cannot be read. */
export type FrontmatterCode =
  | InputCode
  | 'frontmatter-missing'
  | 'frontmatter-unclosed'
  | 'frontmatter-invalid-yaml'
  | 'frontmatter-duplicate-key'
  | 'frontmatter-not-mapping';

export interface MarkdownDocument {
  readonly frontmatter: Mapping;
  /** Everything after the closing fence, with LF line ends. */
  readonly body: string;
}

const OPENING_FENCE = /^---[ \t]*(?=\r?\n|$)/;
const CLOSING_FENCE = /\n---[ \t]*\r?(?:\n|$)/;

const YAML_CODES = {
  syntax: 'frontmatter-invalid-yaml',
  duplicateKey: 'frontmatter-duplicate-key',
  shape: 'frontmatter-not-mapping',
} as const;

/** Whether the start of a document is enough to read its frontmatter. */
export function holdsFrontmatter(start: string): boolean {
  return CLOSING_FENCE.test(start.slice(start.indexOf('---') + 3));
}

/** The first line shows how a file ends its lines. */
function withoutLoneCRs(text: string): string {
  return /^---[ \t]*\r(?!\n)/.test(text) ? withoutCR(text) : text;
}

export function parseMarkdown(input: unknown): Result<MarkdownDocument, Problem<FrontmatterCode>> {
  return readText(input, MARKDOWN_LIMIT)
    .map(withoutLoneCRs)
    .andThen((text): Result<MarkdownDocument, Problem<FrontmatterCode>> => {
      const opening = OPENING_FENCE.exec(text);
      const conflict = text.startsWith('<<<<<<<') ? conflictIn(text, YAML_CODES.syntax) : undefined;
      if (conflict) return err(conflict);
      if (!opening) {
        return err({
          code: 'frontmatter-missing',
          line: 1,
          message: 'The first line must be "---", with no blank line or other text before it.',
        });
      }
      const rest = text.slice(opening[0].length);
      const closing = CLOSING_FENCE.exec(rest);
      if (!closing) {
        return err({
          code: 'frontmatter-unclosed',
          message: 'The frontmatter never ends. Close it with a "---" line.',
        });
      }
      const body = withoutCRLF(rest.slice(closing.index + closing[0].length));
      return parseYamlMapping(rest.slice(0, closing.index + 1), YAML_CODES).map((frontmatter) => ({
        frontmatter,
        body,
      }));
    });
}
