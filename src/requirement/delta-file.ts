import type { Result } from 'neverthrow';
import { readText } from '../format/file-text.js';
import { MARKDOWN_LIMIT } from '../format/limits.js';
import { quote, type Problem } from '../problem/problem.js';
import { withoutCR } from '../text/lines.js';
import type { Delta } from './delta.js';
import { checkDeltas } from './delta-rules.js';
import { readerFor } from './delta-sections.js';
import { collect, error, warning, type SpecDiagnostic, type TextDiagnostic } from './diagnostic.js';
import { hazardsIn } from './hazards.js';
import { commentedLines, linesOf, sectionsOf, titleOf, type Passage } from './markdown.js';
import { isRequirementHeading, requirementNameOf } from './name.js';
import { purposeIn } from './purpose.js';

/** What a change does to one capability. */
export interface DeltaFile {
  /** In the order of the file. */
  readonly deltas: readonly Delta[];
  /** The Purpose for the main spec, if archiving has to create one. */
  readonly purpose: string | null;
  /** By line, and at most 1,000 of a kind. */
  readonly diagnostics: readonly (SpecDiagnostic & { readonly line: number })[];
}

const opensSection = (line: string) => /^##\s./.test(line);

function purposeOf(file: Passage): string | null {
  const isPurpose = (line: string) =>
    opensSection(line) && titleOf(line).toLowerCase() === 'purpose';
  const commented = new Set<number>();
  for (const { text, line } of commentedLines(file)) if (isPurpose(text)) commented.add(line);
  for (const section of sectionsOf(file, opensSection)) {
    if (isPurpose(section.heading) && !commented.has(section.line)) return purposeIn(section);
  }
  return null;
}

function* strayRequirements(file: Passage): Generator<TextDiagnostic> {
  let isInDeltaSection = false;
  for (const { text, line, isFenced } of linesOf(file, '##')) {
    if (isFenced) continue;
    if (opensSection(text)) isInDeltaSection = readerFor(text) !== undefined;
    if (isInDeltaSection || !isRequirementHeading(text)) continue;
    const requirement = requirementNameOf(text);
    const message = `Requirement ${quote(requirement)} is in no delta section, so it is not applied. Move it under a heading such as "## ADDED Requirements".`;
    yield warning('requirement-outside-section', { line, requirement }, message);
  }
}

/** Gives what is wrong in the delta sections, and puts their deltas in the list. */
function* readSections(file: Passage, deltas: Delta[]): Generator<TextDiagnostic> {
  let firstSection: number | undefined;
  for (const { heading, line, body } of sectionsOf(file, opensSection)) {
    const read = readerFor(heading);
    if (!read) continue;
    firstSection ??= line;
    for (const found of read(body)) {
      if ('operation' in found) deltas.push(found);
      else yield found;
    }
  }
  if (firstSection === undefined) {
    const message =
      'The file has no delta section. Put its requirements under "## ADDED Requirements", or MODIFIED, REMOVED or RENAMED.';
    yield error('sections-missing', { line: 1 }, message);
  } else if (deltas.length === 0) {
    const message = 'No delta section names a requirement. Add a "### Requirement: <name>" block.';
    yield error('sections-empty', { line: firstSection }, message);
  }
}

/** Reads one `spec.md` of a change as OpenSpec does. A blemish is a diagnostic, and never refuses the file. */
export function parseDeltas(
  text: unknown,
): Result<DeltaFile, Problem<'input-not-text' | 'input-too-large'>> {
  return readText(text, MARKDOWN_LIMIT).map(deltaFileOf);
}

export function deltaFileOf(text: string): DeltaFile {
  const file = { text: withoutCR(text), line: 1 };
  const deltas: Delta[] = [];
  const inSections = collect(readSections(file, deltas));
  return {
    deltas,
    purpose: purposeOf(file),
    diagnostics: collect(
      inSections,
      checkDeltas(deltas),
      strayRequirements(file),
      hazardsIn(file.text),
    ),
  };
}
