// Uses the package as its users get it: from the tarball and from git, in empty projects.
import { pathToFileURL } from 'node:url';
import { checkBundles } from './package/bundles.js';
import { checkNext } from './package/next.js';
import { checkRuns } from './package/runs.js';
import { checkTypes } from './package/types.js';
import { checkZod } from './package/zod.js';
import { consumer, pack, PROJECT, run } from './support/tarball.js';

const tarball = pack();
run(PROJECT, 'npx', 'publint', 'run', '--strict', tarball);
run(PROJECT, 'npx', 'attw', tarball);
console.log('publint and attw: no problems');
const installed = consumer(tarball);
checkRuns('Tarball', installed);
checkRuns('Tarball without koffi', consumer(tarball, '--omit=optional'), 'lock-unavailable');
checkRuns('Git URL', consumer(`git+${pathToFileURL(PROJECT).href.replace(/\/$/, '')}`));
for (const version of ['5.5', '6', '7']) checkTypes(tarball, version);
for (const version of ['4.0', '4.3', '4']) checkZod(tarball, version);
checkBundles(installed);
checkNext(tarball);
