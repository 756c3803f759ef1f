import { defineConfig } from 'tsup';

export default defineConfig({
  entry: {
    index: 'src/index.ts',
    node: 'src/node/index.ts',
    openspec: 'src/openspec/index.ts',
    lease: 'src/lease/index.ts',
    legacy: 'src/legacy/index.ts',
    eslint: 'src/eslint/index.ts',
  },
  format: ['esm', 'cjs'],
  target: 'es2022',
  splitting: true,
  external: ['koffi'],
  clean: true,
  removeNodeProtocol: false,
  dts: {
    // type-fest is ESM-only, so its types are inlined for CommonJS consumers.
    resolve: ['type-fest', /^\.\.?\//],
    compilerOptions: { ignoreDeprecations: '6.0' },
  },
});
