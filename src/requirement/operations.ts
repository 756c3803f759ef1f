import { listSome, quote } from '../problem/problem.js';
import type { Delta, DeltaOf } from './delta.js';
import { error, placeOf, warning, type TextDiagnostic } from './diagnostic.js';
import type { Draft } from './draft.js';
import { linesOf, type Line } from './markdown.js';
import { isRequirementHeading } from './name.js';
import { scenariosIn } from './requirement.js';

/** Undefined when the delta applies without remark. */
type Remark = TextDiagnostic | undefined;

/** A heading inside a requirement's block that is too high to be part of the requirement. */
export function noteIn(markdown: string): Line | undefined {
  for (const line of linesOf({ text: markdown, line: 1 })) {
    const isHigh = /^ {0,3}#{1,3}(?:[ \t]|$)/.test(line.text);
    if (isHigh && !line.isFenced && !isRequirementHeading(line.text)) return line;
  }
  return undefined;
}

function lostNote(delta: Delta, before: string, after: string): Remark {
  const note = noteIn(before);
  if (!note || after.includes(before.slice(note.start))) return undefined;
  const message = `The note ${quote(note.text)} follows requirement ${quote(delta.name)} in the main spec, and would be deleted with it. To keep it, move it out of "## Requirements".`;
  return warning('note-deleted', placeOf(delta), message);
}

function tooAlike(delta: Delta, name: string, nearMiss: string, remedy: string): TextDiagnostic {
  const message = `Requirement ${quote(name)} differs only in case or spacing from ${quote(nearMiss)} in the main spec. ${remedy}`;
  return { severity: 'error', code: 'near-miss', ...placeOf(delta), nearMiss, message };
}

function absent(
  code: 'modified-missing' | 'rename-source-missing',
  delta: Delta,
  nearMiss: string | null,
): TextDiagnostic {
  const remedy =
    nearMiss === null
      ? 'Correct the name, or add the requirement, or first archive the change that adds it.'
      : `It has ${quote(nearMiss)}, so spell the name that way.`;
  const message = `Requirement ${quote(delta.name)} cannot be ${delta.operation}, because the main spec lacks it. ${remedy}`;
  return { severity: 'error', code, ...placeOf(delta), nearMiss, message };
}

/** A name that is repeated must be kept as often. */
function droppedScenarios(before: string, after: string): string[] {
  const namesIn = (text: string) => Array.from(scenariosIn({ text, line: 1 }), ({ name }) => name);
  const kept = new Map<string, number>();
  for (const name of namesIn(after)) kept.set(name, (kept.get(name) ?? 0) + 1);
  return namesIn(before).filter((name) => {
    const left = kept.get(name) ?? 0;
    kept.set(name, left - 1);
    return left <= 0;
  });
}

function rename(draft: Draft, delta: DeltaOf<'renamed'>): Remark {
  const { name, to } = delta;
  if (!draft.has(name)) {
    const nearMiss = draft.nearMissOf(name, to);
    if (!draft.has(to)) return absent('rename-source-missing', delta, nearMiss);
    return nearMiss === null ? undefined : tooAlike(delta, name, nearMiss, 'Spell it that way.');
  }
  if (draft.has(to)) {
    const message = `Requirement ${quote(name)} cannot be renamed, because the main spec already has ${quote(to)}. Choose another name.`;
    return error('rename-target-exists', placeOf(delta), message);
  }
  const nearMiss = draft.nearMissOf(to, name);
  if (nearMiss !== null) return tooAlike(delta, to, nearMiss, 'Choose another name.');
  draft.rename(name, to);
  return undefined;
}

function remove(draft: Draft, delta: DeltaOf<'removed'>): Remark {
  const before = draft.markdownOf(delta.name);
  if (before !== undefined) {
    draft.remove(delta.name);
    return lostNote(delta, before, '');
  }
  const nearMiss = draft.nearMissOf(delta.name);
  if (nearMiss !== null) return tooAlike(delta, delta.name, nearMiss, 'Spell it that way.');
  const message = `Requirement ${quote(delta.name)} is not in the main spec, so removing it does nothing. Check the name.`;
  return warning('removed-missing', placeOf(delta), message);
}

function modify(draft: Draft, delta: DeltaOf<'modified'>): Remark {
  const { name, requirement } = delta;
  const before = draft.markdownOf(name);
  if (before === undefined) return absent('modified-missing', delta, draft.nearMissOf(name));
  draft.put(requirement);
  const scenarios = droppedScenarios(before, requirement.markdown);
  if (scenarios.length === 0) return lostNote(delta, before, requirement.markdown);
  const message = `Modified requirement ${quote(name)} replaces the whole block, and lacks these scenarios of the main spec: ${listSome(scenarios.map(quote))}. Copy them in.`;
  return { severity: 'error', code: 'scenario-dropped', ...placeOf(delta), scenarios, message };
}

function add(draft: Draft, delta: DeltaOf<'added'>): Remark {
  const { name, requirement } = delta;
  const before = draft.markdownOf(name);
  if (before === requirement.markdown) return undefined;
  if (before !== undefined) {
    const message = `Requirement ${quote(name)} is already in the main spec, with other text. Move it under "## MODIFIED Requirements", or choose another name.`;
    return error('added-exists', placeOf(delta), message);
  }
  const nearMiss = draft.nearMissOf(name);
  if (nearMiss !== null)
    return tooAlike(delta, name, nearMiss, 'Modify that one, or choose another name.');
  draft.put(requirement);
  return undefined;
}

export function applyTo(draft: Draft, delta: Delta): Remark {
  switch (delta.operation) {
    case 'renamed':
      return rename(draft, delta);
    case 'removed':
      return remove(draft, delta);
    case 'modified':
      return modify(draft, delta);
    case 'added':
      return add(draft, delta);
  }
}
