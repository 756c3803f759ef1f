import type { Result } from 'neverthrow';
import { readText } from '../format/file-text.js';
import { MARKDOWN_LIMIT } from '../format/limits.js';
import type { Problem } from '../problem/problem.js';
import { withoutCR } from '../text/lines.js';
import { collect, type SpecDiagnostic, type TextDiagnostic } from './diagnostic.js';
import { hazardsIn } from './hazards.js';
import { levelOf, sectionsOf, sectionTitled, type Passage, type Section } from './markdown.js';
import { isRequirementHeading } from './name.js';
import { checkPurpose, purposeIn } from './purpose.js';
import { checkStatement, requirementOf, type Requirement } from './requirement.js';
import { checkHeadings, checkOutline } from './structure.js';

/** A main spec: what one capability requires. */
export interface Spec {
  /** Null when it is missing or blank. */
  readonly purpose: string | null;
  readonly requirements: readonly Requirement[];
  /** The Markdown that archiving keeps around the requirements. `before` gains `## Requirements` if the file lacks it. */
  readonly frame: { readonly before: string; readonly after: string };
  /** By line, and at most 1,000 of a kind. */
  readonly diagnostics: readonly (SpecDiagnostic & { readonly line: number })[];
}

export const isRequirementsHeading = (line: string) => /^##\s+Requirements\s*$/i.test(line);

function requirementsSectionOf(file: Passage): Section | undefined {
  const [section] = sectionsOf(file, (line, current) =>
    current === undefined ? isRequirementsHeading(line) : levelOf(line) === 2,
  );
  return section;
}

function frameOf(text: string, section: Section | undefined): Spec['frame'] {
  if (!section) return { before: `${text}\n## Requirements\n`, after: '' };
  const [first] = sectionsOf(section.body, isRequirementHeading);
  const end = section.start + section.markdown.length;
  const start = first ? end - section.body.text.length + first.start : end;
  return { before: text.slice(0, start), after: text.slice(end) };
}

function* checkStatements(requirements: readonly Requirement[]): Generator<TextDiagnostic> {
  for (const requirement of requirements) yield* checkStatement(requirement);
}

/** Takes text with LF line ends. */
export function specOf(text: string): Spec {
  const file = { text, line: 1 };
  const purpose = sectionTitled(file, 'purpose');
  const section = requirementsSectionOf(file);
  const requirements = section
    ? Array.from(sectionsOf(section.body, isRequirementHeading), requirementOf)
    : [];
  return {
    purpose: purposeIn(purpose),
    requirements,
    frame: frameOf(text, section),
    diagnostics: collect(
      checkPurpose(purpose),
      checkHeadings(file, section),
      checkStatements(requirements),
      checkOutline(file, requirements),
      hazardsIn(text),
    ),
  };
}

/** Reads a main spec as OpenSpec reads it for archiving. A blemish is a diagnostic, and never refuses the file. */
export function parseSpec(
  text: unknown,
): Result<Spec, Problem<'input-not-text' | 'input-too-large'>> {
  return readText(text, MARKDOWN_LIMIT).map((admitted) => specOf(withoutCR(admitted)));
}
