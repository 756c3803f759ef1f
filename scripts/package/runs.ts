import assert from 'node:assert/strict';
import { scratchMission, writeTree } from '../support/scratch.js';
import { run } from '../support/tarball.js';
import { IMPORTS, MODULES } from './entries.js';

const PROGRAM = `
  const [directory] = process.argv.slice(2);
  (async () => {
    const mission = (await node.readMission(directory))._unsafeUnwrap();
    const moved = await node.moveWorkPackage(directory, { wpId: 'WP01', to: core.Lane.Claimed, actor: 'ann' });
    console.log(core.nextStep(mission).kind, moved.isOk() ? 'moved' : moved.error.code, legacy.resolveLaneAlias('doing'),
      openspec.Phase.Done, lease.parseLease('').isErr(), Object.keys(eslint.rules).length, z.object({ lane: core.laneSchema }).parse({ lane: 'Done' }).lane);
  })();`;

export function checkRuns(label: string, root: string, write = 'moved'): void {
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
