import { quote } from '../problem/problem.js';
import type { Delta, Operation } from './delta.js';
import { error, placeOf, warning, type TextDiagnostic } from './diagnostic.js';
import { levelOf, linesOf, sectionsOf, titleOf, type Passage } from './markdown.js';
import { isRequirementHeading, requirementNameOf } from './name.js';
import { requirementOf } from './requirement.js';

type Reader = (body: Passage) => Generator<Delta | TextDiagnostic>;

const BULLETED_HEADING = /^\s*[-*+]\s*`?(###\s*Requirement:.+)/;
const RENAME_SIDE = /^\s*(?:[-*+]\s*)?(FROM|TO):\s*`?(###\s*Requirement:.+)/;
const MEANT_AS_RENAME = /^[-*+\s]*(?:from|to)\**:/i;
const MEANT_AS_REMOVAL = /^(?:[-*+]|\d+[.)])\s(?![\s*]*(?:reason|migration|none)\b)/i;

const nameInBackticks = (heading: string) => requirementNameOf(heading.trimEnd().replace(/`$/, ''));

const isOtherHeading = (line: string) => levelOf(line) === 3 && !isRequirementHeading(line);

const blocksAs = (operation: 'added' | 'modified'): Reader =>
  function* (body) {
    const bounds = (line: string) => isRequirementHeading(line) || levelOf(line) === 2;
    for (const block of sectionsOf(body, bounds)) {
      if (!isRequirementHeading(block.heading)) continue;
      const requirement = requirementOf(block);
      yield { operation, name: requirement.name, line: requirement.line, requirement };
    }
    for (const { text, line, isFenced } of linesOf(body, '###')) {
      if (isFenced || !isOtherHeading(text)) continue;
      const message = `The heading ${quote(titleOf(text))} starts no requirement. Write "### Requirement: <name>", or make it bold text.`;
      yield warning('heading-ignored', { line }, message);
    }
  };

const removals: Reader = function* (section) {
  const isRemoval = (line: string) => isRequirementHeading(line) || BULLETED_HEADING.test(line);
  for (const { heading, line, body } of sectionsOf(section, isRemoval, '')) {
    const bulleted = BULLETED_HEADING.exec(heading)?.[1];
    const name = bulleted === undefined ? requirementNameOf(heading) : nameInBackticks(bulleted);
    yield { operation: 'removed', name, line, text: body.text.trim() };
  }
  let isUnderHeading = false;
  for (const { text, line, isFenced } of linesOf(section)) {
    if (isFenced) continue;
    isUnderHeading ||= text.startsWith('###');
    if (isRemoval(text)) continue;
    if (isOtherHeading(text) || (!isUnderHeading && MEANT_AS_REMOVAL.test(text))) {
      const message = `${quote(text)} removes nothing. Write "### Requirement: <name>".`;
      yield warning('removal-ignored', { line }, message);
    }
  }
};

function unpaired(side: { name: string; line: number }, lacking: string): TextDiagnostic {
  const message = `The rename with ${quote(side.name)} has no ${lacking} line. Write a FROM: line, then its TO: line.`;
  return error('rename-unpaired', placeOf(side), message);
}

const renames: Reader = function* (section) {
  let from: { name: string; line: number } | undefined;
  for (const { text, line, isFenced } of linesOf(section)) {
    if (isFenced) continue;
    const [, side, heading] = RENAME_SIDE.exec(text) ?? [];
    if (heading === undefined) {
      if (!MEANT_AS_RENAME.test(text) && !isRequirementHeading(text)) continue;
      const message = `${quote(text)} renames nothing. Write "FROM: ### Requirement: <name>", then "TO: ### Requirement: <name>", in that case.`;
      yield warning('rename-ignored', { line }, message);
      continue;
    }
    const name = nameInBackticks(heading);
    if (side === 'FROM') {
      if (from) yield unpaired(from, 'TO:');
      from = { name, line };
    } else {
      yield from ? { operation: 'renamed', ...from, to: name } : unpaired({ name, line }, 'FROM:');
      from = undefined;
    }
  }
  if (from) yield unpaired(from, 'TO:');
};

const READERS: Record<Operation, Reader> = {
  added: blocksAs('added'),
  modified: blocksAs('modified'),
  removed: removals,
  renamed: renames,
};

/** Undefined for a heading that opens no delta section. */
export function readerFor(heading: string): Reader | undefined {
  const title = titleOf(heading).toLowerCase();
  return Object.entries(READERS).find(([operation]) => title === `${operation} requirements`)?.[1];
}
