/** Each entry point, and zod, by the name that a consumer's program gives it. */
export const MODULES = Object.entries({
  core: 'worklanes',
  ...Object.fromEntries(
    ['node', 'legacy', 'openspec', 'lease', 'testing', 'eslint'].map((name) => [
      name,
      `worklanes/${name}`,
    ]),
  ),
  z: 'zod',
});

export const IMPORTS = MODULES.map(
  ([name, specifier]) => `import * as ${name} from '${specifier}';\n`,
).join('');
