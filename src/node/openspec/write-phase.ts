import { join } from 'node:path';
import { err, ok, okAsync, ResultAsync, safeTry, type Result } from 'neverthrow';
import { DATA_LIMIT, MARKDOWN_LIMIT, type Limit } from '../../format/limits.js';
import { QUESTION_FILE } from '../../openspec/assemble.js';
import { METADATA_FILE, type MetadataCode } from '../../openspec/metadata.js';
import {
  checkPhaseRequest,
  planPhaseWrite,
  type PhaseRefusals,
  type PhaseRequest,
} from '../../openspec/phase-write.js';
import type { Phase, PhaseOperation } from '../../openspec/phase.js';
import { quote, type FileCode, type Problem } from '../../problem/problem.js';
import { openSite, type Site } from '../project/site.js';
import { applyChanges, writablePath, type RestoreError } from '../write/file-changes.js';
import { withLocks, type LockError, type WaitOptions } from '../write/lock.js';
import { inTurn } from '../write/queue.js';
import { ARCHIVE_FOLDER, changesFolder, nestingOf, readDefaultSchema } from './read-board.js';

/** Why this operation did not move a change's phase. Its files are as they were, unless the code is `restore-failed`. */
export type PhaseWriteError<Operation extends PhaseOperation = PhaseOperation> =
  | LockError
  | RestoreError
  | Problem<PhaseRefusals[Operation]>
  | Problem<
      | MetadataCode
      | FileCode
      | 'folder-not-found'
      | 'write-failed'
      | 'change-id-invalid'
      | 'change-not-found'
      | 'change-nested'
    >;

function findChange(site: Site, id: string): Result<string, PhaseWriteError> {
  if (typeof id !== 'string' || !/^(?!\.\.?$)[\w.-]+$/.test(id)) {
    return err({
      code: 'change-id-invalid',
      message: 'A change id holds only ASCII letters, digits, ".", "_" and "-".',
    });
  }
  // By its listed name, since some systems take "ARCHIVE" and "archive." for the archive.
  const files = site.newFiles();
  const isListed = files
    .list(changesFolder(site.root))
    .unwrapOr([])
    .some(({ name }) => name === id);
  return files
    .locate(join(changesFolder(site.root), id))
    .andThen(({ path, stats }) =>
      stats?.isDirectory() && isListed && id.toLowerCase() !== ARCHIVE_FOLDER
        ? ok(path)
        : err({
            code: 'change-not-found',
            message: `There is no active change ${quote(id)}.`,
          } as const),
    )
    .andThrough((path) => {
      const nesting = nestingOf(files, path);
      return nesting ? err(nesting) : ok();
    });
}

function applyRequest(
  site: Site,
  directory: string,
  request: PhaseRequest,
): ResultAsync<Phase, PhaseWriteError> {
  const files = site.newFiles();
  const open = (name: string, limit: Limit) =>
    writablePath(files, join(directory, name)).andThen((file) =>
      files.text(file, limit).map((text) => ({ file, text })),
    );
  const unread = { file: join(directory, QUESTION_FILE), text: null };
  return safeTry<Phase, PhaseWriteError>(async function* () {
    const metadata = yield* open(METADATA_FILE, DATA_LIMIT);
    const question =
      request.operation === 'advance' ? unread : yield* open(QUESTION_FILE, MARKDOWN_LIMIT);
    const defaultSchema = () => readDefaultSchema(site.root, files);
    const plan = yield* planPhaseWrite(request, {
      metadata,
      question,
      defaultSchema,
      now: new Date(),
    });
    const change = (stored: typeof metadata, text: string | null) =>
      text === null ? [] : [{ path: stored.file, text, isNew: stored.text === null }];
    return await applyChanges(
      [...change(question, plan.question), ...change(metadata, plan.metadata)],
      () => okAsync(plan.phase),
    );
  });
}

/** The lock is on the change's folder. Windows cannot lock a folder, so there a file stands for it. */
async function lockFor({ repository }: Site, directory: string): Promise<string> {
  if (process.platform !== 'win32') return directory;
  const [{ createHash }, { tmpdir }] = await Promise.all([
    import('node:crypto'),
    import('node:os'),
  ]);
  const name = createHash('sha256').update(directory.toLowerCase()).digest('hex');
  return join(repository?.gitDirectory ?? tmpdir(), `worklanes-${name}.lock`);
}

function editChange<Request extends PhaseRequest>(
  root: string,
  id: string,
  request: Request & WaitOptions,
): ResultAsync<Phase, PhaseWriteError<Request['operation']>> {
  const edited = openSite(root).asyncAndThen((site) =>
    findChange(site, id)
      .andThrough(() => checkPhaseRequest(request))
      .asyncAndThen((directory) =>
        inTurn(site.repository?.gitDirectory ?? site.root, request.signal, () =>
          ResultAsync.fromSafePromise(lockFor(site, directory)).andThen((lock) =>
            withLocks([lock], request, () => applyRequest(site, directory, request)),
          ),
        ),
      ),
  );
  return edited as ResultAsync<Phase, PhaseWriteError<Request['operation']>>;
}

/**
 * Moves a change one phase on, and gives the new phase. With `to`, it is refused unless that is the
 * next phase, so that a repeated call cannot advance twice.
 */
export function advanceChange(
  root: string,
  id: string,
  options?: WaitOptions & { readonly to?: Phase | undefined },
): ResultAsync<Phase, PhaseWriteError<'advance'>> {
  return editChange(root, id, { ...options, operation: 'advance' });
}

/** Stops a coded or reviewed change with a question for a human. It replaces the previous question. */
export function escalateChange(
  root: string,
  id: string,
  request: WaitOptions & { readonly question: string; readonly context?: string | undefined },
): ResultAsync<Phase, PhaseWriteError<'escalate'>> {
  return editChange(root, id, { ...request, operation: 'escalate' });
}

/** Records the answer to a change's question, and gives the phase that it returns to. */
export function answerChange(
  root: string,
  id: string,
  request: WaitOptions & { readonly answer: string },
): ResultAsync<Phase, PhaseWriteError<'answer'>> {
  return editChange(root, id, { ...request, operation: 'answer' });
}
