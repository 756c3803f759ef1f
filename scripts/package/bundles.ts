import assert from 'node:assert/strict';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { git, scratch, scratchMission, writeTree } from '../support/scratch.js';
import { consumer, run } from '../support/tarball.js';

const PROGRAMS = {
  reader: {
    name: 'readProject',
    body: `readProject(process.argv[2]).then((read) =>
      console.log(read._unsafeUnwrap().missions.flatMap(({ workPackages }) => workPackages.map(({ id, lane }) => id + ' ' + lane)).join()));`,
  },
  writer: {
    name: 'moveWorkPackage',
    body: `moveWorkPackage(process.argv[2], { wpId: 'WP01', to: 'claimed', actor: 'ann' }).then((moved) =>
      console.log(moved.isOk() ? 'moved' : moved.error.code + ': ' + moved.error.message));`,
  },
};

/** `import` takes the package's ESM build into the bundle, and `require` its CommonJS build. */
const VARIANTS = [
  { loadWith: 'import', format: 'esm' },
  { loadWith: 'import', format: 'cjs' },
  { loadWith: 'require', format: 'cjs' },
] as const;

type Variant = (typeof VARIANTS)[number] & { readonly minify: boolean };

function bundle(
  installed: string,
  { name, body }: (typeof PROGRAMS)['reader'],
  { loadWith, format, minify }: Variant,
): string {
  const head =
    loadWith === 'import'
      ? `import { ${name} } from 'worklanes/node';`
      : `const { ${name} } = require('worklanes/node');`;
  const { outputFiles, warnings } = buildSync({
    stdin: { contents: head + body, resolveDir: installed },
    bundle: true,
    platform: 'node',
    format,
    minify,
    write: false,
  });
  assert.deepEqual(warnings, []);
  return outputFiles.map(({ text }) => text).join('');
}

/** Bundles a reader and a writer from a project that has the package, and runs them outside it. */
export function checkBundles(installed: string): void {
  const [bare, withKoffi] = [scratch(), consumer('koffi@3')];
  for (const variant of VARIANTS)
    for (const minify of [false, true]) {
      const file = variant.format === 'esm' ? 'bundle.mjs' : 'bundle.cjs';
      const runIn = (folder: string, code: string, argument: string) =>
        run(folder, process.execPath, join(writeTree(folder, { [file]: code }), file), argument);
      const reader = bundle(installed, PROGRAMS.reader, { ...variant, minify });
      const writer = bundle(installed, PROGRAMS.writer, { ...variant, minify });
      const { root, directory } = scratchMission([{ id: 'WP01', lane: 'planned' }]);

      assert.match(runIn(bare, writer, directory), /^lock-unavailable: .*"npm install koffi"/s);
      assert.equal(git(root, 'status', '--porcelain'), '');
      assert.equal(runIn(bare, reader, root), 'WP01 planned\n');
      assert.equal(runIn(withKoffi, writer, directory), 'moved\n');
      assert.equal(runIn(bare, reader, root), 'WP01 claimed\n');
    }
  console.log('esbuild: a bundle reads anywhere, writes beside koffi, and otherwise asks for it');
}
