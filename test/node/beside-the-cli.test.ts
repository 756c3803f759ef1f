import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { workspaceOf } from 'worklanes';
import { readMission } from 'worklanes/node';
import { git, logText, move, must, scratchMission, writeTree } from '../support/index.js';

const NAME = '001-demo-01KQQSCW';
const BRANCH = `kitty/mission-${NAME}`;
const FOLDER = `kitty-specs/${NAME}`;

async function firstWorkspace(directory: string) {
  writeTree(directory, {
    'lanes.json': JSON.stringify({ lanes: [{ lane_id: 'lane-a', wp_ids: ['WP01'] }] }),
  });
  const workspace = workspaceOf(must(await readMission(directory)), 'WP01');
  if (!workspace) throw new Error('WP01 has no workspace.');
  return workspace;
}

describe("a workspace's sparse checkout", () => {
  it('leaves out the log and status.json, in the spelling that `spec-kitty merge` accepts', async () => {
    const { root, directory } = scratchMission([{ id: 'WP01', lane: 'planned' }], {
      meta: { coordination_branch: BRANCH },
    });
    const coordination = join(root, '.worktrees', `${NAME}-coord`);
    git(root, 'worktree', 'add', '--quiet', '-b', BRANCH, coordination);
    writeTree(join(coordination, FOLDER), {
      'status.events.jsonl': logText([move(1, 'WP01', 'genesis', 'planned')]),
      'status.json': '{}',
      'notes.md': 'Stays.',
    });
    git(coordination, 'add', '--all');
    git(coordination, 'commit', '--quiet', '--message=Coordinate');

    const { path, branch, parent, sparsePatterns } = await firstWorkspace(directory);
    expect(sparsePatterns).toEqual([
      '/*',
      `!${FOLDER}/status.events.jsonl`,
      `!${FOLDER}/status.json`,
    ]);

    git(root, 'worktree', 'add', '--quiet', '-b', branch, path, parent);
    git(join(root, path), 'sparse-checkout', 'set', '--no-cone', ...sparsePatterns);
    expect(readdirSync(join(root, path, FOLDER))).toEqual(['notes.md']);
  });

  it('has no patterns in an uncoordinated mission', async () => {
    const { directory } = scratchMission([{ id: 'WP01', lane: 'planned' }]);
    expect((await firstWorkspace(directory)).sparsePatterns).toEqual([]);
  });
});
