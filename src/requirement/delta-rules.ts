import { quote } from '../problem/problem.js';
import type { Delta, Operation } from './delta.js';
import { error, placeOf, type TextDiagnostic } from './diagnostic.js';
import { looseForm } from './name.js';
import { checkStatement, lacksScenario } from './requirement.js';

/** The name that a delta has on one side of a rule, if it is on that side. */
type Side = (delta: Delta) => string | undefined;

const named =
  (operation: Operation): Side =>
  (delta) =>
    delta.operation === operation ? delta.name : undefined;

const loosely =
  (operation: Operation): Side =>
  (delta) =>
    delta.operation === operation ? looseForm(delta.name) : undefined;

const newName: Side = (delta) => (delta.operation === 'renamed' ? delta.to : undefined);

const ONCE_ONLY: readonly (readonly [side: Side, state: string])[] = [
  [named('added'), 'added'],
  [named('modified'), 'modified'],
  [named('removed'), 'removed'],
  [named('renamed'), 'renamed'],
  [newName, 'the new name of a rename'],
];

const CONFLICTS: readonly (readonly [Side, other: Side, state: string, remedy: string])[] = [
  [named('modified'), named('added'), 'added', 'Keep one of the two.'],
  [named('removed'), named('added'), 'added', 'To replace it, modify it.'],
  [named('removed'), named('modified'), 'modified', 'Keep one of the two.'],
  [loosely('removed'), loosely('renamed'), 'renamed', 'Keep one of the two.'],
  [named('modified'), named('renamed'), 'renamed', 'Modify it under its new name.'],
  [named('added'), newName, 'the new name of a rename', 'Modify it instead of adding it.'],
];

function firstLines(deltas: readonly Delta[], side: Side): Map<string | undefined, number> {
  const lines = new Map<string | undefined, number>();
  for (const delta of deltas) {
    const name = side(delta);
    if (name !== undefined && !lines.has(name)) lines.set(name, delta.line);
  }
  return lines;
}

function* checkRepeats(deltas: readonly Delta[]): Generator<TextDiagnostic> {
  for (const [side, state] of ONCE_ONLY) {
    const lines = new Map<string, number>();
    for (const delta of deltas) {
      const requirement = side(delta);
      if (requirement === undefined) continue;
      const first = lines.get(requirement);
      if (first === undefined) lines.set(requirement, delta.line);
      else {
        const message = `Requirement ${quote(requirement)} is already ${state} on line ${first}. Keep one of the two.`;
        yield error('duplicate', { line: delta.line, requirement }, message);
      }
    }
  }
}

function* checkConflicts(deltas: readonly Delta[]): Generator<TextDiagnostic> {
  for (const [side, otherSide, state, remedy] of CONFLICTS) {
    const lines = firstLines(deltas, otherSide);
    if (lines.size === 0) continue;
    for (const delta of deltas) {
      const other = lines.get(side(delta));
      if (other === undefined) continue;
      const message = `Requirement ${quote(delta.name)} is ${delta.operation} here, and is ${state} on line ${other}. ${remedy}`;
      yield error('operations-conflict', placeOf(delta), message);
    }
  }
}

/** What is wrong with the deltas of one capability, whatever its main spec says. */
export function* checkDeltas(deltas: readonly Delta[]): Generator<TextDiagnostic> {
  for (const delta of deltas) {
    if (!('requirement' in delta)) continue;
    const { requirement } = delta;
    yield* checkStatement(requirement);
    if (requirement.scenarios.length > 0) continue;
    yield error('scenario-missing', placeOf(requirement), lacksScenario(requirement.name));
  }
  yield* checkRepeats(deltas);
  yield* checkConflicts(deltas);
}
