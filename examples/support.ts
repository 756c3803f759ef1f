import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Lane, type Problem, type Result } from 'worklanes';
import { testMissionFiles, type TestWorkPackage } from 'worklanes/testing';

// A reader such as `head` may close the pipe before a program has printed everything.
process.stdout.on('error', () => process.exit());

export const SAMPLE = fileURLToPath(new URL('sample', import.meta.url));

/** The path given on the command line, else the fallback. npm runs scripts from the package's folder. */
export function pathArgument(fallback: string): string {
  const given = process.argv[2];
  return given === undefined ? fallback : resolve(process.env.INIT_CWD ?? '.', given);
}

/** Which of the two tools keep their files in a folder. */
export const formatsIn = (root: string) => ({
  hasMissions: ['kitty-specs', '.kittify'].some((name) => existsSync(join(root, name))),
  hasChanges: existsSync(join(root, 'openspec')),
});

export function exitWith(message: string): never {
  console.error(message);
  process.exit(1);
}

/** A program can stop at the first error. A long-running tool would branch on `error.code`. */
export function orExit<T>(result: Result<T, Problem>): T {
  return result.isOk() ? result.value : exitWith(`${result.error.code}: ${result.error.message}`);
}

/** Files may hold control characters, which must not reach a terminal. */
export const printable = (text: string) => text.replace(/\p{Cc}+/gu, ' ');

/** A git repository with these files, which is removed when the program ends. */
export function scratchRepository(files: Record<string, string>) {
  const root = mkdtempSync(join(tmpdir(), 'worklanes-example-'));
  process.once('exit', () => rmSync(root, { recursive: true, force: true }));
  const git = (args: string[], input = '') =>
    execFileSync('git', args, { cwd: root, input, encoding: 'utf8', stdio: 'pipe' }).trim();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  git(['init', '--quiet', '--initial-branch=work']);
  git(['config', 'user.name', 'Example']);
  git(['config', 'user.email', 'example@example.invalid']);
  git(['config', 'commit.gpgsign', 'false']);
  git(['add', '--all']);
  git(['commit', '--quiet', '--message=Plan the work']);
  return { root, git };
}

/** A repository with one planned mission. Each work package is given with its dependencies, and gets a workspace. */
export function scratchMission(plan: Record<string, string[]>, { isCoordinated = false } = {}) {
  const folder = 'kite-01KDVDNA';
  const branch = `kitty/mission-${folder}`;
  const meta = { target_branch: 'work', ...(isCoordinated && { coordination_branch: branch }) };
  const wps = Object.entries(plan).map(([id, dependencies], index): [string, TestWorkPackage] => [
    id,
    { lane: Lane.Planned, dependencies, subtasks: ['T001'], workspace: `lane-${index + 1}` },
  ]);
  const files = testMissionFiles(Object.fromEntries(wps), { folder, meta });
  const { root, git } = scratchRepository({ '.gitignore': '.worktrees/\n', ...files });
  if (isCoordinated) git(['worktree', 'add', '-b', branch, `.worktrees/${folder}-coord`]);
  return { root, git, directory: join(root, 'kitty-specs', folder) };
}
