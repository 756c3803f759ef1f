import fc from 'fast-check';
import { expect, it } from 'vitest';
import { listedDependencies } from '../../src/work-package/listed-dependencies.js';
import { listedSubtasks } from '../../src/work-package/listed-subtasks.js';

/** What the text says of each work package that it names. */
function parseTasksDocument(text) {
  const dependencies = listedDependencies(text);
  const sectionOf = (id) => ({
    subtasks: listedSubtasks(text, id),
    dependencies: dependencies.get(id),
  });
  return new Map([...new Set(text.match(/WP\d+/g))].map((id) => [id, sectionOf(id)]));
}

const parse = (...lines) => parseTasksDocument(lines.join('\n'));
const idsIn = (...lines) =>
  [...parse(...lines)].flatMap(([wpId, { subtasks }]) =>
    [...subtasks.keys()].map((id) => `${wpId} ${id}`),
  );

it.each([
  ['- [x] T001 [P] Dig', 'Dig', true],
  ['  * [ ] T001: Dig', 'Dig', false],
  ['+ [X] T001 — Dig', 'Dig', true],
  ['- [D] T001 [P] - Dig', 'Dig', true],
  ['- [ ] **T001** [P] Dig', 'Dig', false],
  ['- [ ] **T001**: **Dig** deep', 'Dig deep', false],
  ['- [ ] **T001: Dig** deep', 'Dig deep', false],
  ['- [ ] **T001:** Dig', 'Dig', false],
  ['- [ ] T001 **[P] Dig**', 'Dig', false],
  ['- [ ] T001 --dry-run prints the plan', '--dry-run prints the plan', false],
  ['- [ ] T001 Move src/** and test/**', 'Move src/** and test/**', false],
  ['- [ ] T001 [P]', null, false],
  ['| T001 | Dig | WP01 | [D] |', 'Dig', true],
  ['| **T001** | [P] Dig | [P] |', 'Dig', false],
  ['| T001 | Follow WP02 \\| WP03 [x]', 'Follow WP02 | WP03 [x]', false],
  ['- T001 Dig', 'Dig', false],
  ['T001: Dig', 'Dig', false],
  ['[x] T001 Dig', 'Dig', true],
  ['1. **T001** Dig', 'Dig', false],
  ['### T001 – Dig', 'Dig', false],
  ['| T001 |', null, false],
])('reads %s', (line, title, isTicked) => {
  expect(parse('## WP01', line).get('WP01').subtasks.get('T001')).toMatchObject({
    title,
    isTicked,
  });
});

it.each([
  '- T001-T004 run in order',
  'T001, T002',
  '- [x] T001ab Dig',
  '- [x] T001.2 Dig',
  '| Id | T001 |',
  '|',
  'a | T001 | Dig',
])('finds no subtask in %s', (line) => {
  expect(idsIn('## WP01', line)).toEqual([]);
});

it('gives a subtask to its section, unless its row names another work package', () => {
  expect(
    idsIn(
      '- [ ] T009 Stray',
      '| T001 | Dig | WP03 |',
      '# WP07',
      '- [ ] T008 Stray',
      '## Work package WP01, before WP02',
      '### Subtasks',
      '- [ ] T002 Dig',
      '##### WP08',
      '| T003 | Dig |',
      '#### WP02',
      '- [ ] T1004 Dig',
    ),
  ).toEqual(['WP03 T001', 'WP01 T002', 'WP01 T003', 'WP02 T1004']);
});

it('takes the first title, and a tick from any row', () => {
  const { subtasks } = parse(
    '| T001 | First | WP01 |',
    '## WP01',
    '- [x] T001 Second',
    '- [ ] T001 Third',
  ).get('WP01');
  expect([...subtasks]).toMatchObject([['T001', { title: 'First', isTicked: true }]]);
});

it('takes short and lettered ids, and prefers a checkbox to prose', () => {
  const lines = ['## WP01', 'T006b comes last.', '- [ ] T006b Dig', '| T01 | Fill |'];
  const { subtasks } = parse(...lines).get('WP01');
  expect([...subtasks]).toMatchObject([
    ['T006b', { title: 'Dig' }],
    ['T01', { title: 'Fill' }],
  ]);
});

it.each([
  ['```', '## WP02', '- [ ] T009 Code', '```'],
  ['````md', '```', '- [ ] T009 Code', '```', '````'],
  ['~~~ `a`', '```', '- [ ] T009 Code', '~~~~'],
  ['```', '```sh', '- [ ] T009 Code', '```'],
  ['```inline``` code opens no block'],
])('passes over the code in %j and after', (...lines) => {
  expect(idsIn('## WP01', ...lines, '- [ ] T001 Dig')).toEqual(['WP01 T001']);
});

it.each([
  ['**Dependencies**: WP02, WP03 (the schema) and WP04', ['WP02', 'WP03', 'WP04']],
  ['- Depends on: `WP02`. It needs the floor.', ['WP02']],
  ['Dependencies: None (WP02 waits for this)', []],
  ['Dependencies: —', []],
  ['Dependencies:', undefined],
  ['Dependencies: all of the above', undefined],
  ['Dependencies: WP02-WP05', undefined],
  ['Dependencies: WP02..05', undefined],
  ['Dependencies: WP02, and perhaps WP03', undefined],
])('reads %s', (line, ids) => {
  expect(parse('Dependencies: WP09', '## WP01', line).get('WP01')?.dependencies).toEqual({
    ids,
    line: 3,
  });
});

it('never throws, and reads CRLF and a byte-order mark like clean text', () => {
  const piece = fc.oneof(
    fc.constantFrom(
      '## WP01',
      '### WP02 ',
      '- [x] T001',
      '- [ ] **T002',
      '| T003 |',
      '|',
      '**',
      '```',
      ' WP01',
      'Dependencies:',
      ' [P] ',
    ),
    fc.string({ maxLength: 4 }),
  );
  const line = fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(fc.array(line, { size: 'medium' }), (lines) => {
      expect(parseTasksDocument(`\uFEFF${lines.join('\r\n')}`)).toEqual(parse(...lines));
    }),
  );
});

it.each([' ', '*', '|', '- ', '(', 'WP1 ', ' **a', '`'])('reads long lines of %j', (piece) => {
  const lines = ['', '## ', '- [ ] T002', '| T003 |', 'Dependencies:'].map(
    (start) => `${start} x${piece.repeat(100_000)}`,
  );
  expect(idsIn(...lines, '## WP01', '- [ ] T001')).toContain('WP01 T001');
});
