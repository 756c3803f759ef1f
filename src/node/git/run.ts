import type { ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { err, fromThrowable, ok, ResultAsync, type Result } from 'neverthrow';
import { messageOf, type Problem } from '../../problem/problem.js';

/** Git is not installed, or it refused. */
export type GitError = Problem<'git-not-found' | 'git-failed'>;

/** `status` is git's exit status. */
export type GitFailure = GitError & { readonly status?: number | null };

/** How long git's last words may take to arrive. A hook's child can hold the pipes open for ever. */
const DRAIN_MS = 50;
/** How long an interrupted hook may take to put back the work that it had set aside. */
const CLEAN_UP_MS = 5000;

export interface GitOutput {
  readonly stdout: Buffer;
  readonly stderr: string;
}

export interface GitProcess {
  readonly input: NodeJS.WritableStream;
  readonly exit: Promise<Result<GitOutput, GitFailure>>;
}

export interface GitOptions {
  readonly env?: Readonly<Record<string, string>>;
  /** Takes the output as it comes, in place of `stdout`. */
  readonly onOutput?: (chunk: Buffer) => void;
  /** Set for a command that runs hooks. Their children are not waited for, and `signal` interrupts them all. */
  readonly hooks?: { readonly signal: AbortSignal | undefined };
}

/** Set when we run inside a git hook. They would aim our commands at another index or worktree. */
const INHERITED_LOCATIONS =
  /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|NAMESPACE|\w+_PATHSPECS)$/;

/** Keeps a partial clone from fetching what it lacks. */
export const OFFLINE = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' };

function gitEnvironment(extra: GitOptions['env']): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !INHERITED_LOCATIONS.test(name));
  return { ...Object.fromEntries(inherited), LANGUAGE: 'en', ...extra };
}

function notStarted(error: NodeJS.ErrnoException): GitError {
  return error.code === 'ENOENT'
    ? { code: 'git-not-found', message: 'Git is not on PATH. Install it.' }
    : { code: 'git-failed', message: `Git did not start: ${messageOf(error)}.` };
}

/** Does what Ctrl-C does in a terminal, which is the one signal that hook managers clean up after. */
function interruptOnAbort(child: ChildProcess, signal: AbortSignal): void {
  const interrupt = fromThrowable((): boolean =>
    process.platform === 'win32' || child.pid === undefined
      ? child.kill('SIGINT')
      : process.kill(-child.pid, 'SIGINT'),
  );
  if (signal.aborted) interrupt();
  signal.addEventListener('abort', interrupt, { once: true });
  child.once('exit', () => signal.removeEventListener('abort', interrupt));
}

function gitFailed(args: readonly string[], output: string, child: ChildProcess): GitFailure {
  const command = args.find((word) => /^[a-z][a-z-]*$/.test(word)) ?? '';
  const said =
    output.trim().slice(-2000) || `exit status ${String(child.exitCode ?? child.signalCode)}`;
  return { code: 'git-failed', status: child.exitCode, message: `git ${command} failed: ${said}` };
}

/** Starts the git on PATH, with no shell. */
export async function startGit(
  cwd: string,
  args: readonly string[],
  options: GitOptions,
): Promise<GitProcess> {
  // Loaded on demand: most reads never run git, and this module is slow to load.
  const { spawn } = await import('node:child_process');
  const signal = options.hooks?.signal;
  // A group of its own can be stopped whole, but loses the terminal that a passphrase prompt needs.
  const detached = signal !== undefined && process.platform !== 'win32';
  const child = spawn('git', args, {
    cwd,
    env: gitEnvironment(options.env),
    detached,
    windowsHide: true,
  });
  if (signal) interruptOnAbort(child, signal);
  const [output, errors]: [Buffer[], Buffer[]] = [[], []];
  child.stdout.on('data', options.onOutput ?? ((chunk: Buffer) => output.push(chunk)));
  child.stderr.on('data', (chunk: Buffer) => errors.push(chunk));
  // Git may exit without reading its input. `exit` says why.
  child.stdin.on('error', () => undefined);
  const exit = new Promise<Result<GitOutput, GitFailure>>((settle) => {
    child.once('error', (error) => settle(err(notStarted(error))));
    const finish = () => {
      const [stdout, stderr] = [Buffer.concat(output), Buffer.concat(errors).toString()];
      settle(
        child.exitCode === 0
          ? ok({ stdout, stderr })
          : err(gitFailed(args, stderr + stdout.toString(), child)),
      );
    };
    child.once('close', finish);
    if (!options.hooks) return;
    child.once('exit', () => {
      const timer = setTimeout(
        () => {
          for (const pipe of [child.stdout, child.stderr])
            (pipe as Socket).removeAllListeners('data').unref();
          finish();
        },
        signal?.aborted ? CLEAN_UP_MS : DRAIN_MS,
      );
      child.once('close', () => clearTimeout(timer));
    });
  });
  return { input: child.stdin, exit };
}

/** Runs git to its end. */
export function git(
  cwd: string,
  args: readonly string[],
  options: GitOptions & { readonly input?: string } = {},
): ResultAsync<GitOutput, GitFailure> {
  return new ResultAsync(
    startGit(cwd, args, options).then(({ input, exit }) => {
      input.end(options.input ?? '');
      return exit;
    }),
  );
}

/** Asks git something, without the network. */
export function query(cwd: string, args: readonly string[]): ResultAsync<GitOutput, GitFailure> {
  return git(cwd, args, { env: OFFLINE });
}

/** A command on these files and no others. A log may mix line ends, which `safecrlf` would refuse for ever. */
export function withPaths(args: readonly string[], paths: readonly string[]): string[] {
  return ['-c', 'core.safecrlf=false', ...args, '--', ...paths.map((path) => `:(literal)${path}`)];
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
