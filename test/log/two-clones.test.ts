import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DISPLAY_LANES, mergeEventLogs } from 'worklanes';
import {
  codesOf,
  errorOf,
  eventId,
  logText,
  move,
  must,
  read,
  copyCase,
  timeAt,
} from '../support/index.js';
import { given, play, verdict } from '../support/play.js';

const LOG = 'status.events.jsonl';
const withLog = (text, facts) => play([{ id: 'WP01' }], { files: { [LOG]: text }, facts });
const stateOf = ({ lane, claim }) => ({ lane, holder: claim?.holder ?? null });

/** A clone's lane, and who has its work or would get it back. */
function meaningOf(clone) {
  const { lane, holder } = stateOf(clone.wp());
  const isBack =
    clone.force('boss', 'blocked') === 'ok' && clone.move('boss', 'in_progress') === 'ok';
  return { lane, holders: [holder, isBack ? stateOf(clone.wp()).holder : null] };
}

const STEPS = {
  claim: (world, [agent]) => world.move(agent, 'claimed'),
  start: (world, [agent]) => world.start(agent),
  submit: (world, [agent]) => world.submit(agent),
  review: (world, [, reviewer]) => world.review(reviewer),
  approve: (world, [, reviewer]) => world.approve(reviewer),
  reject: (world, [, reviewer]) => world.reject(reviewer),
  sendBack: (world, [, reviewer]) =>
    world.move(reviewer, 'in_progress', 'WP01', verdict('changes_requested')),
  release: (world) => world.release(),
  block: (world, [agent]) => world.move(agent, 'blocked'),
  unblock: (world) => (world.wp().lane === 'blocked' ? world.move('boss', 'in_progress') : null),
};
const TEAMS = [
  ['ann', 'rita'],
  ['bob', 'rex'],
];
const anyStep = fc.constantFrom(...Object.keys(STEPS), 'start', 'submit', 'review');

/** Two clones go on from a shared history, on one clock, and are merged. */
const merges = fc
  .record({
    shared: fc.array(anyStep, { maxLength: 6 }),
    apart: fc.array(fc.tuple(fc.nat(1), anyStep), { minLength: 10, maxLength: 30 }),
  })
  .map(({ shared, apart }) => {
    let [second, index] = [100, 100];
    const facts = {
      get now() {
        return timeAt(second++);
      },
      nextId: () => eventId(index++),
    };
    const origin = withLog(logText([move(0, 'WP01', 'genesis', 'planned')]), facts);
    for (const step of shared) STEPS[step](origin, TEAMS[0]);
    const clones = TEAMS.map(() => withLog(origin.files[LOG], facts));
    for (const [side, step] of apart) STEPS[step](clones[side], TEAMS[side]);
    const text = must(
      mergeEventLogs(
        clones.map(({ files }) => files[LOG]),
        { base: origin.files[LOG] },
      ),
    );
    return { text, meant: clones.map(meaningOf) };
  });

describe('after two clones with right clocks are merged', () => {
  const options = { numRuns: 150 };

  it('the lane, and the holder if there is one, are ones that a clone meant', () => {
    fc.assert(
      fc.property(merges, ({ text, meant }) => {
        const { lane, holder } = stateOf(withLog(text).wp());
        expect(meant.map((state) => state.lane)).toContain(lane);
        expect([null, ...meant.flatMap((state) => state.holders)]).toContain(holder);
      }),
      options,
    );
  });

  it('a forced move always takes effect', () => {
    fc.assert(
      fc.property(merges, fc.constantFrom(...DISPLAY_LANES), ({ text }, to) => {
        const world = withLog(text);
        expect([world.force('boss', to), world.wp().lane]).toEqual(['ok', to]);
      }),
      options,
    );
  });

  it('the order of the lines changes no lane and no holder', () => {
    const shuffled = merges.chain(({ text }) => {
      const lines = text.split(/(?<=\n)/);
      return fc.tuple(fc.constant(text), fc.shuffledSubarray(lines, { minLength: lines.length }));
    });
    fc.assert(
      fc.property(shuffled, ([text, lines]) => {
        expect(stateOf(withLog(lines.join('')).wp())).toEqual(stateOf(withLog(text).wp()));
      }),
      options,
    );
  });
});

describe('rival claims', () => {
  const reported = () =>
    withLog(read(`${copyCase('same-move-in-two-clones')}/kitty-specs/hen-house-01K7HENH/${LOG}`));

  it('leave the work with the first, and name both until it is claimed afresh', () => {
    const world = reported();
    expect([world.wp().claim.holder, world.mission().diagnostics]).toMatchObject([
      'ann',
      [{ code: 'rival-claim', agents: ['ann', 'bob'], line: 3 }],
    ]);
    given(world.force('boss', 'planned'));
    expect(stateOf(world.wp())).toEqual({ lane: 'planned', holder: null });
    given(world.start('cat'));
    expect(world.mission().diagnostics).toEqual([]);
  });

  it.each([
    ['the work has ended', { actor: 'bob' }, [move(3, 'WP01', 'claimed', 'canceled')]],
    ['one agent made both', { actor: 'ann:big' }, []],
    ['one names no agent', { actor: 'unknown' }, []],
    ['one was made up', { actor: 'bob', reason: 'backfill: from the file' }, []],
  ])('are none when %s', (_, second, later) => {
    const claims = [
      move(1, 'WP01', 'planned', 'claimed'),
      move(2, 'WP01', 'planned', 'claimed', second),
    ];
    const rows = [move(0, 'WP01', 'genesis', 'planned'), ...claims, ...later];
    expect(codesOf(withLog(logText(rows)).mission().diagnostics)).toEqual([]);
  });
});

describe('a merge with a base', () => {
  const [a, b, c, d] = [1, 2, 3, 4].map((index) =>
    logText([move(index, `WP0${index}`, 'genesis', 'planned')]),
  );
  const base = a + b;

  it('leaves out a row that both sides removed, even from the middle of a conflict', () => {
    const conflict = `${a}<<<<<<< ours\n${c}||||||| base\n${b}=======\n${d}>>>>>>> theirs\n`;
    for (const texts of [[a + c, a + d], [conflict]])
      expect(must(mergeEventLogs(texts, { base, removed: 'restore' }))).toBe(a + c + d);
  });

  it('asks about a row that one side removed', () => {
    const merge = (removed) => mergeEventLogs([a + c, a + b + d], { base, removed });
    expect(errorOf(merge())).toMatchObject({ code: 'rows-removed', eventIds: [eventId(2)] });
    expect([must(merge('drop')), must(merge('restore'))]).toEqual([a + c + d, a + b + c + d]);
  });

  it('passes over a torn line of the base, and refuses one that is no text', () => {
    expect(must(mergeEventLogs([base, base + c], { base: `${base}{"wp` }))).toBe(base + c);
    expect(errorOf(mergeEventLogs([base], { base: 7 })).code).toBe('input-not-text');
  });
});
