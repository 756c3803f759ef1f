import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';
import worklanes from 'worklanes/eslint';
import { noImportCycle } from './scripts/lint/no-import-cycle.js';

const BASICS = ['problem', 'text', 'collection', 'schema', 'time', 'format'];

const SPEC_KITTY = [
  ...['lane', 'log', 'agent', 'work-package', 'review', 'mission', 'home', 'write'],
  ...['retrospective', 'view', 'check', 'legacy', 'testing', 'eslint'],
];

/** A folder of `src` may import only from those before it in its own list. */
const ORDERS = [SPEC_KITTY, ['requirement', 'openspec'], ['lease']].map((own) => [
  ...BASICS,
  ...own,
]);

const LAYERS = [...new Set(ORDERS.flat())];

function layerRules(layer) {
  const order = ORDERS.find((names) => names.includes(layer));
  const allowed = order.slice(0, order.indexOf(layer));
  const later = [
    {
      regex: `^\\.\\./(?!(?:${allowed.join('|')})/)`,
      message: 'Imports point one way, and openspec/ and lease/ know nothing of Spec Kitty.',
    },
  ];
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

/** The same holds for the folders of `src/node`. */
const NODE_LAYERS = 'files git repository locate read store write watch check'.split(' ');

/** These handle bytes and processes, so they may use only the basics of the pure code. */
const PLUMBING = ['files', 'git', 'store'];

function nodeLayerRules(layer, index) {
  const earlier = ['\\.\\.', ...NODE_LAYERS.slice(0, index)].join('|');
  const patterns = [{ regex: `^\\.\\./(?!(?:${earlier})/)`, message: 'Imports point one way.' }];
  if (PLUMBING.includes(layer)) {
    const regex = `^\\.\\./(?:\\.\\./(?!(?:${BASICS.join('|')})/)|locate/|read/)`;
    patterns.push({ regex, message: `${layer}/ knows nothing of missions.` });
  }
  return {
    files: [`src/node/${layer}/**`],
    rules: { 'no-restricted-imports': ['error', { patterns }] },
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
      '@typescript-eslint/no-unsafe-class-instance-assignment': 'off',
      'no-console': 'error',
    },
  },
  { files: ['examples/**', 'scripts/**', 'bench/**'], rules: { 'no-console': 'off' } },
  {
    files: ['src/schema/brand.ts'],
    rules: { '@typescript-eslint/no-unnecessary-type-parameters': 'off' },
  },
  { files: ['test/**/*.ts'], extends: [tseslint.configs.disableTypeChecked] },
  LAYERS.map(layerRules),
  NODE_LAYERS.map(nodeLayerRules),
  {
    files: ['src/**'],
    plugins: { local: { rules: { 'no-import-cycle': noImportCycle } } },
    rules: { 'local/no-import-cycle': 'error' },
  },
  {
    files: ['src/**', 'examples/**'],
    ignores: ['src/lane/**', 'examples/migration/before/**'],
    extends: [worklanes.configs.recommended],
  },
  { files: ['examples/migration/after/**'], extends: [worklanes.configs.migrated] },
);
