import { join } from 'node:path';
import { err, ok, okAsync, Result, ResultAsync, safeTry } from 'neverthrow';
import { DATA_LIMIT, exceeds, MARKDOWN_LIMIT, tooLarge } from '../../input/limits.js';
import { inFile, quote, type FileCode, type Problem } from '../../input/problem.js';
import { isBlank } from '../../lane/guards.js';
import {
  checkPriorPhase,
  editMetadata,
  METADATA_FILE,
  parseMetadata,
  phaseKeysOf,
  type MetadataCode,
} from '../../openspec/metadata.js';
import {
  Phase,
  phaseAfter,
  type PhaseMoveCode,
  type PhaseOperation,
} from '../../openspec/phase.js';
import { renderQuestion, withAnswer } from '../../openspec/question.js';
import { decode, type Files } from '../files/files.js';
import { openSite, type Site } from '../project/site.js';
import {
  applyChanges,
  writablePath,
  type FileChange,
  type RestoreError,
} from '../write/file-changes.js';
import { withLocks, type LockError, type WaitOptions } from '../write/lock.js';
import { inTurn } from '../write/queue.js';
import {
  ARCHIVE_FOLDER,
  changesFolder,
  nestingOf,
  QUESTION_FILE,
  readDefaultSchema,
} from './read-board.js';

/** Why a change's phase was not moved. Its files are as they were. */
export type PhaseWriteError =
  | LockError
  | RestoreError
  | Problem<
      | PhaseMoveCode
      | MetadataCode
      | FileCode
      | 'folder-not-found'
      | 'write-failed'
      | 'change-id-invalid'
      | 'change-not-found'
      | 'change-nested'
      | 'question-empty'
      | 'answer-empty'
      | 'question-file-missing'
    >;

interface Edit {
  readonly operation: PhaseOperation;
  /** The phase that the caller expects the operation to reach. */
  readonly to?: Phase | undefined;
  /** Gives the new `needs-human.md` from the old one, which is null when there is none. */
  readonly question?: (text: string | null) => Result<string, PhaseWriteError>;
}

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

function rewrite(
  files: Files,
  file: string,
  edit: (text: string | null) => Result<string, PhaseWriteError>,
): Result<FileChange, PhaseWriteError> {
  return safeTry<FileChange, PhaseWriteError>(function* () {
    const path = yield* writablePath(files, file);
    const previous = yield* files.bytes(path, MARKDOWN_LIMIT);
    const text = yield* edit(previous && (yield* decode(path, previous)));
    return exceeds(text, MARKDOWN_LIMIT)
      ? err(tooLarge(MARKDOWN_LIMIT))
      : ok({ path, text, isNew: previous === null });
  }).mapErr((problem) => inFile(file, problem));
}

function applyEdit(site: Site, directory: string, edit: Edit): ResultAsync<Phase, PhaseWriteError> {
  return safeTry<Phase, PhaseWriteError>(async function* () {
    const files = site.newFiles();
    const file = join(directory, METADATA_FILE);
    const stored = yield* parseMetadata((yield* files.text(file, DATA_LIMIT)) ?? '').mapErr(
      (problem) => inFile(file, problem),
    );
    const keys = yield* phaseKeysOf(stored).mapErr((problem) => inFile(file, problem));
    yield* checkPriorPhase(stored).mapErr((problem) => inFile(file, problem));
    const phase = yield* phaseAfter(keys, edit.operation);
    if ((edit.to ?? phase) !== phase) {
      return err({
        code: 'illegal-phase-move',
        message: `The next phase is ${phase}, not ${String(edit.to)}. Phases move one step at a time.`,
      } as const);
    }
    const isEscalation = phase === Phase.NeedsHuman;
    const changes = {
      // Without a schema, OpenSpec's own commands fail on the change.
      ...(isBlank(stored.schema) && { schema: yield* readDefaultSchema(site.root, files) }),
      phase,
      priorPhase: isEscalation ? keys.phase : null,
      escalatedAt: isEscalation ? new Date().toISOString() : null,
    };
    const question = edit.question
      ? [yield* rewrite(files, join(directory, QUESTION_FILE), edit.question)]
      : [];
    const metadata = yield* rewrite(files, file, (text) => editMetadata(text ?? '', changes));
    return applyChanges([...question, metadata], () => okAsync(phase));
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

function editChange(
  root: string,
  id: string,
  options: WaitOptions,
  edit: Result<Edit, PhaseWriteError>,
): ResultAsync<Phase, PhaseWriteError> {
  return openSite(root).asyncAndThen((site) =>
    Result.combine([findChange(site, id), edit]).asyncAndThen(([directory, checked]) =>
      inTurn(site.repository?.gitDirectory ?? site.root, options.signal, () =>
        ResultAsync.fromSafePromise(lockFor(site, directory)).andThen((lock) =>
          withLocks([lock], options, () => applyEdit(site, directory, checked)),
        ),
      ),
    ),
  );
}

/**
 * Moves a change one phase on, and gives the new phase. With `to`, it is refused unless that is the
 * next phase, so that a repeated call cannot advance twice.
 */
export function advanceChange(
  root: string,
  id: string,
  options?: WaitOptions & { readonly to?: Phase | undefined },
): ResultAsync<Phase, PhaseWriteError> {
  return editChange(root, id, { ...options }, ok({ operation: 'advance', to: options?.to }));
}

/** Stops a coded or reviewed change with a question for a human. It replaces the previous question. */
export function escalateChange(
  root: string,
  id: string,
  request: WaitOptions & { readonly question: string; readonly context?: string | undefined },
): ResultAsync<Phase, PhaseWriteError> {
  const { question, context } = { ...request };
  const edit: Edit = {
    operation: 'escalate',
    question: () => ok(renderQuestion(question, isBlank(context) ? '' : context)),
  };
  return editChange(
    root,
    id,
    { ...request },
    isBlank(question)
      ? err({ code: 'question-empty', message: 'An escalation needs a question.' })
      : ok(edit),
  );
}

/** Records the answer to a change's question, and gives the phase that it returns to. */
export function answerChange(
  root: string,
  id: string,
  request: WaitOptions & { readonly answer: string },
): ResultAsync<Phase, PhaseWriteError> {
  const { answer } = { ...request };
  const edit: Edit = {
    operation: 'answer',
    question: (text) =>
      text === null
        ? err({
            code: 'question-file-missing',
            message: 'The question is gone. Restore this file.',
          })
        : ok(withAnswer(text, answer)),
  };
  return editChange(
    root,
    id,
    { ...request },
    isBlank(answer) ? err({ code: 'answer-empty', message: 'An answer needs text.' }) : ok(edit),
  );
}
