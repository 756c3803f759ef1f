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
    'tsconfig.json': JSON.stringify({ compilerOptions }),
  });
  run(root, join(root, 'node_modules/.bin/tsc'));
  console.log(`TypeScript ${version}: a consumer type-checks, without skipLibCheck`);
}
