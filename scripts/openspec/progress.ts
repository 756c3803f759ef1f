import assert from 'node:assert/strict';
import { readChange, readOpenSpecBoard } from 'worklanes/node';
import { must } from '../support/results.js';
import { inPairs, openspec } from './cli.js';

async function openChangesIn(root: string) {
  const changes = must(await readOpenSpecBoard(root)).changes.filter(({ archived }) => !archived);
  assert.notEqual(changes.length, 0);
  return changes;
}

/** Gives how many changes were compared. */
export async function compareCounts(root: string): Promise<number> {
  const { changes: theirs } = (await openspec(root, 'list')).output as {
    changes: { name: string; totalTasks: number; completedTasks: number }[];
  };
  const ours = await openChangesIn(root);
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

/** Compares artifacts and the apply state, and gives for how many changes. */
export async function compareStates(root: string): Promise<number> {
  const { changes: theirs } = (await openspec(root, 'status', '--all')).output as {
    changes: {
      changeName: string;
      artifacts: { id: string; status: string; missingDeps?: string[] }[];
    }[];
  };
  const ours = await openChangesIn(root);
  await inPairs(ours, async ({ id: name }) => {
    const { change, applyState } = must(await readChange(root, name));
    const { output } = await openspec(root, 'instructions', 'apply', '--change', name);
    assert.deepEqual(
      [name, applyState, change.artifacts.map(({ id, status, missing }) => [id, status, missing])],
      [
        name,
        (output as { state: string }).state,
        theirs
          .find(({ changeName }) => changeName === name)
          ?.artifacts.map(({ id, status, missingDeps = [] }) => [id, status, missingDeps]),
      ],
    );
  });
  return ours.length;
}
