import { Linter } from 'eslint';
import { expect, it } from 'vitest';
import worklanes from 'worklanes/eslint';
import { thirdPartyCode } from '../../scripts/support/third-party.js';

it("reports nothing in ESLint's and zod's own code", () => {
  const files = thirdPartyCode();
  const config = [worklanes.configs.migrated, { linterOptions: { noInlineConfig: true } }];
  const linter = new Linter();
  expect(files.length).toBeGreaterThan(400);
  expect(
    files
      .flatMap(({ file, text }) => linter.verify(text, config, file))
      .filter(({ severity }) => severity === 2),
  ).toEqual([]);
});
