// Uses the package as its users get it: from the tarball and from git, in empty projects.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { scratchMission, writeTree } from './support/scratch.js';
import { consumer, pack, PROJECT, run } from './support/tarball.js';

const PROGRAM = `
  const [directory] = process.argv.slice(2);
  (async () => {
    const mission = (await node.readMission(directory))._unsafeUnwrap();
    const moved = await node.moveWorkPackage(directory, { wpId: 'WP01', to: core.Lane.Claimed, actor: 'ann' });
    console.log(core.nextStep(mission).kind, moved.isOk() ? 'moved' : moved.error.code, legacy.resolveLaneAlias('doing'),
      openspec.Phase.Done, lease.parseLease('').isErr(), Object.keys(eslint.rules).length, z.object({ lane: core.laneSchema }).parse({ lane: 'Done' }).lane);
  })();`;

const MODULES = Object.entries({
  core: 'worklanes',
  ...Object.fromEntries(
    ['node', 'legacy', 'openspec', 'lease', 'eslint'].map((name) => [name, `worklanes/${name}`]),
  ),
  z: 'zod',
});
const IMPORTS = MODULES.map(
  ([name, specifier]) => `import * as ${name} from '${specifier}';\n`,
).join('');

function checkRuns(label: string, root: string, write = 'moved'): void {
  writeTree(root, {
    'use.mjs': IMPORTS + PROGRAM,
    'use.cjs':
      MODULES.map(([name, specifier]) => `const ${name} = require('${specifier}');\n`).join('') +
      PROGRAM,
  });
  for (const file of ['use.mjs', 'use.cjs']) {
    const { directory } = scratchMission([{ id: 'WP01', lane: 'planned' }]);
    assert.equal(
      run(root, process.execPath, file, directory),
      `implement ${write} in_progress done true 2 done\n`,
    );
  }
  console.log(`${label}: runs from ESM and CommonJS`);
}

const TYPED = `${IMPORTS}
  export const lane: core.Lane = z.object({ lane: core.laneSchema }).parse({}).lane;
  export const first = node.readMission('.').map(({ workPackages }) => workPackages.map((wp): core.WPState => core.wpStateFor(wp.lane)));
  export const others = [legacy.toLane('done') === lane, openspec.Phase.Done, lease.parseLease(''), eslint.configs.recommended];
  core.transition(core.Lane.Planned, core.Lane.Claimed, { actor: 'ann' });
  // @ts-expect-error -- a claim needs an actor
  core.transition(core.Lane.Planned, core.Lane.Claimed, {});
  // @ts-expect-error -- a raw string is no lane
  core.wpStateFor('done');`;

function checkTypes(tarball: string, version: string): void {
  const root = consumer(tarball, `typescript@${version}`, 'eslint@9');
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: 'node16',
    target: 'es2022',
    types: [],
  };
  writeTree(root, {
    'use.mts': TYPED,
    'use.cts': TYPED,
    'tsconfig.json': JSON.stringify({ compilerOptions }),
  });
  run(root, join(root, 'node_modules/.bin/tsc'));
  console.log(`TypeScript ${version}: a consumer type-checks, without skipLibCheck`);
}

const tarball = pack();
run(PROJECT, 'npx', 'publint', 'run', '--strict', tarball);
run(PROJECT, 'npx', 'attw', tarball);
console.log('publint and attw: no problems');
checkRuns('Tarball', consumer(tarball));
checkRuns('Tarball without koffi', consumer(tarball, '--omit=optional'), 'lock-unavailable');
checkRuns('Git URL', consumer(`git+${pathToFileURL(PROJECT).href.replace(/\/$/, '')}`));
for (const version of ['5.5', '6', '7']) checkTypes(tarball, version);
