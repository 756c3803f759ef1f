import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ok, safeTry, type ResultAsync } from 'neverthrow';
import { DATA_LIMIT, MARKDOWN_LIMIT, type Limit } from '../../format/limits.js';
import { QUESTION_FILE } from '../../openspec/assemble.js';
import { checkActiveChange, type ChangeIdError } from '../../openspec/change-folder.js';
import { METADATA_FILE, type MetadataCode } from '../../openspec/metadata.js';
import { CHANGES_FOLDER } from '../../openspec/nesting.js';
import { checkPhaseRequest, planPhaseWrite } from '../../openspec/phase-write.js';
import type { PhaseRefusals, PhaseRequest } from '../../openspec/phase-write.js';
import type { Phase, PhaseOperation } from '../../openspec/phase.js';
import { defaultSchemaOf } from '../../openspec/settings.js';
import type { FileCode, Problem } from '../../problem/problem.js';
import { folderOnDisk } from '../repository/folder.js';
import { afresh, withRepository, type Repository } from '../repository/repository.js';
import { withLocks, type LockError, type WaitOptions } from '../store/lock.js';
import { inTurn } from '../store/queue.js';
import { replaceFile, writablePath } from '../store/replace.js';
import { withUndo, type RestoreError, type Undo } from '../store/undo.js';

/** Why this operation did not move a change's phase. Its files are as they were, unless the code is `restore-failed`. */
export type PhaseWriteError<Operation extends PhaseOperation = PhaseOperation> =
  | LockError
  | RestoreError
  | Problem<PhaseRefusals[Operation]>
  | ChangeIdError
  | Problem<MetadataCode | FileCode | 'folder-not-found' | 'write-failed'>;

function applyRequest(
  { root, files }: Repository,
  directory: string,
  request: PhaseRequest,
  undo: Undo,
): ResultAsync<Phase, PhaseWriteError> {
  const open = (name: string, limit: Limit) =>
    writablePath(files, join(directory, name)).andThen((file) =>
      files.text(file, limit).map((text) => ({ file, text })),
    );
  const unread = { file: join(directory, QUESTION_FILE), text: null };
  return safeTry<Phase, PhaseWriteError>(async function* () {
    const metadata = yield* open(METADATA_FILE, DATA_LIMIT);
    const question =
      request.operation === 'advance' ? unread : yield* open(QUESTION_FILE, MARKDOWN_LIMIT);
    const defaultSchema = () => defaultSchemaOf(folderOnDisk(files, root));
    const facts = { metadata, question, defaultSchema, now: new Date() };
    const plan = yield* planPhaseWrite(request, facts);
    for (const [{ file, text: stored }, text] of [
      [question, plan.question],
      [metadata, plan.metadata],
    ] as const)
      if (text !== null) yield* replaceFile({ path: file, text, isNew: stored === null }, undo);
    return ok(plan.phase);
  });
}

/** The lock is on the change's folder. Windows cannot lock a folder, so there a file stands for it. */
async function lockFor({ git }: Repository, directory: string): Promise<string> {
  if (process.platform !== 'win32') return directory;
  const { createHash } = await import('node:crypto');
  const name = createHash('sha256').update(directory.toLowerCase()).digest('hex');
  return join(git?.path ?? tmpdir(), `worklanes-${name}.lock`);
}

function editChange<Request extends PhaseRequest>(
  root: string,
  id: string,
  request: Request & WaitOptions,
): ResultAsync<Phase, PhaseWriteError<Request['operation']>> {
  const edited = withRepository(root, (repository) =>
    checkActiveChange(folderOnDisk(repository.files, repository.root), id)
      .andThen(() => checkPhaseRequest(request))
      .andThen(() => repository.files.locate(join(repository.root, CHANGES_FOLDER, id)))
      .asyncAndThen(({ path: directory }) =>
        inTurn(repository.git?.path ?? repository.root, request.signal, async () =>
          withLocks([await lockFor(repository, directory)], request, () =>
            withUndo((undo) => applyRequest(afresh(repository), directory, request, undo)),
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
