import fc from 'fast-check';
import { expect, it } from 'vitest';
import { applyDeltas, parseDeltas, parseSpec } from 'worklanes/openspec';
import { must } from '../support/index.js';
import {
  added,
  block,
  changeOf,
  DELTA,
  MAIN,
  mainSpec,
  modified,
  removed,
  renamed,
} from './support.js';

const PIECES = [
  ...[
    mainSpec(),
    added(),
    modified(),
    removed('On'),
    renamed('On', 'Off'),
    block('On'),
    block('Off'),
  ],
  ...['', '```', '~~~', '<!--', '-->', '# a', '### a', '#### a', '- a', '\t', '---', '<<<<<<< a'],
];

const markdown = fc
  .array(fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...PIECES) }, fc.string()), {
    size: 'medium',
  })
  .map((pieces) => pieces.join('\n'));

const words = fc.stringMatching(/^[A-Za-zé]{1,6}(?: [A-Za-z]{1,6}){0,2}$/);

const requirements = fc.uniqueArray(
  fc.record({
    name: words,
    text: words.map((text) => `It SHALL ${text}`),
    scenarios: fc.array(fc.record({ name: words, text: words }), { minLength: 1, maxLength: 3 }),
  }),
  { minLength: 1, selector: ({ name }) => name.toLowerCase() },
);

const render = ({ name, text, scenarios }) =>
  `### Requirement: ${name}\n\n${text}\n${scenarios.map((one) => `\n#### Scenario: ${one.name}\n${one.text}\n`).join('')}`;

it('reads and applies any text without throwing, and gives plain data', () => {
  const text = fc.oneof(markdown, fc.string({ unit: 'binary' }));
  fc.assert(
    fc.property(text, text, fc.anything(), (main, delta, anything) => {
      parseSpec(anything);
      parseDeltas(anything);
      const applied = applyDeltas(must(parseSpec(main)), must(parseDeltas(delta)));
      const change = changeOf({ [MAIN]: main, [DELTA]: delta }, { retireCapabilities: true });
      const data = [applied.value ?? applied.error, change];
      expect(JSON.parse(JSON.stringify(data))).toStrictEqual(data);
    }),
  );
});

it('reads the same with any line ends and with a byte-order mark', () => {
  fc.assert(
    fc.property(markdown, fc.constantFrom('\r\n', '\r'), (text, end) => {
      for (const parse of [parseSpec, parseDeltas]) {
        expect(parse(`\uFEFF${text.replaceAll('\n', end)}`)).toEqual(parse(text));
      }
    }),
  );
});

it('reads back the requirements that were written, each on its line', () => {
  fc.assert(
    fc.property(requirements, (written) => {
      const text = mainSpec(...written.map(render));
      const spec = must(parseSpec(text));
      expect(spec).toMatchObject({ requirements: written, diagnostics: [] });
      for (const { name, line } of spec.requirements.flatMap((one) => [one, ...one.scenarios])) {
        expect(text.split('\n')[line - 1]).toMatch(new RegExp(`^#.*: ${name}$`));
      }
      const { deltas } = must(parseDeltas(added(...written.map(render))));
      expect(deltas.map(({ requirement }) => requirement)).toMatchObject(written);
    }),
  );
});

it('changes nothing when the same deltas are applied again', () => {
  const edits = [
    (one) => added(render({ ...one, name: `${one.name} 2` })),
    (one) => modified(render({ ...one, text: 'It MUST change.' })),
    (one) => removed(one.name),
    (one) => renamed(one.name, `${one.name} 3`),
  ];
  fc.assert(
    fc.property(requirements, fc.infiniteStream(fc.constantFrom(...edits)), (written, chosen) => {
      const spec = must(parseSpec(mainSpec(block('0'), ...written.map(render))));
      const file = must(parseDeltas(written.map((one) => chosen.next().value(one)).join('')));
      const once = must(applyDeltas(spec, file));
      expect(must(applyDeltas(once, file)).requirements).toEqual(once.requirements);
    }),
  );
});
