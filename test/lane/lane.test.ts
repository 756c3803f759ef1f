import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import {
  allowedTargets,
  DISPLAY_LANES,
  Lane,
  LANES,
  laneSchema,
  parseLane,
  parseWPId,
  parseWPState,
} from 'worklanes';
import { progressOf, wpIdSchema, wpStateFor, wpStateSchema } from 'worklanes';
import { codeOf, errorOf, must, vectorFile } from '../support/index.js';

const { lanes, resolve } = vectorFile('lanes');

describe('lanes', () => {
  it('has the eleven lanes, in order', () => {
    expect(LANES).toEqual(lanes.map(({ lane }) => lane));
    expect(DISPLAY_LANES).toEqual(lanes.filter(({ display }) => display).map(({ lane }) => lane));
  });

  it.each(lanes)('knows what $lane means', (row) => {
    expect(wpStateFor(row.lane)).toEqual({
      lane: row.lane,
      isTerminal: row.terminal,
      isBlocked: row.blocked,
      isRunAffecting: row.run_affecting,
      isMergeReady: ['approved', 'done'].includes(row.lane),
      progressBucket: row.progress_bucket,
      displayCategory: row.display_category,
    });
    expect(allowedTargets(row.lane)).toEqual(row.targets);
    expect(progressOf([{ id: 'WP01', lane: row.lane }]).weightedPercent).toBe(row.weight * 100);
  });

  it.each(resolve)('reads %j as %s', (input, lane) => {
    expect(parseLane(input).unwrapOr(null)).toBe(lane);
  });

  it('names the lanes when it refuses', () => {
    expect(errorOf(parseLane('cancelled')).message).toMatch(/"cancelled" is not a lane.*canceled/);
  });

  it('ignores case and padding, and takes nothing else', () => {
    const padding = fc.string({ unit: fc.constantFrom(' ', '\t', '\n') });
    fc.assert(
      fc.property(fc.constantFrom(...LANES), padding, (lane, pad) => {
        expect(must(parseLane(pad + lane.toUpperCase() + pad))).toBe(lane);
      }),
    );
    fc.assert(fc.property(fc.anything(), (input) => codeOf(parseLane(input)) === 'unknown-lane'));
  });

  it('takes a state from its lane alone', () => {
    expect(must(parseWPState({ lane: 'doing', isTerminal: true }))).toBe(
      wpStateFor(Lane.InProgress),
    );
    expect(codeOf(parseWPState(null))).toBe('unknown-lane');
  });

  it('has schemas that compose with zod and restore values after JSON', () => {
    const card = z.object({ id: wpIdSchema, lane: laneSchema, state: wpStateSchema });
    const value = { id: 'WP01', lane: Lane.Done, state: wpStateFor(Lane.Done) };
    expect(card.parse(JSON.parse(JSON.stringify(value))).state).toBe(value.state);
    expect(card.safeParse({ ...value, lane: 'x' }).error.issues).toMatchObject([
      { path: ['lane'], message: expect.stringContaining('not a lane') },
    ]);
    expect(codeOf(parseWPId(''))).toBe('invalid-wp-id');
  });
});
