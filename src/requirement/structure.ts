import { quote } from '../problem/problem.js';
import { error, placeOf, warning, type SpecDiagnostic, type TextDiagnostic } from './diagnostic.js';
import { levelOf, linesOf, outlineOf, sectionTitled, titleOf } from './markdown.js';
import type { Passage, Section } from './markdown.js';
import { isRequirementHeading, requirementNameOf } from './name.js';
import { lacksScenario, type Requirement } from './requirement.js';

const DELTA_HEADING = /^##\s+(?:ADDED|MODIFIED|REMOVED|RENAMED)\s+Requirements\s*$/i;

/** Whether this fault of a main spec keeps every delta from being applied to it. */
export function isMalformation({ code, severity }: SpecDiagnostic): boolean {
  const codes = ['duplicate', 'delta-heading-in-main', 'requirement-outside-section'];
  return severity === 'error' && codes.includes(code);
}

/** Finds headings that are repeated or out of place. OpenSpec lets one pass if no space follows its `###`. */
export function* checkHeadings(
  file: Passage,
  section: Section | undefined,
): Generator<TextDiagnostic> {
  const firstHeadings = new Map<string, number>();
  const unspaced = new Set<string>();
  for (const { text, line, start, isFenced } of linesOf(file, '##')) {
    if (isFenced) continue;
    if (DELTA_HEADING.test(text)) {
      const message = `${quote(text)} belongs in a change, not in a main spec. Merge what is under it into "## Requirements".`;
      yield error('delta-heading-in-main', { line }, message);
    }
    if (!isRequirementHeading(text)) continue;
    const requirement = requirementNameOf(text);
    const isSpaced = levelOf(text) > 0;
    const first = firstHeadings.get(requirement);
    if (!section || start < section.start || start >= section.start + section.markdown.length) {
      const message = `Requirement ${quote(requirement)} is outside "## Requirements", so it is not read. Move it there.`;
      yield (isSpaced ? error : warning)(
        'requirement-outside-section',
        { line, requirement },
        message,
      );
    } else if (first === undefined) {
      firstHeadings.set(requirement, line);
      if (!isSpaced) unspaced.add(requirement);
    } else {
      const report = isSpaced && !unspaced.delete(requirement) ? error : warning;
      const message = `Requirement ${quote(requirement)} is also on line ${first}. Merge the two, or rename one.`;
      yield report('duplicate', { line, requirement }, message);
    }
  }
}

function hasSubsection({ body }: Section): boolean {
  for (const child of outlineOf(body)) if (child.body.text.trim() !== '') return true;
  return false;
}

/** Judges as `openspec validate` does, to which any heading under Requirements is a requirement and any under that a scenario. */
export function* checkOutline(
  file: Passage,
  requirements: readonly Requirement[],
): Generator<TextDiagnostic> {
  const section = sectionTitled(file, 'requirements');
  if (!section) {
    const message = 'The spec has no "## Requirements" section. Add it above the requirements.';
    yield error('requirements-missing', { line: 1 }, message);
    return;
  }
  const refused = new Set<Requirement>();
  let isEmpty = true;
  let passed = 0;
  for (const child of outlineOf(section.body)) {
    isEmpty = false;
    if (hasSubsection(child)) continue;
    const { heading, line } = child;
    while ((requirements[passed]?.line ?? Infinity) <= line) passed++;
    const owner = requirements[passed - 1];
    if (owner?.line === line) {
      refused.add(owner);
      yield error('scenario-missing', placeOf(owner), lacksScenario(owner.name));
    } else {
      const message = `OpenSpec takes the heading ${quote(titleOf(heading))} for a requirement without a scenario. Make it bold text, or delete it.`;
      yield error('scenario-missing', { ...(owner && placeOf(owner)), line }, message);
    }
  }
  if (isEmpty) {
    const message = 'The spec has no requirement. Add one under "### Requirement: <name>".';
    yield error('requirements-empty', { line: section.line }, message);
  }
  for (const requirement of requirements) {
    if (requirement.scenarios.length > 0 || refused.has(requirement)) continue;
    yield warning('scenario-missing', placeOf(requirement), lacksScenario(requirement.name));
  }
}
