import js from '@eslint/js';
import { Linter } from 'eslint';
import worklanes from 'worklanes/eslint';
import { thirdPartyCode } from '../scripts/support/third-party.js';
import { verdict } from './measure.js';

export function benchLint(): void {
  const files = thirdPartyCode();
  const base = [js.configs.recommended, { linterOptions: { noInlineConfig: true } }];
  const sides = [[...base, worklanes.configs.recommended], base].map((config) => ({
    config,
    linter: new Linter(),
    best: files.map(() => Infinity),
  }));
  // A whole run varies by more than the rule costs, so the sides take turns file by file, and each file's best time counts.
  for (let round = 0; round < 6; round++) {
    files.forEach(({ file, text }, index) => {
      for (const { config, linter, best } of round % 2 ? sides : sides.toReversed()) {
        const start = performance.now();
        linter.verify(text, config, file);
        best[index] = Math.min(best[index] ?? Infinity, performance.now() - start);
      }
    });
  }
  const totals = sides.map(({ best }) => best.reduce((sum, ms) => sum + ms));
  verdict(
    `Linting ${files.length} files of ESLint and zod with \`no-raw-lane\``,
    'without it',
    totals,
    { atMost: 1.05 },
  );
}
