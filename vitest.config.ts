import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = fileURLToPath(new URL('src', import.meta.url));

export default defineConfig(({ mode }) => ({
  resolve: {
    alias: [
      { find: /^worklanes$/, replacement: `${source}/index.ts` },
      { find: /^worklanes\/(\w+)$/, replacement: `${source}/$1/index.ts` },
    ],
  },
  test: {
    include: ['test/**/*.test.ts'],
    exclude: mode === 'tables' ? [] : ['test/tables/**'],
    // Most of the time goes to waiting for git, for hooks and for watchers.
    maxWorkers: 4,
    hookTimeout: 120_000,
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 120_000,
    typecheck: { enabled: true, include: ['test/**/*.test-d.ts'], tsconfig: 'test/tsconfig.json' },
    coverage: {
      include: ['src/**'],
      reporter: ['text-summary', 'json'],
      thresholds: { lines: 95, branches: 95 },
    },
  },
}));
