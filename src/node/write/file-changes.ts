import { existsSync, lstatSync, mkdirSync } from 'node:fs';
import { copyFile, link, mkdir, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { err, fromThrowable, ok, ResultAsync, safeTry, type Result } from 'neverthrow';
import { inFile, messageOf, type FileCode, type Problem } from '../../problem/problem.js';
import type { Files } from '../files/files.js';
import { discard, moveOver, siblingOf, writeDraft } from './atomic.js';

/** A file could not be written. Everything that the operation had changed was put back. */
export type FileWriteError = Problem<'write-failed' | FileCode>;

/** A write failed, and so did putting its files back. It may stand, uncommitted. */
export type RestoreError = Problem<'restore-failed'>;

/** A file's new content. */
export interface FileChange {
  readonly path: string;
  readonly text: string;
  /** A new file never replaces one that has appeared meanwhile. */
  readonly isNew: boolean;
}

export function writeFailed(path: string, cause: unknown): Problem<'write-failed'> {
  return inFile(path, {
    code: 'write-failed',
    message: `Cannot be written: ${messageOf(cause)}. Nothing was changed.`,
  });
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

export function makeFolder(path: string): Result<unknown, FileWriteError> {
  return fromThrowable(
    () => mkdirSync(path, { recursive: true }),
    (error) => writeFailed(path, error),
  )();
}

/**
 * Keeps a file's present content under another name, so that undoing needs no free space. A hook
 * cannot see it in `hideIn`, but a link cannot always reach that folder, and some disks have no links.
 */
async function keepOld(path: string, hideIn: string | undefined, index: number): Promise<string> {
  const beside = siblingOf(path, '-old');
  await rm(beside, { force: true });
  // Windows cannot remove a link to a file that another process has open, so it would be left in view.
  const inView = process.platform === 'win32' ? [] : [beside];
  for (const backup of hideIn === undefined ? inView : [join(hideIn, `old-${index}`), ...inView]) {
    if (
      await link(path, backup).then(
        () => true,
        () => false,
      )
    )
      return backup;
  }
  await copyFile(path, beside);
  return beside;
}

/** What a run of changes has done so far. */
interface Trail {
  readonly undo: (() => Promise<void>)[];
  readonly leftovers: string[];
  /** Innermost first. */
  readonly newFolders: string[];
}

/** Does everything that can run out of space, and gives the step that makes the change visible. */
async function prepare(
  { path, text, isNew }: FileChange,
  trail: Trail,
  hideIn: string | undefined,
) {
  const missing: string[] = [];
  for (let folder = dirname(path); !existsSync(folder); folder = dirname(folder))
    missing.push(folder);
  trail.newFolders.unshift(...missing);
  if (missing.length > 0) await mkdir(dirname(path), { recursive: true });
  trail.leftovers.push(siblingOf(path), siblingOf(path, '-old'));
  await writeDraft(path, text);
  const backup = isNew ? undefined : await keepOld(path, hideIn, trail.leftovers.length);
  if (backup !== undefined) trail.leftovers.push(backup);
  return async () => {
    if (isNew && existsSync(path)) throw new Error('another program has just created it');
    await moveOver(siblingOf(path), path);
    trail.undo.unshift(() =>
      backup === undefined ? rm(path, { force: true }) : moveOver(backup, path),
    );
  };
}

/**
 * Replaces the files in order, each atomically, and then runs `finish`. If anything fails they are
 * restored in reverse order, so a file never outlives one that it refers to.
 */
export function applyChanges<T, E extends Problem>(
  changes: readonly FileChange[],
  finish: () => ResultAsync<T, E>,
  hideIn?: string,
): ResultAsync<T, E | FileWriteError | RestoreError> {
  const trail: Trail = { undo: [], leftovers: [], newFolders: [] };
  const attempt = <Value>(path: string, work: Promise<Value>) =>
    ResultAsync.fromPromise(work, (error) => writeFailed(path, error));
  const apply = safeTry<T, E | FileWriteError>(async function* () {
    const steps = [];
    for (const change of changes)
      steps.push({
        ...change,
        publish: yield* attempt(change.path, prepare(change, trail, hideIn)),
      });
    for (const { path, publish } of steps) yield* attempt(path, publish());
    return finish();
  });
  const run = async (): Promise<Result<T, E | FileWriteError | RestoreError>> => {
    const outcome = await apply;
    try {
      if (outcome.isErr()) for (const step of trail.undo) await step();
      return outcome;
    } catch (error) {
      const cause = outcome.isErr() ? outcome.error.code : '';
      const message = `The write failed (${cause}). Restoring the files failed too (${messageOf(error)}), so it may stand. Check with "git status".`;
      return err({ code: 'restore-failed', message });
    } finally {
      await Promise.all(trail.leftovers.map(discard));
      if (outcome.isErr())
        for (const folder of trail.newFolders) await rmdir(folder).catch(() => undefined);
    }
  };
  return new ResultAsync(run());
}
