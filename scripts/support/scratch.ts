import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { testMissionFiles, type TestWorkPackages } from 'worklanes/testing';
import { MISSION_ID, type Fields, type WPSketch } from './rows.js';

/** Contents by relative path. Null makes an empty folder. */
export type Tree = Readonly<Record<string, string | Buffer | null>>;

const made: string[] = [];

export function removeScratch(): void {
  for (const folder of made.splice(0))
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

process.once('exit', removeScratch);

export function writeTree(root: string, tree: Tree): string {
  for (const [path, content] of Object.entries(tree)) {
    mkdirSync(content === null ? join(root, path) : dirname(join(root, path)), { recursive: true });
    if (content !== null) writeFileSync(join(root, path), content);
  }
  return root;
}

/** A temporary folder that is removed at exit. */
export function scratch(tree: Tree = {}): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'worklanes-')));
  made.push(root);
  return writeTree(root, tree);
}

export const under = (folder: string, tree: Tree): Tree =>
  Object.fromEntries(Object.entries(tree).map(([path, content]) => [`${folder}/${path}`, content]));

export function git(cwd: string, ...args: string[]): string {
  return execFileSync('git', args, {
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
    maxBuffer: Infinity,
  }).trimEnd();
}

/** A temporary repository with the tree committed. */
export function scratchRepository(tree: Tree, branch = 'work'): string {
  const root = scratch(tree);
  git(root, 'init', '--quiet', `--initial-branch=${branch}`);
  const settings =
    '[user]\nname = Scratch\nemail = scratch@example.invalid\n[commit]\ngpgsign = false\n[gc]\nauto = 0\n[core]\nhooksPath = .git/hooks\n';
  writeFileSync(
    join(root, '.git', 'config'),
    settings.replace('.git/hooks', join(root, '.git', 'hooks')),
    { flag: 'a' },
  );
  git(root, 'add', '--all');
  git(root, 'commit', '--quiet', '--allow-empty', '--message=Start');
  return root;
}

export const MISSION_PATH = 'kitty-specs/001-demo';

/** A repository with one mission, made by legal moves and with no `status.json` yet. `ann` holds what is held. */
export function scratchMission(
  wps: readonly WPSketch[],
  options: { meta?: Fields; tree?: Tree; branch?: string } = {},
) {
  const described = wps.map(({ id, lane, deps, subtasks }) => {
    const holder = /^(?:claimed|in_)/.test(lane ?? '') ? 'ann' : undefined;
    return [id, { lane: lane ?? 'planned', dependencies: deps, subtasks, holder }];
  });
  const meta = { mission_id: MISSION_ID, target_branch: 'main', ...options.meta };
  const files = testMissionFiles(Object.fromEntries(described) as TestWorkPackages, {
    folder: '001-demo',
    meta,
  });
  const isUnseeded = wps.every(({ lane }) => !lane);
  const root = scratchRepository(
    {
      ...Object.fromEntries(
        Object.entries(files).filter(([path]) => !path.endsWith('status.json')),
      ),
      ...(isUnseeded && { [`${MISSION_PATH}/status.events.jsonl`]: '' }),
      ...options.tree,
    },
    options.branch,
  );
  const directory = join(root, MISSION_PATH);
  return { root, directory, log: join(directory, 'status.events.jsonl') };
}
