import { error, warning, type TextDiagnostic } from './diagnostic.js';
import { linesOf, type Passage, type Section } from './markdown.js';

const SHORTEST_PURPOSE = 50;
const CAPITAL_MARKER = /^(?:TBD|TODO)(?![\p{L}\p{N}\p{M}_])/u;

/** In lower case it needs punctuation, because "todo" starts many a Spanish sentence. */
const PUNCTUATED_MARKER = /^(?:tbd|todo)[ \t]*(?:$|[-–—:.,;()[\]{}])/i;

/** How to recognise the Purpose that archiving gives to a new spec. */
const LEFT_BY_ARCHIVING = 'TBD - created by archiving change ';

function placeholderIn(purpose: Passage): number | undefined {
  let isFirst = true;
  for (const { text, line, isFenced } of linesOf(purpose)) {
    const prose = text.trim();
    if (isFenced || prose === '') continue;
    const isMarked = isFirst && (CAPITAL_MARKER.test(prose) || PUNCTUATED_MARKER.test(prose));
    if (isMarked || prose.includes(LEFT_BY_ARCHIVING)) return line;
    isFirst = false;
  }
  return undefined;
}

export const purposeIn = (section: Section | undefined) => section?.body.text.trim() || null;

export function* checkPurpose(section: Section | undefined): Generator<TextDiagnostic> {
  const purpose = purposeIn(section);
  if (!section || purpose === null) {
    const message = 'The spec has no Purpose. Say under "## Purpose" what the capability is for.';
    yield error('purpose-missing', { line: section?.line ?? 1 }, message);
    return;
  }
  const placeholder = placeholderIn(section.body);
  if (placeholder !== undefined) {
    const message = 'The Purpose is still a placeholder. Say what the capability is for.';
    yield warning('purpose-placeholder', { line: placeholder }, message);
  } else if (purpose.length < SHORTEST_PURPOSE) {
    const message = `The Purpose is shorter than ${SHORTEST_PURPOSE} characters. Say more about what the capability is for.`;
    yield warning('purpose-brief', { line: section.line }, message);
  }
}
