import { expect, it } from 'vitest';
import { strangle } from 'worklanes/legacy';

const [one, two] = [() => ({ id: 1 }), () => ({ id: 2 })];

it.each([
  ['sets in another order', new Set([1, 2]), new Set([2, 1]), true],
  ['sets of objects in another order', new Set([one(), two()]), new Set([two(), one()]), true],
  [
    'maps in another order',
    new Map([
      ['a', one()],
      [two(), 2],
    ]),
    new Map([
      [two(), 2],
      ['a', one()],
    ]),
    true,
  ],
  ['sets that repeat other objects', new Set([one(), one()]), new Set([one(), two()]), false],
  ['a subset', new Set([1]), new Set([1, 2]), false],
  [
    'maps with swapped values',
    new Map([
      ['a', 1],
      ['b', 2],
    ]),
    new Map([
      ['a', 2],
      ['b', 1],
    ]),
    false,
  ],
  ['lists in another order', [1, 2], [2, 1], false],
])('compares %s in shadow', (_, old, next, isSame) => {
  const mismatches = [];
  strangle({
    old: () => old,
    new: () => next,
    mode: 'shadow',
    onMismatch: (found) => mismatches.push(found),
  })();
  expect(mismatches.length === 0).toBe(isSame);
});
