import fc from 'fast-check';
import { expect, it } from 'vitest';
import { countLines, linesFrom, withoutCR, withoutCRLF } from '../../src/text/lines.js';

const texts = fc.string({ unit: fc.constantFrom('x', '€', '\r', '\n') });

it('changes line ends alike, wherever a piece ends', () => {
  fc.assert(
    fc.property(fc.integer({ min: 65_526, max: 65_536 }), texts, (padding, tail) => {
      const text = 'x'.repeat(padding) + tail;
      expect(withoutCRLF(text).slice(padding)).toBe(tail.replaceAll('\r\n', '\n'));
      expect(withoutCR(text).slice(padding)).toBe(tail.replace(/\r\n?/g, '\n'));
    }),
  );
});

it('gives and counts every line, with or without a last line end', () => {
  fc.assert(
    fc.property(texts, (text) => {
      const plain = withoutCR(text);
      const lines = Array.from(linesFrom(plain), ([line]) => line);
      expect(lines.join('\n')).toBe(plain.replace(/\n$/, ''));
      expect(lines).toHaveLength(countLines(text));
    }),
  );
});
