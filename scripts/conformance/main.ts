// Checks the library against real Spec Kitty and OpenSpec data.
// Usage: npm run conformance -- <corpus>
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { readOpenSpecBoard } from 'worklanes/node';
import { must } from '../support/results.js';
import { checkMergesAndFindings } from './checks.js';
import { printDiagnostics } from './diagnostics.js';
import { checkMissions } from './missions.js';
import { checkOpenSpecDocuments } from './openspec.js';
import { checkProfiles } from './profiles.js';
import { checkReviews } from './reviews.js';
import { Tally } from './tally.js';
import { checkVersion4 } from './version-4.js';
import { checkViews } from './views.js';

const corpus = process.argv[2];
if (corpus === undefined) {
  console.error('Usage: npm run conformance -- <corpus>');
  process.exit(2);
}

const tally = new Tally(realpathSync(corpus));
await checkMissions(tally);
await checkVersion4(tally);
await checkViews(tally);
await checkMergesAndFindings(tally);
await checkProfiles(tally);
await checkReviews(tally);

const { changes } = must(await readOpenSpecBoard(join(corpus, 'openspec')));
tally.check(
  'OpenSpec changes',
  tally.expected('openspec-changes').map(([folder, expected]) => {
    const { id, archived, tasks, phase } =
      changes.find(({ directory }) => directory.endsWith(folder)) ?? {};
    return [folder, { id, archived, ...tasks, phase }, expected];
  }),
);

await checkOpenSpecDocuments(tally);

await printDiagnostics(tally);

console.log(`conformance: ${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed > 0 ? 1 : 0;
