import { quote } from '../problem/problem.js';
import { error, placeOf, warning, type TextDiagnostic } from './diagnostic.js';
import { levelOf, linesOf, sectionsOf, type Line, type Passage, type Section } from './markdown.js';
import { requirementNameOf, scenarioNameOf } from './name.js';

/** A `####` heading that has a body. */
export interface Scenario {
  /** Without `Scenario:`. */
  readonly name: string;
  /** The Markdown under the heading. */
  readonly text: string;
  readonly line: number;
}

/** The block from a `### Requirement:` heading to the next one, or to the end of its section. */
export interface Requirement {
  readonly name: string;
  /** The statement above the next heading, without blank lines, fences and `**Key**:` lines. */
  readonly text: string;
  /** For display: the Markdown above its first scenario, as it is written. */
  readonly body: string;
  readonly line: number;
  readonly scenarios: readonly Scenario[];
  /** The whole block as it is written, with LF line ends. */
  readonly markdown: string;
}

const METADATA = /^\*\*[^*]+\*\*:/;
const KEYWORD = /\b(?:SHALL|MUST)\b/;
const LINES_IN_A_BATCH = 4096;

/** Joins in batches, because an array of millions of lines needs many times the text's own memory. */
function statementIn(body: Passage, isWanted: (line: string) => boolean): string {
  const batches: string[] = [];
  const lines: string[] = [];
  for (const { text, isFenced } of linesOf(body)) {
    if (isFenced) continue;
    if (levelOf(text) > 0) break;
    const trimmed = text.trim();
    if (trimmed !== '' && isWanted(trimmed)) lines.push(trimmed);
    if (lines.length === LINES_IN_A_BATCH) batches.push(lines.splice(0).join('\n'));
  }
  return batches.concat(lines).join('\n');
}

const endsScenario = (line: string) => /^#{1,4}\s/.test(line);

/** Includes those without a body. */
export function* scenariosIn(block: Passage): Generator<Scenario> {
  for (const { heading, line, body } of sectionsOf(block, endsScenario)) {
    if (levelOf(heading) === 4)
      yield { name: scenarioNameOf(heading), text: body.text.trim(), line };
  }
}

function firstScenarioIn(block: Passage): Line | undefined {
  for (const found of linesOf(block, '####'))
    if (!found.isFenced && levelOf(found.text) === 4) return found;
  return undefined;
}

export function requirementOf({ heading, line, body, markdown }: Section): Requirement {
  const scenarios: Scenario[] = [];
  const first = firstScenarioIn(body);
  for (const scenario of scenariosIn(body)) if (scenario.text !== '') scenarios.push(scenario);
  return {
    name: requirementNameOf(heading),
    text: statementIn(body, (text) => !METADATA.test(text)) || statementIn(body, () => true),
    body: body.text.slice(0, first?.start).trim(),
    line,
    // A copy has none of the spare room that an array keeps after a push.
    scenarios: scenarios.slice(),
    markdown: markdown.trimEnd(),
  };
}

export function* checkStatement(requirement: Requirement): Generator<TextDiagnostic> {
  const { name, text } = requirement;
  if (text === '') {
    const message = `Requirement ${quote(name)} has no text. State it under its heading, with SHALL or MUST.`;
    yield error('text-missing', placeOf(requirement), message);
  } else if (!KEYWORD.test(text)) {
    const message = `The text of requirement ${quote(name)} has neither SHALL nor MUST. Use one, in capitals.`;
    yield warning('keyword-missing', placeOf(requirement), message);
  }
}

export const lacksScenario = (name: string) =>
  `Requirement ${quote(name)} has no scenario. Put a "#### Scenario:" heading under it, with steps.`;
