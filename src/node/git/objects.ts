import { err, ok, ResultAsync, type Result } from 'neverthrow';
import { LOG_LIMIT, type Limit } from '../../format/limits.js';
import { OFFLINE, startGit, type GitError, type GitProcess } from './run.js';

/** Something that git stores. `content` is null when it is past the limit that was asked for. */
export interface GitObject {
  readonly id: string;
  readonly type: string;
  readonly content: Buffer | null;
}

/** An entry of a tree. */
export interface TreeEntry {
  readonly name: string;
  readonly kind: 'file' | 'folder' | 'link';
  readonly id: string;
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

/** Null when the name is not a tree's. */
export function readTree(
  read: ReadObject,
  name: string,
): ResultAsync<TreeEntry[] | null, GitError> {
  return read(name, LOG_LIMIT).map((tree) => {
    if (tree?.type !== 'tree' || !tree.content) return null;
    const { content } = tree;
    const entries: TreeEntry[] = [];
    for (let start = 0; start < content.length;) {
      const nameStart = content.indexOf(' ', start) + 1;
      const idStart = content.indexOf(0, nameStart) + 1;
      const mode = content.toString('latin1', start, nameStart - 1);
      start = idStart + tree.id.length / 2;
      entries.push({
        name: content.toString('utf8', nameStart, idStart - 1),
        kind: mode.startsWith('100') ? 'file' : mode === '40000' ? 'folder' : 'link',
        id: content.toString('hex', idStart, start),
      });
    }
    return entries;
  });
}

/** A file's text, by a name such as `<commit>:<path>`. Null when there is no such file. */
export function readText(read: ReadObject, name: string): ResultAsync<string | null, GitError> {
  return read(name, LOG_LIMIT).map((object) =>
    object?.type === 'blob' ? (object.content?.toString() ?? null) : null,
  );
}
