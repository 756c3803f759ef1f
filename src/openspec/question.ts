import type { Result } from 'neverthrow';
import { readText } from '../format/file-text.js';
import { MARKDOWN_LIMIT, type InputCode } from '../format/limits.js';
import type { Problem } from '../problem/problem.js';
import { withoutCRLF } from '../text/lines.js';

export const QUESTION_FILE = 'needs-human.md';

/** The content of a `needs-human.md`. */
export interface Question {
  readonly question: string;
  readonly context: string | null;
  readonly answer: string | null;
  readonly answered: boolean;
}

const FOOTER = /^---[ \t]*\n\s*answered:[ \t]*(true|false)[ \t]*$/gim;

// A heading inside a user's text would start a section, so it is written behind a backslash.
const escapeHeadings = (text: string) => text.trim().replace(/^(?=\\*## )/gm, '\\');
const unescapeHeadings = (text: string) => text.replace(/^\\(?=\\*## )/gm, '');

function splitFooter(file: string): { content: string; after: string; answered: boolean } {
  const text = withoutCRLF(file).trim();
  const footer = [...text.matchAll(FOOTER)].at(-1);
  if (!footer) return { content: text, after: '', answered: false };
  const after = text.slice(footer.index + footer[0].length);
  return {
    content: text.slice(0, footer.index).trimEnd(),
    after,
    answered: footer[1]?.toLowerCase() === 'true',
  };
}

function firstLineAndRest(text: string): [string, string] {
  const end = text.indexOf('\n');
  return end === -1 ? [text.trim(), ''] : [text.slice(0, end).trim(), text.slice(end + 1)];
}

/** Reads the text of a `needs-human.md`. Any text within the size limit reads. */
export function parseQuestion(input: unknown): Result<Question, Problem<InputCode>> {
  return readText(input, MARKDOWN_LIMIT).map((text) => {
    const { content, answered } = splitFooter(text);
    const [title, rest] = firstLineAndRest(content);
    const sections = `\n${rest}`.split('\n## ').slice(1).map(firstLineAndRest);
    const section = (name: string) =>
      unescapeHeadings(
        sections.findLast(([heading]) => heading.toLowerCase() === name)?.[1].trim() ?? '',
      ) || null;
    return {
      question: title.replace(/^# /, '').trim(),
      context: section('context'),
      answer: section('answer'),
      answered,
    };
  });
}

/** The format has one line for the question, so further lines open the context. */
export function renderQuestion(question: string, context = ''): string {
  const [title, rest] = firstLineAndRest(question.trim());
  const details = [rest, context].map(escapeHeadings).filter(Boolean).join('\n\n');
  return `# ${title}\n\n${details && `## Context\n\n${details}\n\n`}---\nanswered: false\n`;
}

const ANSWER_HEADING = /^## [ \t]*answer[ \t]*$/gim;
const EMPTY_ANSWER = /^## [ \t]*answer\s*(?=^## |$(?![^]))/gim;

/** Leaves the file with this one answer. Another that was typed into it stays, under a heading of its own. */
export function withAnswer(file: string, answer: string): string {
  const { content, after } = splitFooter(file);
  const kept = `${content || '# Question'}${after}`;
  const footer = '\n\n---\nanswered: true\n';
  if (parseQuestion(file).unwrapOr(null)?.answer === withoutCRLF(answer).trim())
    return kept + footer;
  const earlier = kept
    .replace(EMPTY_ANSWER, '')
    .replace(ANSWER_HEADING, '## Earlier answer')
    .trimEnd();
  return `${earlier}\n\n## Answer\n\n${escapeHeadings(answer)}${footer}`;
}
