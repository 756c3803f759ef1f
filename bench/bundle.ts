import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { consumer, pack, PROJECT } from '../scripts/support/tarball.js';
import { row } from './measure.js';

function gzippedKilobytes(resolveDir: string, contents: string): number {
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir },
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  return gzipSync(outputFiles[0]?.contents ?? '').length / 1000;
}

export function benchBundle(): void {
  const installed = consumer(pack());
  const ours = gzippedKilobytes(
    installed,
    "export { Lane, parseLane, wpStateFor, checkTransition } from 'worklanes';",
  );
  const peer = gzippedKilobytes(PROJECT, "export { createMachine, createActor } from 'xstate';");
  row(
    'Gzipped bundle of the lane functions',
    `${ours.toFixed(2)} kB`,
    `XState, ${peer.toFixed(1)} kB`,
    `${(peer / ours).toFixed(1)}× smaller`,
    `at most 4 kB: ${ours <= 4 ? 'met' : 'missed'}`,
  );
  for (const name of ['strangle', 'resolveLaneAlias']) {
    const size = gzippedKilobytes(installed, `export { ${name} } from 'worklanes/legacy';`);
    const verdict = `at most 5 kB: ${size <= 5 ? 'met' : 'missed'}`;
    row(`Gzipped bundle of \`${name}\``, `${size.toFixed(2)} kB`, '', '', verdict);
  }
}
