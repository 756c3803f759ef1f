import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Linter } from 'eslint';
import ts from 'typescript';
import tseslint from 'typescript-eslint';
import { expect, it } from 'vitest';
import worklanes from 'worklanes/eslint';

const HEADER = `import { Lane } from 'worklanes';
type TicketLane = 'all' | 'urgent' | 'for_review' | 'waiting';
declare const ticket: { lane: TicketLane };
`;
const OTHER_VOCABULARIES = [
  "(lane: TicketLane) => (lane === 'for_review' ? 'Review' : 'Other');",
  "(lane?: TicketLane) => lane ?? 'for_review';",
  "ticket.lane === 'for_review';",
  "ticket.lane = 'for_review';",
  "switch (ticket.lane) { case 'for_review': }",
  "const copy: typeof ticket = { lane: 'for_review' };",
  "const lanes: TicketLane[] = ['for_review'];",
  "(lanes: TicketLane[]) => lanes.includes('for_review');",
  "(lane: 'all' | 'done') => lane !== 'all' && lane === 'done';",
  "(t: typeof ticket) => t.lane !== 'all' && t.lane !== 'urgent' && t.lane !== 'waiting' && t.lane === 'for_review';",
  "{ type Lane = TicketLane; (lane: Lane) => lane === 'for_review'; }",
];
const OFFERS = [
  ["(lane: string) => lane === 'done';", ['fix']],
  ["(wp?: { lane: Lane }) => wp?.lane === 'done';", ['fix']],
  ["(laneIds: string[]) => laneIds.includes('done');", ['fix']],
  ["(lane: Lane | 'all') => lane === 'done';", ['Use Lane.Done.']],
  ["{ enum Own { Done = 'done' } (lane: Own) => lane === 'done'; }", ['Use Lane.Done.']],
  ["(lane: string) => lane === 'done' || lane === 'canceled';", ['Use Lane.Done, Lane.Canceled.']],
  [
    "(lane: Lane) => lane === 'done' || lane === 'canceled';",
    ['Use LANES.includes(lane) && wpStateFor(lane).isTerminal.', 'Use Lane.Done, Lane.Canceled.'],
  ],
];

// Inside the project, so that `worklanes` resolves.
const folder = resolve('.cache/typed-lint');
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
const files = new Map(
  [...OTHER_VOCABULARIES, ...OFFERS.map(([code]) => code)].map((code, index) => [
    code,
    join(folder, `${index}.ts`),
  ]),
);
for (const [code, file] of files) writeFileSync(file, HEADER + code);
const program = ts.createProgram([...files.values()], {
  strict: true,
  module: ts.ModuleKind.NodeNext,
  paths: { worklanes: [resolve('src/lane/lane.ts')] },
});

const lint = (code, parserOptions) =>
  new Linter().verify(
    HEADER + code,
    [
      worklanes.configs.recommended,
      { files: ['**/*.ts'], languageOptions: { parser: tseslint.parser, parserOptions } },
    ],
    files.get(code),
  );

it.each(OTHER_VOCABULARIES)('leaves %s alone with types, and never fixes it without', (code) => {
  expect(lint(code, { programs: [program] })).toEqual([]);
  expect(lint(code, {}).map(({ fix }) => fix)).toEqual([undefined]);
});

it.each(OFFERS)('with types, answers %s with %j', (code, offers) => {
  expect(
    lint(code, { programs: [program] }).map(({ fix, suggestions = [] }) =>
      fix ? ['fix'] : suggestions.map(({ desc }) => desc),
    ),
  ).toEqual([offers]);
});
