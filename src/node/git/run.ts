import { err, ok, ResultAsync, type Result } from 'neverthrow';
import { messageOf, type Problem } from '../../input/problem.js';

/** Git is not installed, or it refused. */
export type GitError = Problem<'git-not-found' | 'git-failed'>;

export interface GitOutput {
  readonly stdout: Buffer;
  readonly stderr: string;
}

export interface GitProcess {
  readonly input: NodeJS.WritableStream;
  readonly exit: Promise<Result<GitOutput, GitError>>;
}

export interface GitOptions {
  readonly env?: Readonly<Record<string, string>>;
  /** Takes the output as it comes, in place of `stdout`. */
  readonly onOutput?: (chunk: Buffer) => void;
}

/** Set when we run inside a git hook. They would aim our commands at another index or worktree. */
const INHERITED_LOCATIONS =
  /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|NAMESPACE|\w+_PATHSPECS)$/;

/** Keeps a partial clone from fetching what it lacks. */
export const OFFLINE = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' };

export function gitEnvironment(extra: GitOptions['env']): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !INHERITED_LOCATIONS.test(name));
  return { ...Object.fromEntries(inherited), LANGUAGE: 'en', ...extra };
}

export function notStarted(error: NodeJS.ErrnoException): GitError {
  return error.code === 'ENOENT'
    ? { code: 'git-not-found', message: 'Git is not on PATH. Install it.' }
    : { code: 'git-failed', message: `Git did not start: ${messageOf(error)}.` };
}

export function gitFailed(args: readonly string[], output: string, status: unknown): GitError {
  const said = output.trim().slice(-2000) || `exit status ${String(status)}`;
  return { code: 'git-failed', message: `git ${args[0] ?? ''} failed: ${said}` };
}

/** Starts the git on PATH, with no shell. */
export async function startGit(
  cwd: string,
  args: readonly string[],
  options: GitOptions,
): Promise<GitProcess> {
  // Loaded on demand: most reads never run git, and this module is slow to load.
  const { spawn } = await import('node:child_process');
  const child = spawn('git', args, { cwd, env: gitEnvironment(options.env), windowsHide: true });
  const [output, errors]: [Buffer[], Buffer[]] = [[], []];
  child.stdout.on('data', options.onOutput ?? ((chunk: Buffer) => output.push(chunk)));
  child.stderr.on('data', (chunk: Buffer) => errors.push(chunk));
  // Git may exit without reading its input. `exit` says why.
  child.stdin.on('error', () => undefined);
  const exit = new Promise<Result<GitOutput, GitError>>((settle) => {
    child.once('error', (error) => settle(err(notStarted(error))));
    child.once('close', (status, signal) => {
      const [stdout, stderr] = [Buffer.concat(output), Buffer.concat(errors).toString()];
      settle(
        status === 0
          ? ok({ stdout, stderr })
          : err(gitFailed(args, stderr + stdout.toString(), status ?? signal)),
      );
    });
  });
  return { input: child.stdin, exit };
}

/** Runs git to its end. */
export function git(
  cwd: string,
  args: readonly string[],
  options: GitOptions & { readonly input?: string } = {},
): ResultAsync<GitOutput, GitError> {
  return new ResultAsync(
    startGit(cwd, args, options).then(({ input, exit }) => {
      input.end(options.input ?? '');
      return exit;
    }),
  );
}

/** Asks git something, without the network. */
export function query(cwd: string, args: readonly string[]): ResultAsync<GitOutput, GitError> {
  return git(cwd, args, { env: OFFLINE });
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
