import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { mergeEventLogs } from 'worklanes';
import { errorOf, eventId, logText, move, must, note } from '../support/index.js';

const row = (index, extra) => logText([move(index, 'WP01', 'planned', 'claimed', extra)]);
const [a, b, c, d] = [1, 2, 3, 4].map((index) => row(index));
const merge = (...texts) => must(mergeEventLogs(texts));
const linesOf = (text) => text.split('\n').filter(Boolean);

describe('mergeEventLogs', () => {
  it('interleaves by time, and brings back a row that one side dropped', () => {
    expect(merge(a, b + d, a + c)).toBe(a + b + c + d);
  });

  it("keeps a log's own order, whatever its times say", () => {
    expect(merge(a + d + b, a + c)).toBe(a + c + d + b);
  });

  it('keeps rows of every class byte for byte', () => {
    const odd = [
      '{ "event_id": "x", "event_type": "Other", "timestamp": "2025-01-01", "n": 1.0, "big": 9007199254740993 }\n',
      '{"kind":"newer","event_id":"y"}\n',
      '{"tick":1}\n{"tick":1}\n',
      logText([note(9, 'WP01', { note: 'é' })]),
    ].join('');
    expect(merge(odd, odd, '')).toBe(odd);
  });

  it.each([
    ['plain', `${a}<<<<<<< HEAD\n${c}=======\n${b}>>>>>>> other\n${d}`],
    ['diff3', `<<<<<<< HEAD\n${c}||||||| base\n${a}=======\n${b}>>>>>>> other\n${d}`],
    [
      'nested',
      `<<<<<<< a\n<<<<<<<<< b\n${a}=========\n${b}>>>>>>>>> c\n=======\n${c}>>>>>>> d\n${d}`,
    ],
  ])('resolves a %s conflict', (_, text) => {
    expect(merge(text)).toBe(a + b + c + d);
  });

  it('reads a BOM, blank lines and a missing last line end, and keeps CRLF when every log has it', () => {
    const crlf = (text) => text.replaceAll('\n', '\r\n');
    expect(merge(`\uFEFF${a}\n\n${b.trim()}`, crlf(c))).toBe(a + b + c);
    expect(merge('', crlf(a), crlf(b))).toBe(crlf(a + b));
    expect(merge()).toBe('');
  });

  it('reads the padding that parseEventLog reads, and drops a BOM below a marker', () => {
    expect(merge(`<<<<<<< a\n\uFEFF${a}${b}=======\n${a}${c} >>>>>>> b\n`)).toBe(a + b + c);
    expect(merge(`\u00a0${a}`, `\u00a0\u00a0${a}`)).toBe(`\u00a0${a}`);
  });

  it('takes two spellings of one row as one, and refuses two values', () => {
    const spaced = a.replaceAll('":', '": ');
    expect([merge(a, spaced), merge(spaced, a)]).toEqual([spaced, spaced]);
    expect(errorOf(mergeEventLogs([a, b + row(1, { reason: null })]))).toMatchObject({
      code: 'conflicting-event',
      eventId: eventId(1),
      input: 1,
      line: 2,
    });
  });

  it.each([
    [[a, `${b}{"actor":`], { code: 'invalid-json', input: 1, line: 2 }],
    [['[]'], { code: 'not-an-object', input: 0, line: 1 }],
    [[a, null], { code: 'input-not-text', input: 1 }],
    [a, { code: 'input-not-text' }],
    [Array(1), { code: 'input-not-text', input: 0 }],
  ])('refuses what is no log: %#', (texts, error) => {
    expect(errorOf(mergeEventLogs(texts))).toMatchObject(error);
  });

  const pool = Array.from({ length: 12 }, (_, index) =>
    row(index, { at: `2026-01-0${1 + ((index * 5) % 4)}` }),
  );
  const logs = fc.array(
    fc.shuffledSubarray(pool).map((rows) => rows.join('')),
    { maxLength: 4 },
  );

  it('loses no row, ignores the order of its inputs, and changes nothing the second time', () => {
    fc.assert(
      fc.property(logs, (texts) => {
        const merged = merge(...texts);
        expect(linesOf(merged).sort()).toEqual([...new Set(texts.flatMap(linesOf))].sort());
        expect(merge(...texts.toReversed())).toBe(merged);
        for (const again of [[], texts, texts.slice(1)])
          expect(merge(merged, ...again)).toBe(merged);
      }),
    );
  });

  it('keeps the order of every log when they agree', () => {
    const agreeing = fc
      .shuffledSubarray(pool)
      .chain((order) => fc.array(fc.subarray(order), { maxLength: 4 }));
    fc.assert(
      fc.property(agreeing, (sides) => {
        const merged = linesOf(merge(...sides.map((rows) => rows.join('')))).map(
          (line) => `${line}\n`,
        );
        for (const rows of sides)
          expect(merged.filter((line) => rows.includes(line))).toEqual(rows);
      }),
    );
  });
});
