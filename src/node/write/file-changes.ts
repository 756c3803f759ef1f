import { lstatSync, mkdirSync, rmdirSync } from 'node:fs';
import { link, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { err, fromThrowable, ok, ResultAsync, type Result } from 'neverthrow';
import { inFile, messageOf, type FileCode, type Problem } from '../../input/problem.js';
import type { Files } from '../files/files.js';

/** A file could not be written. Everything that the operation had changed was put back. */
export type FileWriteError = Problem<'write-failed' | FileCode>;

/** A file's new content. */
export interface FileChange {
  readonly path: string;
  readonly content: Buffer;
  /** What to restore on failure. Null for a new file, which never replaces one that has appeared. */
  readonly previous: Buffer | null;
}

function writeFailed(path: string, cause: unknown): FileWriteError {
  return inFile(path, { code: 'write-failed', message: `Cannot be written: ${messageOf(cause)}.` });
}

/** The real path to write to. It is inside the boundary, and is not itself a symbolic link. */
export function writablePath(files: Files, path: string): Result<string, FileWriteError> {
  const isLink = fromThrowable(() => lstatSync(path).isSymbolicLink());
  return files
    .locate(path)
    .andThen((target) =>
      isLink().unwrapOr(false)
        ? err(writeFailed(path, 'it is a symbolic link; replace it with the file itself'))
        : ok(target.path),
    );
}

export function makeFolder(path: string): Result<string | undefined, FileWriteError> {
  return fromThrowable(
    () => mkdirSync(path, { recursive: true }),
    (error) => writeFailed(path, error),
  )();
}

/** Keeps the file's mode. A reader sees the old content or the new, never a part. */
async function replace(path: string, content: Buffer): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  await writeFileAtomic(path, content);
}

/** Unlike a rename, a hard link fails when the name is taken. */
async function create(path: string, content: Buffer): Promise<void> {
  const draft = join(dirname(path), `.${basename(path)}.worklanes`);
  await rm(draft, { force: true });
  try {
    await writeFile(draft, content, { flag: 'wx', flush: true });
    await link(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

type Undo = () => Promise<void> | void;

async function apply({ path, content, previous }: FileChange, undo: Undo[]): Promise<void> {
  const folder = dirname(path);
  if (mkdirSync(folder, { recursive: true }) !== undefined)
    undo.push(
      () =>
        void fromThrowable(() => {
          rmdirSync(folder);
        })(),
    );
  await (previous ? replace(path, content) : create(path, content));
  undo.push(() => (previous ? replace(path, previous) : rm(path, { force: true })));
  if (!content.equals(await readFile(path)))
    throw new Error('it does not read back as it was written');
}

/**
 * Writes the files in order, each atomically and read back, and then runs `finish`. If anything
 * fails they are restored in reverse order, so a file never outlives one that it refers to.
 */
export function applyChanges<E extends Problem = never>(
  changes: readonly FileChange[],
  finish?: () => ResultAsync<unknown, E>,
): ResultAsync<void, E | FileWriteError> {
  const run = async (): Promise<Result<void, E | FileWriteError>> => {
    const undo: Undo[] = [];
    let outcome: Result<unknown, E | FileWriteError> = ok();
    for (const change of changes) {
      if (outcome.isOk())
        outcome = await ResultAsync.fromPromise(apply(change, undo), (error) =>
          writeFailed(change.path, error),
        );
    }
    if (outcome.isOk() && finish) outcome = await finish();
    if (outcome.isOk()) return ok();
    try {
      for (const step of undo.reverse()) await step();
      return err(outcome.error);
    } catch (error) {
      const message = `${outcome.error.message} Restoring the files failed too (${messageOf(error)}), so the write may stand. Check with "git status".`;
      return err({ ...outcome.error, message });
    }
  };
  return new ResultAsync(run());
}
