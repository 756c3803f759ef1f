// Prints the figures behind docs/performance.md, measured on the built package.
// Usage: npm run bench -- [--corpus <folder>] [section...]
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { scratch } from '../scripts/support/scratch.js';
import { PROJECT } from '../scripts/support/tarball.js';
import { benchBundle } from './bundle.js';
import { benchFeatures } from './features.js';
import { generatedProject, repeatMissions } from './inputs.js';
import { benchLint } from './lint.js';
import { table } from './measure.js';
import { benchOpenSpec, benchWatchOpenSpec, openSpecRoot } from './openspec.js';
import { benchStoredCache } from './overviews.js';
import { benchProject, benchReplay, benchStartup } from './reading.js';
import { benchTransitions } from './transitions.js';
import { benchViews } from './views.js';
import { benchWrite } from './writing.js';

const { values, positionals } = parseArgs({
  options: { corpus: { type: 'string', default: '../shared/corpus' } },
  allowPositionals: true,
});
const wants = (section: string) => positionals.length === 0 || positionals.includes(section);

function copyOfCorpus(folder: string): [name: string, root: string][] {
  if (!existsSync(join(values.corpus, folder))) return [];
  const root = scratch();
  cpSync(join(values.corpus, folder), root, { recursive: true });
  execFileSync('chmod', ['-R', 'u+w', root]);
  return [['corpus', root]];
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model ?? 'unknown CPU'}`);
const projects = [
  ...copyOfCorpus('spec-kitty'),
  ['960 generated missions', generatedProject(960)] as const,
];

table('Targets', 'Work', 'worklanes', 'Beside', 'Result', 'Target');
if (wants('replay')) for (const [name, root] of projects) benchReplay(root, name);
if (wants('project')) for (const [name, root] of projects) await benchProject(root, name);
if (wants('overviews')) {
  for (const [, root] of copyOfCorpus('spec-kitty'))
    await benchStoredCache(repeatMissions(root, 400), '400 missions of the corpus');
  await benchStoredCache(generatedProject(400), '400 generated missions');
}
if (wants('write')) await benchWrite();
if (wants('transitions')) await benchTransitions();
if (wants('startup')) await benchStartup(join(generatedProject(1), 'kitty-specs', 'mission-0'));
if (wants('openspec')) {
  for (const [name, root] of [
    ...copyOfCorpus('openspec'),
    ['220 generated changes', openSpecRoot(220)] as const,
  ])
    await benchOpenSpec(root, name);
  await benchWatchOpenSpec(400);
}
if (wants('lint')) benchLint();
if (wants('bundle')) benchBundle();

if (wants('views')) await benchViews(projects);
if (wants('features')) await benchFeatures();
if (wants('memory')) {
  table('Memory, in a heap of 1.5 GB', 'Work', 'Time', 'Heap that the result holds');
  execFileSync(
    process.execPath,
    [
      '--max-old-space-size=1500',
      '--expose-gc',
      ...process.execArgv,
      join(PROJECT, 'bench/memory.ts'),
    ],
    { stdio: 'inherit' },
  );
}
