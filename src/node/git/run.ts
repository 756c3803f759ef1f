import { err, ok, okAsync, ResultAsync, safeTry, type Result } from 'neverthrow';
import { tooLarge, type Limit } from '../../input/limits.js';
import type { Problem } from '../../input/problem.js';

/** Git is not installed, or it refused. */
export type GitError = Problem<'git-not-found' | 'git-failed'>;

export interface GitOutput {
  readonly stdout: Buffer;
  readonly stderr: string;
}

/** Set when we run inside a git hook. They would aim our commands at another index or worktree. */
const INHERITED_LOCATIONS =
  /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|NAMESPACE|\w+_PATHSPECS)$/;

/** Keeps a partial clone from fetching what it lacks. */
const OFFLINE = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' };

async function run(
  cwd: string,
  args: readonly string[],
  input: string,
  extra: object,
): Promise<Result<GitOutput, GitError>> {
  // Loaded on demand: most reads never run git, and this module is slow to load.
  const { execFile } = await import('node:child_process');
  const inherited = Object.entries(process.env).filter(([name]) => !INHERITED_LOCATIONS.test(name));
  const env = { ...Object.fromEntries(inherited), LANGUAGE: 'en', ...extra };
  return new Promise((settle) => {
    const child = execFile(
      'git',
      args,
      { cwd, env, encoding: 'buffer', maxBuffer: Infinity },
      (error, stdout, stderr) => {
        if (!error) settle(ok({ stdout, stderr: stderr.toString() }));
        else if (error.code === 'ENOENT')
          settle(err({ code: 'git-not-found', message: 'Git is not on PATH. Install it.' }));
        else {
          const said =
            (stderr.toString() + stdout.toString()).trim().slice(-2000) ||
            `exit status ${String(error.code)}`;
          settle(err({ code: 'git-failed', message: `git ${args[0] ?? ''} failed: ${said}` }));
        }
      },
    );
    // Git may exit without reading its input. The callback above reports why.
    child.stdin?.on('error', () => undefined).end(input);
  });
}

/** Runs the git on PATH, with no shell. */
export function git(cwd: string, args: readonly string[]): ResultAsync<GitOutput, GitError> {
  return new ResultAsync(run(cwd, args, '', {}));
}

/** Asks git something, without the network. */
export function query(
  cwd: string,
  args: readonly string[],
  input = '',
): ResultAsync<GitOutput, GitError> {
  return new ResultAsync(run(cwd, args, input, OFFLINE));
}

export const linesOf = ({ stdout }: GitOutput) => stdout.toString().split('\n').slice(0, -1);

/** The object id of each ref under the prefixes. It is null for a ref that git finds broken. */
export function listRefs(
  cwd: string,
  prefixes: readonly string[],
): ResultAsync<Map<string, string | null>, GitError> {
  return query(cwd, ['for-each-ref', '--format=%(refname) %(objectname)', ...prefixes]).map(
    (output) => {
      const broken = [...output.stderr.matchAll(/ignoring broken ref (\S+)/g)].map(
        ([, ref = '']) => [ref, null] as const,
      );
      return new Map<string, string | null>([
        ...broken,
        ...linesOf(output).map((line) => line.split(' ') as [string, string]),
      ]);
    },
  );
}

/** A blob's bytes, a folder, a blob past the limit, or nothing. */
export type GitObject = Buffer | 'tree' | Problem<'input-too-large'> | null;

/** Reads any number of `<object id>:<path>` with two git processes. */
export function readObjects(
  cwd: string,
  names: readonly string[],
  limit: Limit,
): ResultAsync<Map<string, GitObject>, GitError> {
  const objects = new Map<string, GitObject>();
  const asked = names.filter((name) => !name.includes('\n'));
  if (asked.length === 0) return okAsync(objects);
  return safeTry(async function* () {
    const checked = yield* query(
      cwd,
      ['cat-file', '--batch-check=%(objecttype) %(objectsize)'],
      `${asked.join('\n')}\n`,
    );
    const blobs: { name: string; size: number }[] = [];
    linesOf(checked).forEach((line, index) => {
      const [type, size] = line.split(' ');
      const name = asked[index] ?? '';
      if (type === 'blob' && Number(size) <= limit.bytes) blobs.push({ name, size: Number(size) });
      else objects.set(name, type === 'blob' ? tooLarge(limit) : type === 'tree' ? type : null);
    });
    if (blobs.length === 0) return ok(objects);
    const { stdout } = yield* query(
      cwd,
      ['cat-file', '--batch'],
      blobs.map(({ name }) => `${name}\n`).join(''),
    );
    let offset = 0;
    for (const { name, size } of blobs) {
      const start = stdout.indexOf('\n', offset) + 1;
      objects.set(name, stdout.subarray(start, start + size));
      offset = start + size + 1;
    }
    return ok(objects);
  });
}
