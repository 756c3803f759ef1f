import { quote } from '../problem/problem.js';
import type { TextDiagnostic } from './diagnostic.js';
import { linesOf, type Line, type Passage } from './markdown.js';
import { noteIn } from './operations.js';
import type { Requirement } from './requirement.js';
import { isRequirementsHeading, type Spec } from './spec.js';

const TITLE = /^ {0,3}#\s./;
const SECTION = /^ {0,3}##\s./;
const PURPOSE = /^ {0,3}##\s+Purpose\s*$/i;
const SCENARIO = /^ {0,3}####\s+Scenario:/i;
const HEADING = /^ {0,3}#{1,6}(?:[ \t]|$)/;
const HTML_HEADING = /^\s*<h[1-6]\b/i;
const UNDERLINE = /^ {0,3}(?:=+|-+)\s*$/;
const TABLE_OR_HTML = /^\s*[|<]/;
const BULLET = /^\s*(?:[-*+]|\d{1,9}[.)])\s+/;
const NEW_BLOCK = /^ {0,3}(?:[>|<]|(?:[-*+]|\d{1,9}[.)])(?:[ \t]|$)|(?:[-*_][ \t]*){3}[-*_ \t]*$)/;

interface Filled extends Line {
  readonly followsBlank: boolean;
}

function* filledLines(passage: Passage): Generator<Filled> {
  let followsBlank = false;
  for (const line of linesOf(passage)) {
    const isBlank = line.text.trim() === '';
    if (!isBlank) yield { ...line, followsBlank };
    followsBlank = isBlank;
  }
}

/** Above the requirements there may be one title, and the Purpose. */
function extraAbove(text: string): Line | undefined {
  let part: 'top' | 'titled' | 'purpose' | 'requirements' = 'top';
  for (const line of filledLines({ text, line: 1 })) {
    const is = (pattern: RegExp) => !line.isFenced && pattern.test(line.text);
    if (part === 'requirements') return line;
    if (!line.isFenced && isRequirementsHeading(line.text)) part = 'requirements';
    else if (is(PURPOSE)) part = 'purpose';
    else if (part === 'top' && is(TITLE)) part = 'titled';
    else if (part !== 'purpose' || [TITLE, SECTION, HTML_HEADING].some(is)) return line;
    else if (is(UNDERLINE) && !line.followsBlank) return line;
  }
  return undefined;
}

/** Expands the tabs in a line's indent and after its bullet, to stops at every fourth column. */
const withoutTabs = (text: string) =>
  text.replace(/^[-*+\d.) \t]{1,200}/, (lead) =>
    lead.split('\t').reduce((left, right) => left + ' '.repeat(4 - (left.length % 4)) + right),
  );

/** A block may hold a statement, and then scenarios that are each one unbroken list. */
function extraWithin({ markdown }: Requirement): Line | undefined {
  const note = noteIn(markdown);
  if (note) return note;
  let part: 'statement' | 'scenario' | 'steps' | 'past' = 'statement';
  let itemIndent = Infinity;
  let mayWrap = false;
  for (const line of filledLines({ text: markdown, line: 1 })) {
    if (line.followsBlank) {
      if (part === 'steps') part = 'past';
      [itemIndent, mayWrap] = [Infinity, false];
    }
    const text = withoutTabs(line.text);
    const isInItem = text.search(/[^ ]/) >= itemIndent;
    const content = isInItem ? text.slice(itemIndent) : text;
    if (line.isFenced) {
      [itemIndent, mayWrap] = [isInItem ? itemIndent : Infinity, false];
      continue;
    }
    if (UNDERLINE.test(content) && !line.followsBlank && line.line > 2) return line;

    const isProse: boolean = !NEW_BLOCK.test(content);
    const continuesItem: boolean = isInItem || (mayWrap && part === 'steps' && isProse);
    if (continuesItem && !HEADING.test(content) && !HTML_HEADING.test(content)) {
      mayWrap = isProse;
      continue;
    }
    const bullet = BULLET.exec(text)?.[0];
    [itemIndent, mayWrap] = [bullet?.length ?? Infinity, bullet !== undefined];
    if (SCENARIO.test(text)) part = 'scenario';
    else if (part === 'statement') {
      if (TABLE_OR_HTML.test(text)) return line;
    } else if (bullet === undefined || part === 'past') return line;
    else part = 'steps';
  }
  return undefined;
}

/** The first line that is no part of a title, a Purpose or a requirement. */
function extraIn({ frame, requirements }: Spec): Line | undefined {
  let extra = extraAbove(frame.before);
  for (const requirement of requirements) extra ??= extraWithin(requirement);
  const [below] = linesOf({ text: frame.after, line: 1 });
  return extra ?? below;
}

/** Why `retire_capabilities` would not delete a spec that has lost its last requirement, if it would not. */
export function retirementRefusal(spec: Spec | null, emptied: TextDiagnostic): TextDiagnostic[] {
  if (!spec) return [];
  if (spec.requirements.length === 0) {
    const message =
      'The main spec has no requirement to remove, so archiving will not retire it. Delete it by hand.';
    return [{ ...emptied, message }];
  }
  const extra = extraIn(spec);
  if (!extra) return [];
  const message = `Retiring the capability would also delete ${quote(extra.text)} from the main spec, which is no part of its Purpose or of a requirement. Move or delete that first.`;
  return [{ ...emptied, code: 'retirement-blocked', text: extra.text, message }];
}
