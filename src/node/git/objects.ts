import { err, ok, ResultAsync, type Result } from 'neverthrow';
import type { Limit } from '../../format/limits.js';
import { OFFLINE, startGit, type GitError, type GitProcess } from './run.js';

/** Something that git stores. `content` is null when it is past the limit that was asked for. */
export interface GitObject {
  readonly id: string;
  readonly type: string;
  readonly content: Buffer | null;
}

/** Reads a repository's objects by any name that git knows. Null when there is no such object. */
export type ReadObject = (name: string, limit: Limit) => ResultAsync<GitObject | null, GitError>;

interface Request {
  readonly limit: Limit;
  readonly answer: (result: Result<GitObject | null, GitError>) => void;
}

/** Takes the output of `git cat-file --batch` as it comes, and answers the requests in order. */
function answerer(requests: Request[]): (chunk: Buffer) => void {
  let header = '';
  let body:
    { id: string; type: string; content: Buffer | null; size: number; filled: number } | undefined;
  return (chunk) => {
    for (let offset = 0; offset < chunk.length;) {
      if (body) {
        const { id, type, content, size, filled } = body;
        // A line feed follows the content.
        const taken = Math.min(size + 1 - filled, chunk.length - offset);
        if (content) chunk.copy(content, filled, offset, offset + taken);
        offset += taken;
        body = filled + taken > size ? undefined : { ...body, filled: filled + taken };
        if (!body) requests.shift()?.answer(ok({ id, type, content }));
        continue;
      }
      const end = chunk.indexOf('\n', offset);
      header += chunk.toString('latin1', offset, end === -1 ? chunk.length : end);
      if (end === -1) return;
      offset = end + 1;
      const [, id, type = '', digits] = /^([\da-f]+) (\w+) (\d+)$/.exec(header) ?? [];
      const size = Number(digits);
      const fits = size <= (requests[0]?.limit.bytes ?? 0);
      header = '';
      if (id === undefined) requests.shift()?.answer(ok(null));
      else body = { id, type, content: fits ? Buffer.allocUnsafe(size) : null, size, filled: 0 };
    }
  };
}

/** Runs `work` with a reader of objects. One git process serves it, and starts only if it is asked. */
export function withObjects<T, E>(
  cwd: string,
  work: (read: ReadObject) => PromiseLike<Result<T, E>>,
): ResultAsync<T, E> {
  const requests: Request[] = [];
  let failure: GitError | undefined;
  let started: Promise<GitProcess> | undefined;
  const start = async () => {
    const git = await startGit(cwd, ['cat-file', '--batch'], {
      // A cache takes an id to stand for its content, which `git replace` would change.
      env: { ...OFFLINE, GIT_NO_REPLACE_OBJECTS: '1' },
      onOutput: answerer(requests),
    });
    void git.exit.then((exit) => {
      failure = exit.isErr()
        ? exit.error
        : { code: 'git-failed', message: 'git cat-file stopped early.' };
      for (const { answer } of requests.splice(0)) answer(err(failure));
    });
    return git;
  };
  const ask = async (name: string, limit: Limit): Promise<Result<GitObject | null, GitError>> => {
    if (/[\n\r\0]/.test(name)) return ok(null);
    const { input } = await (started ??= start());
    if (failure) return err(failure);
    input.write(`${name}\n`);
    return new Promise((answer) => requests.push({ limit, answer }));
  };
  const run = async () => {
    try {
      return await work((name, limit) => new ResultAsync(ask(name, limit)));
    } finally {
      const git = await started;
      git?.input.end();
      await git?.exit;
    }
  };
  return new ResultAsync(run());
}
