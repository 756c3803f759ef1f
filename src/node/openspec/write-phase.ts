import { join } from 'node:path';
import { err, errAsync, ok, safeTry, type Result, type ResultAsync } from 'neverthrow';
import { DATA_LIMIT, exceeds, MARKDOWN_LIMIT, tooLarge } from '../../input/limits.js';
import { inFile, quote, type FileCode, type Problem } from '../../input/problem.js';
import { isBlank } from '../../lane/guards.js';
import {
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
import { applyChanges, writablePath, type FileChange } from '../write/file-changes.js';
import { DEFAULT_LOCK_TIMEOUT_MS, withLocks, type LockError } from '../write/lock.js';
import { ARCHIVE_FOLDER, changesFolder, QUESTION_FILE, readDefaultSchema } from './read-board.js';

/** Why a change's phase was not moved. Its files are as they were. */
export type PhaseWriteError =
  | LockError
  | Problem<
      | PhaseMoveCode
      | MetadataCode
      | FileCode
      | 'folder-not-found'
      | 'write-failed'
      | 'change-id-invalid'
      | 'change-not-found'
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
  return site
    .newFiles()
    .locate(join(changesFolder(site.root), id))
    .andThen(({ path, stats }) =>
      stats?.isDirectory() && id !== ARCHIVE_FOLDER
        ? ok(path)
        : err({
            code: 'change-not-found',
            message: `There is no active change ${quote(id)}.`,
          } as const),
    );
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
      : ok({ path, previous, content: Buffer.from(text) });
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
    yield* applyChanges([...question, metadata]);
    return ok(phase);
  });
}

/** The lock is on the change's folder. No other tool takes one, so where it is unavailable the write goes on. */
function editChange(
  root: string,
  id: string,
  edit: Result<Edit, PhaseWriteError>,
): ResultAsync<Phase, PhaseWriteError> {
  return openSite(root).asyncAndThen((site) =>
    findChange(site, id).asyncAndThen((directory) =>
      edit.asyncAndThen((checked) => {
        const work = () => applyEdit(site, directory, checked);
        return withLocks([directory], DEFAULT_LOCK_TIMEOUT_MS, work).orElse((error) =>
          error.code === 'lock-unavailable' ? work() : errAsync(error),
        );
      }),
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
  options?: { readonly to?: Phase | undefined },
): ResultAsync<Phase, PhaseWriteError> {
  return editChange(root, id, ok({ operation: 'advance', to: options?.to }));
}

/** Stops a coded or reviewed change with a question for a human. It replaces the previous question. */
export function escalateChange(
  root: string,
  id: string,
  request: { readonly question: string; readonly context?: string | undefined },
): ResultAsync<Phase, PhaseWriteError> {
  const { question, context } = { ...request };
  const edit: Edit = {
    operation: 'escalate',
    question: () => ok(renderQuestion(question, isBlank(context) ? '' : context)),
  };
  return editChange(
    root,
    id,
    isBlank(question)
      ? err({ code: 'question-empty', message: 'An escalation needs a question.' })
      : ok(edit),
  );
}

/** Records the answer to a change's question, and gives the phase that it returns to. */
export function answerChange(
  root: string,
  id: string,
  request: { readonly answer: string },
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
    isBlank(answer) ? err({ code: 'answer-empty', message: 'An answer needs text.' }) : ok(edit),
  );
}
