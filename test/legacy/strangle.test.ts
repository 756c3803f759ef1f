import { setImmediate as tick } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { strangle } from 'worklanes/legacy';

const boom = new Error('boom');
const fail = () => {
  throw boom;
};

function shadow(old, next, extra = {}) {
  const mismatches = [];
  return {
    mismatches,
    run: strangle({
      old,
      new: next,
      mode: 'shadow',
      onMismatch: (mismatch) => mismatches.push(mismatch),
      ...extra,
    }),
  };
}

it('runs only the chosen implementation, asking on each call, with its this', () => {
  const modes = ['old', 'new'];
  const [old, next] = [vi.fn(() => 1), vi.fn(() => 2)];
  const object = { run: shadow(old, next, { mode: () => modes.shift() }).run };
  expect([object.run(), object.run()]).toEqual([1, 2]);
  expect([old.mock.contexts, next.mock.contexts]).toEqual([[object], [object]]);
});

it('returns the old answer, and reports a different one or an exception', () => {
  const { run, mismatches } = shadow(
    (n) => n,
    (n) => (n === 3 ? fail() : Math.abs(n)),
  );
  expect([1, -2, 3].map((n) => run(n))).toEqual([1, -2, 3]);
  expect(mismatches).toEqual([
    { args: [-2], old: { threw: false, value: -2 }, new: { threw: false, value: 2 } },
    { args: [3], old: { threw: false, value: 3 }, new: { threw: true, error: boom } },
  ]);
});

it("throws the old one's exception, and never the reporter's", async () => {
  expect(shadow(fail, () => 1).run).toThrow(boom);
  expect(
    shadow(
      () => 1,
      () => 2,
      { onMismatch: fail },
    ).run(),
  ).toBe(1);
  expect(
    shadow(
      () => 1,
      () => 2,
      { onMismatch: async () => fail(), equals: fail },
    ).run(),
  ).toBe(1);
  await tick();
});

it('does not wait for an async shadow run, and reports it when it ends', async () => {
  let finish;
  const { run, mismatches } = shadow(
    async () => 1,
    () => new Promise((_, reject) => (finish = reject)),
  );
  expect([await run(), mismatches]).toEqual([1, []]);
  finish(boom);
  await tick();
  expect(mismatches).toMatchObject([{ old: { value: 1 }, new: { error: boom } }]);
  await expect(shadow(async () => fail(), fail).run()).rejects.toBe(boom);
});

it('compares by structure', () => {
  const agrees = (a, b) => {
    const { run, mismatches } = shadow(
      () => a,
      () => b,
    );
    run();
    return mismatches.length === 0;
  };
  fc.assert(
    fc.property(fc.anything({ withDate: true, withMap: true, withSet: true }), (value) =>
      agrees(value, structuredClone(value)),
    ),
  );
  const loop = { a: 1 };
  loop.self = loop;
  expect(agrees(loop, structuredClone(loop))).toBe(true);
  expect(agrees({ a: 1, b: 2 }, { b: 2, a: 1 })).toBe(true);
  const different = [
    [[], {}],
    [{ a: undefined }, { b: undefined }],
    [new Date(1), new Date(2)],
    [new Set([1]), new Set([2])],
    [/a/, /b/],
    [null, {}],
  ];
  expect(different.filter(([a, b]) => agrees(a, b))).toEqual([]);
});
