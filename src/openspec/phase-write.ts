import { err, ok, safeTry, type Result } from 'neverthrow';
import { match } from 'ts-pattern';
import type { FileResult, Folder } from '../format/folder.js';
import { DATA_LIMIT, exceeds, MARKDOWN_LIMIT, tooLarge } from '../format/limits.js';
import { inFile, type FileCode, type Problem } from '../problem/problem.js';
import { isBlank } from '../text/text.js';
import type { ChangeFolder } from './change-folder.js';
import {
  checkPriorPhase,
  editMetadata,
  METADATA_FILE,
  parseMetadata,
  phaseKeysOf,
  type MetadataCode,
} from './metadata.js';
import { Phase, phaseAfter, type PhaseOperation } from './phase.js';
import { parseQuestion, QUESTION_FILE, renderQuestion, withAnswer } from './question.js';
import { defaultSchemaOf } from './settings.js';

/** A move of a change's phase. */
export type PhaseRequest =
  /** With `to`, the move is refused unless that is the next phase, or the present one. */
  | { readonly operation: 'advance'; readonly to?: Phase | undefined }
  | {
      readonly operation: 'escalate';
      readonly question: string;
      readonly context?: string | undefined;
    }
  | { readonly operation: 'answer'; readonly answer?: string | undefined };

/** Why each operation on a change may be refused, besides a file that does not read. */
export interface PhaseRefusals {
  advance: 'illegal-phase-move';
  escalate: 'illegal-phase-move' | 'already-escalated' | 'question-empty';
  answer: 'not-escalated' | 'answer-empty' | 'question-file-missing';
}

type PhaseRefusal = Problem<PhaseRefusals[PhaseOperation] | MetadataCode | FileCode>;

const ANSWER_EMPTY = { code: 'answer-empty', message: 'An answer needs text.' } as const;

/** The text of the question's file afterwards. Undefined when it stays. */
function questionAfter(
  request: PhaseRequest,
  read: () => FileResult<string | null>,
): Result<string | undefined, PhaseRefusal> {
  const answer = (
    given: string | undefined,
    stored: string | null,
  ): Result<string, PhaseRefusal> => {
    const message = 'The question is gone. Restore this file.';
    if (stored === null) return err({ code: 'question-file-missing', message });
    const typed = parseQuestion(stored).unwrapOr(null);
    if (given === undefined && typed?.answered) return ok(stored);
    const text = given ?? typed?.answer;
    return text ? ok(withAnswer(stored, text)) : err(ANSWER_EMPTY);
  };
  return match(request)
    .returnType<Result<string | undefined, PhaseRefusal>>()
    .with({ operation: 'advance' }, () => ok(undefined))
    .with({ operation: 'escalate' }, ({ question, context }) =>
      ok(renderQuestion(question, isBlank(context) ? '' : context)),
    )
    .with({ operation: 'answer' }, (given) =>
      read().andThen((stored) => answer(given.answer, stored)),
    )
    .exhaustive()
    .andThen((text) =>
      text && exceeds(text, MARKDOWN_LIMIT) ? err(tooLarge(MARKDOWN_LIMIT)) : ok(text),
    );
}

function checkText(request: PhaseRequest): Result<void, PhaseRefusal> {
  if (request.operation === 'escalate' && isBlank(request.question))
    return err({ code: 'question-empty', message: 'An escalation needs a question.' });
  const isEmpty =
    request.operation === 'answer' && request.answer !== undefined && isBlank(request.answer);
  return isEmpty ? err(ANSWER_EMPTY) : ok();
}

/** The new phase, and the new text of each file that changes. The question comes first. */
export function planPhaseWrite(
  project: Folder,
  { change, directory }: ChangeFolder,
  request: PhaseRequest,
  now: Date,
): Result<{ value: Phase; files: Record<string, string> }, PhaseRefusal> {
  const [metadataFile, questionFile] = [
    `${directory}/${METADATA_FILE}`,
    `${directory}/${QUESTION_FILE}`,
  ];
  const within = (path: string) => (problem: PhaseRefusal) => inFile(project.nameOf(path), problem);
  return safeTry(function* () {
    yield* checkText(request);
    const text = (yield* project.text(metadataFile, DATA_LIMIT)) ?? '';
    const stored = yield* parseMetadata(text)
      .andThrough(checkPriorPhase)
      .mapErr(within(metadataFile));
    const keys = yield* phaseKeysOf(stored).mapErr(within(metadataFile));
    const to = request.operation === 'advance' ? request.to : undefined;
    if (to === (keys.phase ?? Phase.Proposed) && to !== Phase.NeedsHuman)
      return ok({ value: to, files: {} });
    const phase = yield* phaseAfter(keys, request.operation);
    if ((to ?? phase) !== phase) {
      const message = `The next phase is ${phase}, not ${String(to)}. Phases move one step at a time.`;
      return err({ code: 'illegal-phase-move', message } as const);
    }
    const isEscalation = phase === Phase.NeedsHuman;
    // An answer must not send a change that has ticked tasks back to the start.
    const priorPhase = keys.phase ?? (change.tasks.completed > 0 ? Phase.Coded : Phase.Proposed);
    const metadata = yield* editMetadata(text, {
      // Without a schema, OpenSpec's own commands fail on the change.
      ...(isBlank(stored.schema) && { schema: yield* defaultSchemaOf(project) }),
      phase,
      priorPhase: isEscalation ? priorPhase : null,
      escalatedAt: isEscalation ? now.toISOString() : null,
    }).mapErr(within(metadataFile));
    const read = () => project.text(questionFile, MARKDOWN_LIMIT);
    const question = yield* questionAfter(request, read).mapErr(within(questionFile));
    return ok({
      value: phase,
      files: { ...(question && { [QUESTION_FILE]: question }), [METADATA_FILE]: metadata },
    });
  });
}
