import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ESLint } from 'eslint';
import ts from 'typescript';
import tseslint from 'typescript-eslint';
import { describe, expect, it } from 'vitest';
import worklanes from 'worklanes/eslint';
import { consumerSuite } from '../support/consumer-suite.js';

// Inside the project, so that `worklanes` resolves.
const copy = resolve('.cache/fixed-consumers');
rmSync(copy, { recursive: true, force: true });
mkdirSync(copy, { recursive: true });
for (const name of ['before', 'after', 'before.ts', 'card.ts'])
  cpSync(join('examples/migration', name), join(copy, name), { recursive: true });
writeFileSync(
  join(copy, 'typed.ts'),
  "import type { Lane } from 'worklanes';\nexport const isLast = (to: Lane) => (to satisfies string) === 'done';\n",
);

const { options } = ts.parseJsonConfigFileContent(
  ts.readConfigFile('tsconfig.json', ts.sys.readFile).config,
  ts.sys,
  resolve('.'),
);
const compile = () =>
  ts.createProgram(
    readdirSync(copy, { recursive: true })
      .filter((name) => name.endsWith('.ts'))
      .map((name) => join(copy, name)),
    options,
  );
const eslint = (fix, parserOptions = {}) =>
  new ESLint({
    cwd: copy,
    fix,
    overrideConfigFile: true,
    overrideConfig: [
      worklanes.configs.recommended,
      { files: ['**/*.ts'], languageOptions: { parser: tseslint.parser, parserOptions } },
    ],
  });
const reported = async (linter, pattern) =>
  (await linter.lintFiles(pattern)).map(({ messages }) => messages.length > 0);

const typed = { programs: [compile()] };
const results = {
  before: [await reported(eslint(false), 'before'), await reported(eslint(false, typed), 'before')],
  after: [await reported(eslint(false), 'after'), await reported(eslint(false, typed), 'after')],
  byType: [
    await reported(eslint(false), 'typed.ts'),
    await reported(eslint(false, typed), 'typed.ts'),
  ],
};
// Each pass of fixes needs fresh types, which a ready-made program cannot give.
writeFileSync(
  join(copy, 'tsconfig.json'),
  JSON.stringify({ extends: resolve('tsconfig.json'), include: ['.'] }),
);
const fixes = await eslint(true, { projectService: true, tsconfigRootDir: copy }).lintFiles(
  'before',
);
await ESLint.outputFixes(fixes);

it('reports every consumer before its migration and none after, with or without types', () => {
  expect(results.before.flat()).toEqual(Array(14).fill(true));
  expect(results.after.flat()).toEqual(Array(16).fill(false));
});

it('knows a lane by its type when it has types', () => {
  expect(results.byType.flat()).toEqual([false, true]);
});

describe('the automatically fixed consumers', async () => {
  it('type-check', () => {
    expect(fixes.filter(({ output }) => output).length).toBeGreaterThanOrEqual(4);
    expect(ts.getPreEmitDiagnostics(compile()).map(({ messageText }) => messageText)).toEqual([]);
  });

  consumerSuite(await import(join(copy, 'before.ts')));
});
