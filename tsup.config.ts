import { copyFile } from 'node:fs/promises';
import { defineConfig } from 'tsup';

export default defineConfig({
  entry: {
    index: 'src/index.ts',
    node: 'src/node/index.ts',
    openspec: 'src/openspec/index.ts',
    lease: 'src/lease/index.ts',
    legacy: 'src/legacy/index.ts',
    testing: 'src/testing/index.ts',
    eslint: 'src/eslint/index.ts',
    // Not exported. It gives the lane functions chunks of their own, free of zod and js-yaml.
    lane: 'src/lane/transition.ts',
  },
  format: ['esm', 'cjs'],
  target: 'es2022',
  splitting: true,
  clean: true,
  removeNodeProtocol: false,

  // Node takes longer to load zod's eighty modules than to start. The parts in use are inlined, and
  // the dependency supplies the types, so it can be whichever zod 4 the user has.
  noExternal: ['zod'],
  onSuccess: () => copyFile('node_modules/zod/LICENSE', 'dist/zod.LICENSE'),
  dts: {
    // type-fest is ESM-only, so its types are inlined for CommonJS consumers.
    resolve: ['type-fest', /^\.\.?\//],
    compilerOptions: { ignoreDeprecations: '6.0' },
  },
});
