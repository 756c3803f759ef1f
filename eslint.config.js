import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';
import worklanes from 'worklanes/eslint';

/** A folder of `src` may import only from the folders before it. */
const LAYERS = [
  ...['input', 'lane', 'log', 'agent', 'work-package', 'review', 'mission', 'home', 'write'],
  ...['retrospective', 'openspec', 'lease', 'legacy', 'eslint', 'node'],
];

function layerRules(layer, index) {
  const later = LAYERS.slice(index + 1).map((name) => ({
    regex: `^\\.\\./${name}/`,
    message: 'Imports point one way, toward lane/.',
  }));
  return {
    files: [`src/${layer}/**`],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [...later, { regex: '^node:', message: 'Only src/node touches the system.' }] },
      ],
      'no-restricted-globals': ['error', 'process', 'Buffer', 'performance', 'crypto'],
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "NewExpression[callee.name='Date'][arguments.length=0], MemberExpression[object.name=/^(Date|Math)$/][property.name=/^(now|random)$/]",
          message: 'Pure code takes the time and ids as arguments.',
        },
      ],
    },
  };
}

export default defineConfig(
  globalIgnores(['dist', 'coverage', '.cache', 'test/cases']),
  js.configs.recommended,
  {
    files: ['**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': [
        'error',
        { ignoreArrowShorthand: true, ignoreVoidOperator: true },
      ],
      // A cast is how a parser makes a branded value, and how ESLint's nodes meet typescript-eslint's.
      '@typescript-eslint/no-unsafe-enum-assignment': 'off',
      'no-console': 'error',
    },
  },
  { files: ['examples/**', 'scripts/**', 'bench/**'], rules: { 'no-console': 'off' } },
  { files: ['test/**/*.ts'], extends: [tseslint.configs.disableTypeChecked] },
  LAYERS.slice(0, -1).map(layerRules),
  {
    files: ['src/**', 'examples/**'],
    ignores: ['src/lane/**', 'examples/migration/before/**'],
    extends: [worklanes.configs.recommended],
  },
  { files: ['examples/migration/after/**'], extends: [worklanes.configs.migrated] },
);
