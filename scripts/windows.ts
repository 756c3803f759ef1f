// Runs the packed library on Windows builds of Node and Python, under Wine. Needs wine and micromamba.
// No git runs there, so the repository is made here and nothing is committed.
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { scratchMission } from './support/scratch.js';
import { consumer, pack, PROJECT } from './support/tarball.js';
import { PROJECT_FILES, WP_IDS } from './windows/sample.js';
import { windowsNode, windowsPython } from './windows/toolchain.js';
import { runUnderWine, windowsPath } from './windows/wine.js';

const installed = consumer(pack(), '--os=win32', '--cpu=x64', '--ignore-scripts');
buildSync({
  entryPoints: ['main.ts', 'writer.ts', 'peer.py'].map((name) =>
    join(PROJECT, 'scripts/windows/suite', name),
  ),
  outdir: installed,
  outExtension: { '.js': '.mjs' },
  loader: { '.py': 'copy' },
  bundle: true,
  format: 'esm',
  platform: 'node',
  external: ['worklanes'],
  // The project's own settings would resolve `worklanes` to its source.
  tsconfigRaw: {},
});

const { root } = scratchMission(
  WP_IDS.map((id) => ({ id, lane: 'planned' })),
  { tree: PROJECT_FILES },
);
const python = windowsPython();
process.exitCode = runUnderWine(windowsNode(), [windowsPath(join(installed, 'main.mjs'))], {
  SAMPLE_PROJECT: windowsPath(root),
  PYTHON: windowsPath(python.program),
  PYTHONPATH: windowsPath(python.packages),
});
