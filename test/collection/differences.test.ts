import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { differingKeys, isSameJson } from '../../src/collection/differences.js';

const asJson = (value) => JSON.parse(JSON.stringify(value));

it('compares as JSON would, in any order of keys', () => {
  // Few keys and values, so that equal pairs come up.
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(null, 0, '0'),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(
        fc.constantFrom('0', 'a', 'constructor'),
        fc.option(tie('value'), { nil: undefined }),
      ),
    ),
  }));
  fc.assert(
    fc.property(value, value, (a, b) => {
      expect(isSameJson(a, b)).toBe(isDeepStrictEqual(asJson(a), asJson(b)));
      expect([isSameJson(a, asJson(a)), isSameJson(asJson(a), a)]).toEqual([true, true]);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

it('finds the keys that came, went or changed', () => {
  const [before, now] = [
    { same: 1, changed: 1, gone: 1 },
    { same: 1, changed: 2, come: 1 },
  ].map((one) => new Map(Object.entries(one)));
  expect(differingKeys(before, now)).toEqual(['changed', 'come', 'gone']);
});
