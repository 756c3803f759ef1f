import { basename, join } from 'node:path';
import { err, ok, safeTry, type ResultAsync } from 'neverthrow';
import { exceeds, LOG_LIMIT, tooLarge } from '../../format/limits.js';
import { logSkipped } from '../../home/checkout.js';
import { holdsRows } from '../../log/lines.js';
import type { EventLog } from '../../log/rows.js';
import { LOG_FILE, SNAPSHOT_FILE } from '../../mission/layout.js';
import { inFile } from '../../problem/problem.js';
import { filesNamedIn } from '../../retrospective/record.js';
import { refreshSnapshot } from '../../write/snapshot.js';
import { isIgnored, pathIn, skippedFiles, type Status } from '../git/status.js';
import { readMeta, type Copy } from '../locate/copy.js';
import type { MissionHome, OpenError } from '../locate/home.js';
import type { Repository } from '../repository/repository.js';
import { commitFiles, type CommitRequest } from '../store/commit.js';
import { makeFolder, replaceFile, writablePath } from '../store/replace.js';
import type { Undo } from '../store/undo.js';
import { markWritten, scratchOf } from './beside-the-cli.js';

/** A mission as it is while its lock is held. */
export interface Transaction {
  readonly repository: Repository;
  readonly home: MissionHome;
  readonly statusOf: (copy: Copy) => ResultAsync<Status, OpenError>;
}

/** What a write changes in one copy of a mission. */
export interface Edit {
  readonly copy: Copy;
  readonly status: Status;
  /** For the commit's subject. Null leaves the files for the commit that ends a merge or the like. */
  readonly action: string | null;
  /** The whole log, from which `status.json` follows. Null leaves both alone. */
  readonly log: { readonly text: string; readonly rows: EventLog } | null;
  /** By their paths within the folder. They come first, so that no row names a file that is not there. */
  readonly newFiles: readonly { readonly path: string; readonly text: string }[];
}

type CommitOptions = Pick<CommitRequest, 'subject' | 'hooks' | 'signal'>;

/** A copy's `status.json` as it is, and as it should be for a log. */
export function snapshotOf({ repository, home }: Transaction, copy: Copy, log: EventLog) {
  // Spec Kitty labels the snapshot from the `meta.json` beside it, which a coordination branch may lack.
  const label = readMeta(copy.folder, basename(copy.directory)).unwrapOr(home.meta).identity;
  return repository.files.bytes(join(copy.directory, SNAPSHOT_FILE), LOG_LIMIT).map((bytes) => {
    const stored = bytes?.toString() ?? null;
    const facts = { label, specKittyVersion: home.project.version };
    return { path: SNAPSHOT_FILE, stored, text: refreshSnapshot(stored, log, facts) };
  });
}

/** Each file's text as it should be, and as it is `stored`: null for a new file, undefined for a damaged one. */
function filesOf(transaction: Transaction, { copy, log, newFiles }: Edit) {
  const created = newFiles.map((file) => ({ ...file, stored: null }));
  if (!log) return ok(created);
  if (exceeds(log.text, LOG_LIMIT))
    return err(inFile(copy.folder.nameOf(LOG_FILE), tooLarge(LOG_LIMIT)));
  const stored = copy.log.map((found) => found?.text ?? null).unwrapOr(undefined);
  const own = { path: LOG_FILE, text: log.text, stored };
  return snapshotOf(transaction, copy, log.rows).map((snapshot) => [...created, own, snapshot]);
}

/** Leaves out an ignored `status.json`, and takes along the files that an interrupted write left. */
async function commitEdit(
  { status, log }: Edit,
  files: readonly { path: string; text: string; stored: unknown }[],
  options: CommitOptions,
  undo: Undo,
) {
  const kindOf = (name: string) => status.files.get(pathIn(status, name))?.kind;
  const named = log && status.files.size > 0 ? filesNamedIn(log) : [];
  const added = named.filter((name) => kindOf(name) === 'new').map((name) => pathIn(status, name));
  const written = new Map<string, string>();
  for (const { path, text, stored } of files) {
    const isNew = stored === null || kindOf(path) === 'new' || kindOf(path) === 'ignored';
    if (isNew && path === SNAPSHOT_FILE && (await isIgnored(status, path))) continue;
    written.set(pathIn(status, path), text);
    if (isNew) added.push(pathIn(status, path));
  }
  const path = pathIn(status, LOG_FILE);
  const guarded = log && { path, isIntact: (text: string) => holdsRows(text, log.text) };
  const outcome = await commitFiles({ ...options, status, written, added, guarded }, undo);
  // Git leaves a file that is marked skip-worktree out of a commit, and says nothing.
  const skipped = outcome.isOk() ? [] : await skippedFiles(status.checkout.path, path).unwrapOr([]);
  return skipped.length > 0 ? err(logSkipped(status.checkout.path, path)) : outcome;
}

/** Puts an edit on disk and, with `commit`, commits it. */
export function applyEdit(
  transaction: Transaction,
  edit: Edit,
  commit: CommitOptions | null,
  undo: Undo,
) {
  const { status } = edit;
  const scratch = scratchOf(status);
  return safeTry(async function* () {
    const files = yield* filesOf(transaction, edit);
    yield* makeFolder(scratch);
    for (const { path: name, text, stored } of files) {
      const path = yield* writablePath(transaction.repository.files, join(status.folder, name));
      if (text !== stored)
        yield* replaceFile({ path, text, isNew: stored === null }, undo, scratch);
    }
    const committed = commit && (yield* await commitEdit(edit, files, commit, undo));
    if (edit.log) await markWritten(status, committed?.id);
    return ok(committed?.diagnostics ?? []);
  });
}
