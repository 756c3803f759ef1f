import { conflictIn } from '../format/conflict.js';
import { quote } from '../problem/problem.js';
import { warning, type TextDiagnostic } from './diagnostic.js';
import { commentedLines, unclosedFenceIn } from './markdown.js';
import { isRequirementHeading, requirementNameOf } from './name.js';

/** What OpenSpec reads without complaint, though not as the author meant it. */
export function* hazardsIn(text: string): Generator<TextDiagnostic> {
  const conflict = conflictIn(text, 'spec-conflicted');
  if (conflict?.line) yield warning(conflict.code, { line: conflict.line }, conflict.message);

  const fence = unclosedFenceIn(text);
  if (fence !== undefined) {
    const message = 'This code fence is never closed, so it hides every later heading. Close it.';
    yield warning('fence-unclosed', { line: fence }, message);
  }

  for (const { text: heading, line } of commentedLines({ text, line: 1 })) {
    if (!isRequirementHeading(heading)) continue;
    const requirement = requirementNameOf(heading);
    const message = `Requirement ${quote(requirement)} is in an HTML comment, but OpenSpec still reads it. Delete it, or put it in a code fence.`;
    yield warning('requirement-in-comment', { line, requirement }, message);
  }
}
