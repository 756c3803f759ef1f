import { execFileSync, spawnSync } from 'node:child_process';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  git,
  logText,
  missionFiles,
  move,
  scratch,
  scratchRepository,
  under,
  writeTree,
} from './index.js';

export const FOLDER = 'shed-01KQQSCW';
export const BRANCH = `kitty/mission-${FOLDER}`;
export const PATH = `kitty-specs/${FOLDER}`;
export const LOG = `${PATH}/status.events.jsonl`;

const SEEDS = [move(0, 'WP01', 'genesis', 'planned'), move(1, 'WP02', 'genesis', 'planned')];
export const STALE = logText(SEEDS);
export const LIVE = logText([...SEEDS, move(2, 'WP01', 'planned', 'claimed')]);

export const TOPOLOGIES = {
  'flat 3.2': { topology: 'lanes' },
  'coordinated 3.2': { coordination_branch: BRANCH, topology: 'coord' },
  'single branch 4.x': {
    mission_branch: BRANCH,
    topology: 'single_branch',
    topology_source: 'default',
  },
  'coordinated 4.x': {
    mission_branch: BRANCH,
    coordination_branch: BRANCH,
    topology: 'lanes_with_coord',
    topology_source: 'default',
  },
};

export function commit(checkout, tree) {
  writeTree(checkout, tree);
  git(checkout, 'add', '--all');
  git(checkout, 'commit', '--quiet', '--allow-empty', '--message=Work');
}

/** Takes an object out of the repository, as if it was never fetched. Gives the way to fetch it. */
export function withhold(root, name) {
  const id = git(root, 'rev-parse', name);
  const file = join(root, '.git/objects', id.slice(0, 2), id.slice(2));
  renameSync(file, `${file}.away`);
  return () => renameSync(`${file}.away`, file);
}

export const planFiles = (meta, log) =>
  under(PATH, {
    ...missionFiles([{ id: 'WP01' }, { id: 'WP02' }], {
      mission_slug: FOLDER,
      target_branch: 'work',
      ...meta,
    }),
    'status.events.jsonl': log,
  });

const origin = () =>
  scratchRepository({ '.gitignore': '.worktrees\n', '.kittify/config.yaml': '' });

export function identify(checkout) {
  git(checkout, 'config', 'user.name', 'Scratch');
  git(checkout, 'config', 'user.email', 'scratch@example.invalid');
  git(checkout, 'config', 'commit.gpgsign', 'false');
  return checkout;
}

function clone(...options) {
  const path = join(scratch(), "it's here");
  git(scratch(), 'clone', '--quiet', ...options, origin(), path);
  git(path, 'remote', 'remove', 'origin');
  return identify(path);
}

const hasReftable = spawnSync('git', ['init', '--ref-format=reftable', scratch()]).status === 0;

/** Each makes a repository, and gives the checkout that has the branch `work`. */
export const REPOSITORIES = {
  plain: origin,
  bare: () => {
    const main = join(scratch(), 'work');
    git(clone('--bare'), 'worktree', 'add', '--quiet', main, 'work');
    return main;
  },
  submodule: () => {
    const parent = scratchRepository({});
    git(
      parent,
      '-c',
      'protocol.file.allow=always',
      'submodule',
      '--quiet',
      'add',
      origin(),
      'inner',
    );
    git(join(parent, 'inner'), 'remote', 'remove', 'origin');
    return identify(join(parent, 'inner'));
  },
  'separate git directory': () => clone(`--separate-git-dir=${join(scratch(), 'store')}`),
  ...(hasReftable && { reftable: () => clone('--ref-format=reftable') }),
};

/** A running mission whose live log says that WP01 is claimed. Every other copy is stale. */
export function runningMission(topology, repository = 'plain') {
  const main = REPOSITORIES[repository]();
  const meta = TOPOLOGIES[topology];
  const [lane, own] = ['lane-a', 'coord'].map((end) =>
    join(main, '.worktrees', `${FOLDER}-${end}`),
  );
  const isFlat = topology === 'flat 3.2';
  if (!meta.mission_branch) commit(main, planFiles(meta, STALE));
  git(main, 'worktree', 'add', '--quiet', '-b', BRANCH, own);
  if (meta.mission_branch) commit(own, planFiles(meta, STALE));
  git(main, 'worktree', 'add', '--quiet', '-b', `${BRANCH}-lane-a`, lane, BRANCH);
  commit(isFlat ? main : own, { [LOG]: LIVE });
  const removeWorktree = () => git(main, 'worktree', 'remove', '--force', own);
  const removeFolder = () => rmSync(join(own, PATH), { recursive: true });
  return { main, lane, own, meta, removeWorktree, removeFolder };
}

export function runRemedy({ remedy }, cwd = scratch()) {
  execFileSync('sh', ['-c', remedy], { cwd, stdio: 'pipe' });
}
