// Asks the real OpenSpec CLI for the same counts, and whether it accepts a change that we wrote to.
// Usage: npm run check:openspec -- [OpenSpec project...]
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { advanceChange, answerChange, escalateChange, readOpenSpecBoard } from 'worklanes/node';
import { must } from './support/results.js';
import { scratch, type Tree } from './support/scratch.js';
import { PROJECT, run } from './support/tarball.js';

Object.assign(process.env, {
  OPENSPEC_TELEMETRY: '0',
  DO_NOT_TRACK: '1',
  XDG_CONFIG_HOME: scratch(),
  XDG_DATA_HOME: scratch(),
});

const openspec = (root: string, ...args: string[]): unknown =>
  JSON.parse(run(root, join(PROJECT, 'node_modules/.bin/openspec'), ...args, '--json'));

async function compare(root: string): Promise<number> {
  const { changes: theirs } = openspec(root, 'list') as {
    changes: { name: string; totalTasks: number; completedTasks: number }[];
  };
  const ours = must(await readOpenSpecBoard(root)).changes.filter(({ archived }) => !archived);
  assert.notEqual(ours.length, 0);
  assert.deepEqual(
    Object.fromEntries(ours.map(({ id, tasks }) => [id, tasks])),
    Object.fromEntries(
      theirs.map(({ name, totalTasks, completedTasks }) => [
        name,
        { total: totalTasks, completed: completedTasks },
      ]),
    ),
  );
  return ours.length;
}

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
  ...process.argv.slice(2),
];
let compared = 0;
for (const root of roots) compared += await compare(root);

const root = scratch({ 'openspec/changes/c/tasks.md': '- [x] Saw\n- [ ] Glue\n' });
for (const write of [
  () => advanceChange(root, 'c'),
  () => escalateChange(root, 'c', { question: 'Oak?' }),
  () => answerChange(root, 'c', { answer: 'Oak.' }),
]) {
  must(await write());
  assert.equal(
    (openspec(root, 'status', '--change', 'c') as { schemaName: string }).schemaName,
    'spec-driven',
  );
}
console.log(
  `OpenSpec gives the same counts for ${compared} changes, and accepts a change after each kind of write.`,
);
