import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { defineConfig } from 'vitest/config';

const root = fileURLToPath(new URL('.', import.meta.url));

// Schemas and refusals are built on first use. If a test built them, Stryker would try their
// mutants on that test alone.
const contents = `
  export * from './src/index.ts';
  import * as core from './src/index.ts';
  import { checkRequest } from './src/write/validate.ts';
  checkRequest({});
  core.checkTransition('in_progress', 'for_review');
  for (const name of ['lane', 'wpState', 'transition', 'transitionTable'])
    core[name + 'Schema'].safeParse(null);
`;

// Stryker loads the library again for every mutant, and one file loads faster than its modules.
const bundle = `${root}.cache/mutation-${process.pid}.mjs`;
buildSync({ stdin: { contents, resolveDir: root }, outfile: bundle, bundle: true, format: 'esm' });

export default defineConfig({
  resolve: { alias: [{ find: /^worklanes$/, replacement: bundle }] },
  test: {
    // Only tests that never wait for git.
    include: [
      'test/{lane,write}/*.test.ts',
      'test/mission/{blockers,decisions,merge-gates}.test.ts',
    ],
    exclude: ['test/write/model.test.ts'],
    isolate: false,
    server: { deps: { external: [bundle] } },
  },
});
