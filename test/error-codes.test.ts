import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { REQUIREMENTS } from '../src/lane/guards.js';
import { read } from './support/index.js';

/** These never reach a caller: each is reworded under another code. */
const INTERNAL = ['record-malformed'];

const wordsIn = (text, quote) =>
  [...text.matchAll(new RegExp(`${quote}([a-z\\d]+(?:-[a-z\\d]+)+)${quote}`, 'g'))].map(
    ([, word]) => word,
  );

it('has a reference that lists exactly the codes of the source', () => {
  const source = readdirSync('src', { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => read(`src/${name}`))
    .join('\n');
  const declarations = source
    .match(/Problem<[^>]*>|type \w+Code =[^;]*;|\b(?:code|syntax|invalid|missing): '[^']*'/g)
    .join();
  const codes = new Set(
    [...wordsIn(declarations, "'"), ...Object.keys(REQUIREMENTS)].filter(
      (code) => !INTERNAL.includes(code),
    ),
  );
  const firstCells = read('docs/errors.md')
    .split('## Codes')[1]
    .match(/^\|[^|]*/gm)
    .join();
  expect(wordsIn(firstCells, '`').sort()).toEqual([...codes].sort());
});
