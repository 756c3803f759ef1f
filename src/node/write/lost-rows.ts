import { writeFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { ok, safeTry, type ResultAsync } from 'neverthrow';
import { appendLines, missingRows, type RowLine } from '../../log/lines.js';
import { textInCommit } from '../git/commits.js';
import { readGitFile } from '../git/repository.js';
import { linesOf, query, type GitError } from '../git/run.js';
import { headIn, pathIn, privateFolder, withPaths, type Workbench } from './workbench.js';

// When its own commit fails, Spec Kitty cuts the log back to an earlier size, and so removes the rows
// of other writers. They are still in `HEAD`, until its next action commits the shortened file.

/** A log as git has it. */
export interface CommittedLog {
  readonly head: string | undefined;
  /** Null when `HEAD` has no log. */
  readonly text: string | null;
  /** The lines of the committed rows that the file has lost. */
  readonly lost: string;
}

/** The file that names the last commit which a write made of this log. */
function markerOf(bench: Workbench, log: string): string {
  return privateFolder(bench, `${basename(dirname(log))}.commit`);
}

/** A failure only means that the next write looks further back. */
export async function rememberCommit(
  bench: Workbench,
  log: string,
  commit: string | undefined,
): Promise<void> {
  if (commit !== undefined) await writeFile(markerOf(bench, log), commit).catch(() => undefined);
}

/**
 * The rows that commits since our last have dropped by accident. A commit that drops rows and adds
 * others was made from a cut file. One that only drops rows, such as a revert, means to.
 */
function droppedSince(
  bench: Workbench,
  last: string,
  head: string,
  path: string,
): ResultAsync<RowLine[], GitError> {
  const { read, checkout } = bench;
  return safeTry<RowLine[], GitError>(async function* () {
    const args = withPaths(
      ['rev-list', '--ancestry-path', '--no-merges', `${last}..${head}`],
      [path],
    );
    const dropped: RowLine[] = [];
    for (const commit of linesOf(yield* query(checkout.path, args)).reverse()) {
      const before = (yield* textInCommit(read, `${commit}^`, path)) ?? '';
      const after = (yield* textInCommit(read, commit, path)) ?? '';
      if (missingRows(after, before).length > 0) dropped.push(...missingRows(before, after));
    }
    return ok(dropped);
  });
}

/** Compares the text of the log at `file` with what has been committed of it. */
export function readCommittedLog(
  bench: Workbench,
  file: string,
  text: string,
): ResultAsync<CommittedLog, GitError> {
  const path = pathIn(bench, file);
  const linesIn = (rows: readonly RowLine[]) => rows.map((row) => `${row.text}\n`).join('');
  return safeTry<CommittedLog, GitError>(async function* () {
    const head = (yield* headIn(bench))?.id;
    const committed = yield* textInCommit(bench.read, head, path);
    const last = /^[\da-f]{40,}$/.exec(readGitFile(markerOf(bench, file)))?.[0];
    const ours = last === head ? null : yield* textInCommit(bench.read, last, path);
    const isAnyGone = ours !== null && missingRows(ours, committed ?? '').length > 0;
    const dropped = isAnyGone && last && head ? yield* droppedSince(bench, last, head, path) : [];
    const fromHead = linesIn(missingRows(committed ?? '', text));
    const older =
      dropped.length === 0
        ? ''
        : linesIn(missingRows(linesIn(dropped), appendLines(text, fromHead)));
    return ok({ head, text: committed, lost: older + fromHead });
  });
}
