import fc from 'fast-check';
import { expect, it } from 'vitest';
import { cutLines } from '../../src/log/cut.js';
import { holdsRows } from '../../src/log/lines.js';
import { commitSubject } from '../../src/write/subject.js';
import { logText, note } from '../support/index.js';

const text = (ids) => logText(ids.map((id) => note(id, 'WP01', { note: 'x' })));

it.each([
  ['the end is gone', [1], [2, 3]],
  ['the end is gone, and new rows follow', [1, 8, 9], [2, 3]],
  ['everything is gone', [], [1, 2, 3]],
  ['rows were only added', [1, 2, 3, 4], []],
  ['a row in the middle is gone', [1, 3], []],
  ['the first row is gone, and the last', [2], []],
])('a cut is found or not when %s', (_, after, cut) => {
  expect(cutLines(text([1, 2, 3]), text(after))).toBe(text(cut));
  expect(cutLines(text([1, 2, 3]), text(after).replaceAll('\n', '\r\n'))).toBe(text(cut));
});

it.each([
  ['other spacing and more rows', text([1, 2, 3]).replaceAll('":', '": '), true],
  ['a row less', text([1]), false],
  ['another value under the same id', text([1, 2]).replace('"x"', '"y"'), false],
  ['a line that is no row', `${text([1, 2])}Formatted.\n`, false],
])('a committed log with %s holds the rows: %#', (_, stored, expected) => {
  expect(holdsRows(stored, text([1, 2]))).toBe(expected);
});

it('gives every commit a conventional subject of under 72 characters', () => {
  const words = fc.string({ unit: 'binary', maxLength: 200 });
  fc.assert(
    fc.property(words, words, (slug, id) => {
      const subject = commitSubject(`m${slug}`, `move ${id} to done`);
      expect(subject).toMatch(/^chore\([^()\n]+\): move(?:[^\n]*[^\s.])?$/u);
      expect(subject.length).toBeLessThan(72);
    }),
  );
});
