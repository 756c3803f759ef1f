import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { LANES, TRANSITIONS, transitionSchema, transitionTableSchema } from 'worklanes';
import { wpStateFor, wpStateSchema } from 'worklanes';

describe('the JSON Schema', () => {
  const lane = { enum: LANES };

  it('of a state reads a lane, alone or in an object', () => {
    expect(z.toJSONSchema(wpStateSchema, { io: 'input' }).anyOf).toMatchObject([
      { properties: { lane }, required: ['lane'] },
      lane,
    ]);
  });

  it('of a state gives every field', () => {
    expect(z.toJSONSchema(wpStateSchema).required).toEqual(Object.keys(wpStateFor('done')));
  });

  it('of an edge reads two lanes, and gives their guard too', () => {
    expect(z.toJSONSchema(transitionSchema, { io: 'input' }).required).toEqual(['from', 'to']);
    expect(z.toJSONSchema(transitionSchema).required).toEqual(['from', 'to', 'guard']);
  });
});

it('refuses a table with an edge too many, or with one in place of another', () => {
  const [first, second, ...rest] = TRANSITIONS;
  for (const table of [
    [first, first, second, ...rest],
    [first, first, ...rest],
  ])
    expect(transitionTableSchema.safeParse(table).success).toBe(false);
});
