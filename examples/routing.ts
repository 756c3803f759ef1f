// Picks an implementer and a reviewer for the next work package of the sample project.
import { join } from 'node:path';
import { boardOf, parseAgentAssignment, rankProfiles, Role } from 'worklanes';
import { loadProfiles, readMission } from 'worklanes/node';
import { orExit, SAMPLE } from './support.js';

const catalog = orExit(await loadProfiles(SAMPLE));
for (const { message } of [...catalog.errors, ...catalog.diagnostics]) console.log(`! ${message}`);

const [wp] = boardOf(
  orExit(await readMission(join(SAMPLE, 'kitty-specs', '001-garden-shed'))),
).ready;
if (!wp) throw new Error('No work package is ready.');

for (const role of [Role.Implementer, Role.Reviewer]) {
  const ranking = orExit(
    rankProfiles(catalog, {
      requiredRole: role,
      language: 'python',
      filePaths: wp.metadata?.ownedFiles,
    }),
  );
  console.log(`\n${wp.id} ${wp.title}: ${role}`);
  for (const { profile, score, terms } of ranking) {
    const why = Object.entries(terms)
      .filter(([, value]) => value > 0)
      .map((term) => term.join(' '));
    console.log(`  ${score.toFixed(2)}  ${profile.profileId.padEnd(14)} ${why.join(', ')}`);
  }
  const best = ranking[0]?.profile;
  const assignment = orExit(
    parseAgentAssignment({ tool: 'claude', model: best?.model, profileId: best?.profileId, role }),
  );
  console.log(`  ${JSON.stringify(assignment)}`);
}
