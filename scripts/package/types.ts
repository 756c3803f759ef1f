import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeTree } from '../support/scratch.js';
import { consumer, run } from '../support/tarball.js';
import { IMPORTS } from './entries.js';

const TYPED = `${IMPORTS}
  export const lane: core.Lane = z.object({ lane: core.laneSchema }).parse({}).lane;
  export const first = node.readMission('.').map(({ workPackages }) => workPackages.map((wp): core.WPState => core.wpStateFor(wp.lane)));
  export const others = [legacy.toLane('done') === lane, openspec.Phase.Done, lease.parseLease(''), eslint.configs.recommended];
  core.transition(core.Lane.Planned, core.Lane.Claimed, { actor: 'ann' });
  // @ts-expect-error -- a claim needs an actor
  core.transition(core.Lane.Planned, core.Lane.Claimed, {});
  // @ts-expect-error -- a raw string is no lane
  core.wpStateFor('done');`;

const PROMISES = readFileSync(new URL('promises.ts', import.meta.url), 'utf8');

/** Values that CommonJS code makes must pass for the same types in ESM code. */
const ACROSS_FORMATS = {
  'made.cts': `import * as core from 'worklanes';
    export const state = core.wpStateFor(core.Lane.Done);
    export declare const values: [core.WPId, core.Instant, core.ReviewCycle, core.AgentProfile, core.Transition];`,
  'taken.mts': `import * as core from 'worklanes';
    import { state, values } from './made.cjs';
    export const same: [core.WPState, core.WPId, core.Instant, core.ReviewCycle, core.AgentProfile, core.Transition] = [state, ...values];`,
};

export function checkTypes(tarball: string, version: string): void {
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
    'promises.mts': PROMISES,
    'promises.cts': PROMISES,
    ...ACROSS_FORMATS,
    'tsconfig.json': JSON.stringify({ compilerOptions }),
  });
  run(root, join(root, 'node_modules/.bin/tsc'));
  writeTree(root, {
    'wrong.mts':
      "import { Lane, transition } from 'worklanes'; transition(Lane.Approved, Lane.Done, { actor: 'ann' });",
  });
  const { stdout } = spawnSync(join(root, 'node_modules/.bin/tsc'), {
    cwd: root,
    encoding: 'utf8',
  });
  assert.match(stdout, /'evidence' is missing/);
  assert.doesNotMatch(stdout, /'force'/);
  console.log(`TypeScript ${version}: a consumer type-checks, without skipLibCheck`);
}
