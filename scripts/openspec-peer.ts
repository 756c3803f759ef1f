// Asks the real OpenSpec CLI for the same counts and states, whether it archives the changes that
// have no blockers, and whether it accepts a change that we wrote to.
// Usage: npm run check:openspec -- [OpenSpec project...]
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { advanceChange, answerChange, escalateChange } from 'worklanes/node';
import { compareArchiving } from './openspec/archive.js';
import { inPairs, openspec } from './openspec/cli.js';
import { compareCounts, compareStates } from './openspec/progress.js';
import { must } from './support/results.js';
import { scratch, under, type Tree } from './support/scratch.js';
import { PROJECT } from './support/tarball.js';

const projects = process.argv.slice(2);

const vectors = JSON.parse(
  readFileSync(join(PROJECT, 'test/vectors/task-checkboxes.json'), 'utf8'),
) as {
  cases: { name: string; input: string }[];
  trees: { files: Tree }[];
};
const roots = [
  scratch(
    Object.fromEntries(
      vectors.cases.map(({ name, input }) => [`openspec/changes/${name}/tasks.md`, input]),
    ),
  ),
  ...vectors.trees.map(({ files }) => scratch({ 'openspec/changes/c': null, ...files })),
  ...projects,
];
const counted: number[] = [];
await inPairs(roots, async (root) => void counted.push(await compareCounts(root)));
console.log(`OpenSpec gives the same counts for ${counted.reduce((a, b) => a + b)} changes.`);

const stages = scratch(
  under('openspec/changes', {
    'proposed/proposal.md': '',
    'skipped/.openspec.yaml': 'schema: spec-driven\nskip_specs: true\n',
    'started/tasks.md': '- [x] Saw\n- [ ] Glue\n',
    'finished/tasks.md': '- [x] Saw\n',
  }),
);
let states = 0;
for (const root of [stages, ...projects]) states += await compareStates(root);
console.log(`It gives the same artifacts and apply state for ${states} changes.`);

const { archived, refused } = await compareArchiving(projects);
console.log(
  `It archives the ${archived} changes without blockers, and refuses the ${refused} with.`,
);

const root = scratch({ 'openspec/changes/c/tasks.md': '- [x] Saw\n- [ ] Glue\n' });
for (const write of [
  () => advanceChange(root, 'c'),
  () => escalateChange(root, 'c', { question: 'Oak?' }),
  () => answerChange(root, 'c', { answer: 'Oak.' }),
]) {
  must(await write());
  const { output } = await openspec(root, 'status', '--change', 'c');
  assert.equal((output as { schemaName: string }).schemaName, 'spec-driven');
}
console.log('It accepts a change after each kind of write.');
