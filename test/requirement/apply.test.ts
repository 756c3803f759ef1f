import { expect, it } from 'vitest';
import { applyDeltas, parseDeltas, parseSpec } from 'worklanes/openspec';
import { codesOf, errorOf, must } from '../support/index.js';
import { added, block, brief, mainSpec, modified, PURPOSE, removed, renamed } from './support.js';

const TWO = mainSpec(block('On'), block('Off'));

const apply = (main, delta) => applyDeltas(main && must(parseSpec(main)), must(parseDeltas(delta)));
const refusalsOf = (main, delta) => errorOf(apply(main, delta)).refusals;
const namesAfter = (main, delta) => must(apply(main, delta)).requirements.map(({ name }) => name);

it('gives every refusal with its requirement and line, and repeats the first on the error', () => {
  const delta =
    modified(block('on'), block('Off', ['B'])) + added(block('OFF')) + renamed('Dim', 'Hum');
  const { refusals, ...first } = errorOf(apply(TWO, delta));
  expect(first).toEqual(refusals[0]);
  expect(refusals).toMatchObject([
    { code: 'rename-source-missing', requirement: 'Dim', line: 16, nearMiss: null },
    { code: 'modified-missing', requirement: 'on', line: 2, nearMiss: 'On' },
    { code: 'scenario-dropped', requirement: 'Off', line: 6, scenarios: ['A'] },
    { code: 'near-miss', requirement: 'OFF', line: 11, nearMiss: 'Off' },
  ]);
  for (const { message, requirement, nearMiss } of refusals) {
    expect(message).toContain(`"${requirement}"`);
    if (nearMiss) expect(message).toContain(`"${nearMiss}"`);
  }
});

it.each([
  ['a rename to a near miss of another name', TWO, renamed('On', 'OFF'), ['near-miss']],
  ['a rename that seems done but misspells its source', TWO, renamed('ON', 'Off'), ['near-miss']],
  ['a rename without a spec', null, renamed('On', 'Lit'), ['spec-missing']],
  [
    'only the rename, when its new name is modified',
    TWO,
    renamed('Up', 'Lit') + modified(block('Lit')),
    ['rename-source-missing'],
  ],
  [
    'only the clash, when a name is added twice',
    TWO,
    added(block('Up'), block('Up', ['B'])),
    ['duplicate'],
  ],
  ['a missing scenario once', TWO, added(block('Up', [])), ['scenario-missing']],
  ['a duplicate in the main spec once', TWO + block('On'), added(block('Up')), ['spec-malformed']],
  [
    'the loss of a scenario that has no body',
    `${TWO}#### B\n`,
    modified(block('Off')),
    ['scenario-dropped'],
  ],
])('refuses %s', (_, main, delta, codes) => {
  expect(codesOf(refusalsOf(main, delta))).toEqual(codes);
});

it('says where the main spec is malformed', () => {
  expect(refusalsOf(`${TWO}## ADDED Requirements\n`, removed('On'))).toMatchObject([
    { code: 'spec-malformed', line: 2, specLine: 12 },
  ]);
});

it('refuses for a fault of the main spec only if the deltas leave it there', () => {
  const main = mainSpec(block('On', []), block('Off'));
  expect(refusalsOf(main, added(block('Up')) + renamed('On', 'Lit'))).toMatchObject([
    { code: 'result-invalid', cause: 'scenario-missing', requirement: 'Lit', line: 7 },
  ]);
  expect(namesAfter(main, modified(block('On')))).toEqual(['On', 'Off']);
});

it('renames in place, also to another case or to a name that was just freed', () => {
  expect(namesAfter(TWO, renamed('On', 'ON'))).toEqual(['ON', 'Off']);
  expect(namesAfter(TWO, renamed('On', 'Up') + renamed('Off', 'On'))).toEqual(['Up', 'On']);
});

it('adds a near miss of a name that is removed', () => {
  expect(namesAfter(TWO, added(block('ON')) + removed('On'))).toEqual(['Off', 'ON']);
});

it('gives a spec the Requirements section that it lacks', () => {
  expect(namesAfter(`## Purpose\n${PURPOSE}`, added(block('On')))).toEqual(['On']);
});

it('warns when a modification deletes a note, but not when it keeps the note', () => {
  const noted = `${block('On')}### Notes\n#### More\nKeep.\n`;
  const warningsOf = (replacement) =>
    brief(must(apply(mainSpec(noted), modified(replacement))).warnings);
  expect(warningsOf(block('On', ['A', 'More']))).toEqual(['warning note-deleted 2']);
  expect(warningsOf(noted)).toEqual([]);
});

it.each(['Lamps. <!-- later -->', block('Stray'), '# Title'])(
  'gives a new spec a placeholder for the Purpose %j',
  (purpose) => {
    const after = must(apply(null, `## Purpose\n${purpose}\n${added(block('On'))}`));
    expect([after.purpose, codesOf(after.warnings)]).toEqual(['TBD', ['purpose-ignored']]);
  },
);

it('takes a bare list of deltas, and holds it to the same rules', () => {
  const spec = must(parseSpec(TWO));
  const { deltas } = must(parseDeltas(removed('On')));
  expect(must(applyDeltas(spec, deltas)).requirements).toHaveLength(1);
  expect(must(applyDeltas(spec, [])).requirements).toHaveLength(2);
  expect(errorOf(applyDeltas(spec, [...deltas, ...deltas])).code).toBe('duplicate');
  expect(errorOf(applyDeltas(null, [])).code).toBe('spec-emptied');
});

it('applies 20,000 deltas to as many requirements in linear time', () => {
  const names = Array.from({ length: 20_000 }, (_, index) => `R${index}`);
  const main = mainSpec(names.map((name) => block(name)).join(''));
  const delta = names.map((name) => renamed(name, `${name}x`)).join('');
  expect(namesAfter(main, delta)).toEqual(names.map((name) => `${name}x`));
}, 20_000);

it('does not call a spec emptied while it keeps a block that validation cannot see', () => {
  const main = mainSpec(block('On'), '###Requirement: Off\nIt SHALL go.\n');
  expect(refusalsOf(main, removed('On'))).toMatchObject([
    { code: 'result-invalid', cause: 'requirements-empty' },
  ]);
});
