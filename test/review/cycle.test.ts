import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  buildReviewPointer,
  parseReviewCycle,
  parseReviewPointer,
  parseVerdict,
  pointerParts,
} from 'worklanes';
import { nextCycleNumber } from '../../src/review/numbering.js';
import { renderReviewCycle, reviewCycleSchema, reviewPointerSchema } from 'worklanes';
import { joinPointer, splitPointer } from 'worklanes/legacy';
import { camelKeys, codeOf, errorOf, must, refusal, vectors } from '../support/index.js';

describe('review cycles', () => {
  it.each(vectors('review-artifact-parse').filter(({ text }) => text !== undefined))(
    '$name',
    ({ text, expected }) => {
      const { validation, complete_override, ...fields } = expected;
      const result = parseReviewCycle(text);
      if (expected.error) return expect(refusal(errorOf(result))).toEqual(expected);
      expect(codeOf(result)).toBe(validation);
      if (validation === 'ok')
        expect({ ...result.value, override: result.value.override !== null }).toEqual({
          ...camelKeys(fields),
          override: complete_override,
        });
    },
  );

  it('reads back from its text, and from JSON, as the same cycle', () => {
    const piece = fc.oneof(
      fc.constantFrom(
        '---',
        '\n',
        '\r',
        ': ',
        '"',
        "'",
        '#',
        ' ',
        '\u2028',
        'null',
        '\nreproduction_command: null\n',
      ),
      fc.string({ unit: 'binary', maxLength: 2 }),
    );
    const text = fc.string({ unit: piece }).filter((value) => value.trim() !== '');
    const fields = fc.record({
      cycleNumber: fc.integer({ min: 1 }),
      wpId: fc.constant('WP01'),
      missionSlug: fc.constantFrom('080', '001-demo'),
      reviewerAgent: text,
      reviewedAt: fc.constantFrom('2026-02-01T10:00:00Z', '2026-02-01', '2026-02-01 10:00 +02'),
      verdict: fc.option(text),
      affectedFiles: fc.array(
        fc.record({ path: text, lineRange: text }, { requiredKeys: ['path'] }),
        { maxLength: 2 },
      ),
      reproductionCommand: fc.option(text),
      override: fc.option(fc.record({ actor: text, reason: text })),
      body: text,
    });
    fc.assert(
      fc.property(fields, (given) => {
        const cycle = must(parseReviewCycle(given));
        expect(cycle.reviewerAgent).toBe(given.reviewerAgent);
        expect(must(parseReviewCycle(renderReviewCycle(cycle)))).toEqual(cycle);
        expect(reviewCycleSchema.parse(JSON.parse(JSON.stringify(cycle)))).toEqual(cycle);
      }),
    );
  });

  it.each(vectors('review-numbering'))('numbering: $name', ({ files, expected }) => {
    expect(nextCycleNumber(files).match((next) => next, refusal)).toEqual(expected.next);
  });

  it.each([
    ['Rejected', 'changes_requested'],
    ['approved', 'approved'],
    ['arbiter_override', 'approved'],
    ['maybe', 'verdict-unknown'],
    [null, 'verdict-unknown'],
  ])('converts the verdict %s', (word, verdict) => {
    expect(
      parseVerdict(word).match(
        (value) => value,
        ({ code }) => code,
      ),
    ).toBe(verdict);
  });
});

describe('pointers', () => {
  it.each(vectors('pointers'))('$name', ({ op, pointer, expected, ...parts }) => {
    const run = () => (op === 'parse' ? splitPointer(pointer) : { pointer: joinPointer(parts) });
    if (op === 'parse') expect(codeOf(parseReviewPointer(pointer))).toBe(expected.error ?? 'ok');
    if (expected.error) expect(run).toThrow(expect.objectContaining({ code: expected.error }));
    else expect(run()).toEqual(expected);
  });

  it('come apart as they were built, and never lead out of a folder', () => {
    const segment = fc.string({
      unit: fc.constantFrom('a', 'b', '7', '.', '-', '/'),
      maxLength: 4,
    });
    fc.assert(
      fc.property(
        fc.record({
          mission: segment,
          wpSlug: segment,
          cycleNumber: fc.integer({ min: -1, max: 30 }),
        }),
        (parts) => {
          const built = buildReviewPointer(parts);
          const isSafe =
            [parts.mission, parts.wpSlug].every(
              (part) => /^\w/.test(part) && !/\.\.|\//.test(part),
            ) && parts.cycleNumber > 0;
          expect(built.isOk()).toBe(isSafe);
          if (isSafe)
            expect(pointerParts(reviewPointerSchema.parse(built.value))).toEqual({ ...parts });
        },
      ),
    );
  });
});
