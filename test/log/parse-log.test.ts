import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseEventLog, renderStatusJson } from 'worklanes';
import { codeOf, errorOf, logOf, logText, move, must } from '../support/index.js';

const seed = (extra = {}) => move(1, 'WP01', 'genesis', 'planned', extra);

describe('a damaged log', () => {
  it('names every bad line and carries the good rows', () => {
    const error = errorOf(
      parseEventLog(
        `<<<<<<< ours\n${logText([seed()])}\n[]\n${logText([seed({ force: 'no' })])}{"torn`,
      ),
    );
    expect(error.badLines.map(({ line, code }) => [line, code])).toEqual([
      [1, 'invalid-json'],
      [4, 'not-an-object'],
      [5, 'invalid-row'],
      [6, 'invalid-json'],
    ]);
    expect(error.badLines[2].message).toBe('"force" must be true or false.');
    expect(error.message).toContain('lines 1, 4, 5, 6');
    expect(error.salvaged.transitions).toHaveLength(1);
  });

  it('stops listing at 10,000 bad lines, and says so', () => {
    const error = errorOf(parseEventLog('1\n'.repeat(20_000)));
    expect(error.badLines).toHaveLength(10_000);
    expect(error.message).toContain('stopped at 10000');
  });

  it('refuses what is past a limit, or not text', () => {
    expect(codeOf(parseEventLog(logText([seed({ reason: 'é'.repeat(9 << 20) })])))).toBe(
      'input-too-large',
    );
    expect(codeOf(parseEventLog(logText([seed({ reason: 'e'.repeat(9 << 20) })])))).toBe('ok');
    expect(
      codeOf(parseEventLog(`{"policy_metadata": ${'['.repeat(5000)}${']'.repeat(5000)}}`)),
    ).toBe('input-too-deep');
    expect(codeOf(parseEventLog(`{"a": [{}, "\\"", ${'['.repeat(2 << 20)}`))).toBe(
      'input-too-deep',
    );
    expect(codeOf(parseEventLog(logText([seed({ reason: '"['.repeat(1 << 20) })])))).toBe('ok');
    expect(
      codeOf(
        parseEventLog(
          logText([
            seed({ policy_metadata: JSON.parse(`{"a": ${'['.repeat(99)}${']'.repeat(99)}}`) }),
          ]),
        ),
      ),
    ).toBe('input-too-deep');
    expect(codeOf(parseEventLog(null))).toBe('input-not-text');
  });

  it('never throws', () => {
    const key = fc.constantFrom(
      ...Object.keys(seed()),
      'evidence',
      'review_result',
      'policy_metadata',
      'kind',
      'event_name',
    );
    fc.assert(
      fc.property(fc.dictionary(key, fc.jsonValue(), { maxKeys: 2 }), (damage) => {
        const result = parseEventLog(logText([seed(damage)]));
        expect(
          must(renderStatusJson(result.unwrapOr(result.error?.salvaged), { version: 2 })),
        ).toContain('"event_count"');
      }),
    );
  });
});

describe('times', () => {
  it.each([
    ['2026-03-01', '2026-03-01T00:00:00+00:00'],
    ['2026-03-01T10:00:00', '2026-03-01T10:00:00+00:00'],
    ['2026-03-01 10:00', '2026-03-01T10:00:00+00:00'],
    ['2026-03-01t10:00:00,5z', '2026-03-01T10:00:00.500000+00:00'],
    ['2026-03-01T00:30:00.1234567+0100', '2026-02-28T23:30:00.123456+00:00'],
    ['2026-03-01T10:00:00.000000+00:00', '2026-03-01T10:00:00+00:00'],
    ['2028-02-29T10:00:00Z', '2028-02-29T10:00:00+00:00'],
  ])('reads %s', (at, instant) => {
    expect(logOf([seed({ at })]).transitions[0]).toMatchObject({ at, instant });
  });

  it.each(['2026-02-29T10:00:00+00:00', '2026-04-31', '2026-03-01T25:00:00Z', '01/02/2026'])(
    'refuses %s',
    (at) => {
      expect(errorOf(parseEventLog(logText([seed({ at })])))).toMatchObject({
        code: 'invalid-row',
        field: 'at',
      });
    },
  );

  it('sorts instants as time does', () => {
    const date = fc.date({
      min: new Date('2000-01-01'),
      max: new Date('2100-01-01'),
      noInvalidDate: true,
    });
    fc.assert(
      fc.property(date, date, (a, b) => {
        const [first, second] = logOf([
          seed({ at: a.toISOString() }),
          seed({ at: b.toISOString() }),
        ]).transitions;
        expect(first.instant < second.instant).toBe(a < b);
      }),
    );
  });
});

it('counts retrospective rows that lack a time or an id', () => {
  const log = logOf([
    { event_name: 'retrospective.proposal.generated' },
    { event_name: 'retrospective.proposal.generated' },
  ]);
  expect(
    JSON.parse(must(renderStatusJson(log, { version: 1 }))).retrospective.proposals_pending,
  ).toBe(2);
});
