import { Linter } from 'eslint';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import * as library from 'worklanes';
import worklanes from 'worklanes/eslint';

const NAMES = [...library.LANES, 'doing'];
const INPUTS = [
  ...NAMES.flatMap((name) => [name, name.toUpperCase(), ` ${name} `, [name]]),
  ...['Doing', 'audit', '', 'constructor', '__proto__', undefined, null, 0, {}],
];
const NAMED_SETS = [
  ['done', 'canceled'],
  ['approved', 'done'],
  ['claimed', 'in_progress', 'blocked'],
  ['for_review', 'in_review', 'approved'],
  ['planned', 'claimed', 'in_progress', 'for_review', 'in_review', 'approved'],
  ['planned', 'genesis'],
  ['planned', 'genesis', 'uninitialized'],
];

const word = fc.constantFrom(...NAMES, 'doing', 'DONE', 'audit');
const words = fc.oneof(
  fc.uniqueArray(word, { minLength: 1, maxLength: 5 }),
  fc.constantFrom(...NAMED_SETS),
  fc.tuple(fc.constantFrom(...NAMED_SETS), word).map(([set, extra]) => [...set, extra]),
);
const subject = fc.constantFrom('lane', 'wp.lane', 'wp?.lane', 'nextLane()', 'String(lane)');
const quoted = (names) => names.map((name) => `'${name}'`).join(', ');
const chain = (operator, joint) => (value, names) =>
  `return${names.map((name) => `'${name}'${operator}${value}`).join(joint)};`;

const POSITIONS = [
  chain('===', '||'),
  chain('!==', '&&'),
  chain('==', '||'),
  chain('!=', '&&'),
  (value, names) =>
    `return wp.isOpen || ${names.map((name) => `${value} === '${name}'`).join(' || ')};`,
  (value, names) =>
    `switch (${value}) { ${names.map((name, index) => `case'${name}': return ${index};`).join(' ')} }`,
  (value, names) => `const all = [${quoted(names)}]; return [all, all.indexOf(${value})];`,
  (value, names) => `return new Set([${quoted(names)}]).has(${value});`,
  (value, names) =>
    `const groups = { ${names.map((name, index) => `${name}: ${index}`).join(', ')} };
     return [Object.keys(groups), groups[${value}]];`,
  (value, [name]) => `wp.lane = '${name}'; return { targetLaneId: '${name}', was: ${value} };`,
  (value, [name]) => `return ${value} ?? '${name}';`,
  (value, [name]) => `const laneIds = [${value}]; return laneIds.includes('${name}');`,
  (value, [name]) =>
    `const isIn = (lane) => lane === '${name}'; return Function('return ' + isIn)()(${value});`,
];
const FILES = [
  { header: "require('worklanes');", canRequire: true },
  { header: "const { Lane } = require('worklanes');", canRequire: true },
  { header: "const Lane = 1, LANES = []; require('worklanes');", canRequire: true },
  { header: "const early = run('done'); const { Lane } = require('worklanes');", canRequire: true },
  { header: '', canRequire: false },
  { header: "if (typeof module === 'object') module.exports = run;", canRequire: false },
];

const programs = fc
  .tuple(fc.constantFrom(...FILES), fc.constantFrom(...POSITIONS), subject, words)
  .map(([{ header, canRequire }, position, value, names]) => ({
    canRequire,
    code: `${header}
      function run(lane) {
        const wp = { lane, calls: 0 };
        const nextLane = () => (wp.calls++, lane);
        return [(() => { ${position(value, names)} })(), wp];
      }`,
  }));

function resultsOf(code, canRequire) {
  const run = new Function('require', `${code}; return run;`)(
    canRequire ? () => library : undefined,
  );
  return INPUTS.map((input) => run(input));
}

it('keeps what a program does, under every fix and every suggestion', () => {
  const linter = new Linter();
  const config = [worklanes.configs.recommended];
  const seen = { fixes: 0, suggestions: 0, stateTests: 0, withheld: 0 };
  fc.assert(
    fc.property(programs, ({ code, canRequire }) => {
      const edited = [linter.verifyAndFix(code, config).output];
      for (const { fatal, fix, suggestions = [] } of linter.verify(code, config)) {
        expect(fatal).toBeUndefined();
        const edits = fix ? [fix] : suggestions.map((suggestion) => suggestion.fix);
        seen[fix ? 'fixes' : edits.length > 0 ? 'suggestions' : 'withheld']++;
        if (edits.some(({ text }) => text.includes('wpStateFor'))) seen.stateTests++;
        for (const { range, text } of edits)
          edited.push(code.slice(0, range[0]) + text + code.slice(range[1]));
      }
      const before = resultsOf(code, canRequire);
      for (const after of edited) expect(resultsOf(after, canRequire), after).toEqual(before);
    }),
    { seed: 1, numRuns: 600 },
  );
  for (const [kind, count] of Object.entries(seen)) expect(count, kind).toBeGreaterThan(5);
});
