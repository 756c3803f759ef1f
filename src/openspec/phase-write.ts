import { err, ok, safeTry, type Result } from 'neverthrow';
import { match } from 'ts-pattern';
import { exceeds, MARKDOWN_LIMIT, tooLarge } from '../format/limits.js';
import { inFile, type FileCode, type Problem } from '../problem/problem.js';
import { isBlank } from '../text/text.js';
import {
  checkPriorPhase,
  editMetadata,
  parseMetadata,
  phaseKeysOf,
  type MetadataCode,
} from './metadata.js';
import { Phase, phaseAfter, type PhaseOperation } from './phase.js';
import { renderQuestion, withAnswer } from './question.js';

/** A move of a change's phase. */
export type PhaseRequest =
  /** With `to`, the move is refused unless that is the next phase. */
  | { readonly operation: 'advance'; readonly to?: Phase | undefined }
  | {
      readonly operation: 'escalate';
      readonly question: string;
      readonly context?: string | undefined;
    }
  | { readonly operation: 'answer'; readonly answer: string };

/** Why each operation on a change may be refused, besides a file that does not read. */
export interface PhaseRefusals {
  advance: 'illegal-phase-move';
  escalate: 'illegal-phase-move' | 'already-escalated' | 'question-empty';
  answer: 'not-escalated' | 'answer-empty' | 'question-file-missing';
}

type PhaseRefusal = Problem<PhaseRefusals[PhaseOperation] | MetadataCode | FileCode>;

/** The files of a change as they are. A missing one is null. */
export interface PhaseFacts {
  readonly metadata: { readonly file: string; readonly text: string | null };
  readonly question: { readonly file: string; readonly text: string | null };
  /** The project's, for a change that names no schema. */
  readonly defaultSchema: () => Result<string, PhaseRefusal>;
  readonly now: Date;
}

/** The new phase, and the new text of the files. `question` is null when that file stays. */
export interface PhasePlan {
  readonly phase: Phase;
  readonly metadata: string;
  readonly question: string | null;
}

export function checkPhaseRequest(request: PhaseRequest): Result<void, PhaseRefusal> {
  if (request.operation === 'escalate' && isBlank(request.question))
    return err({ code: 'question-empty', message: 'An escalation needs a question.' });
  if (request.operation === 'answer' && isBlank(request.answer))
    return err({ code: 'answer-empty', message: 'An answer needs text.' });
  return ok();
}

function questionAfter(
  request: PhaseRequest,
  stored: string | null,
): Result<string | null, PhaseRefusal> {
  return match(request)
    .returnType<Result<string | null, PhaseRefusal>>()
    .with({ operation: 'advance' }, () => ok(null))
    .with({ operation: 'escalate' }, ({ question, context }) =>
      ok(renderQuestion(question, isBlank(context) ? '' : context)),
    )
    .with({ operation: 'answer' }, ({ answer }) =>
      stored === null
        ? err({
            code: 'question-file-missing',
            message: 'The question is gone. Restore this file.',
          })
        : ok(withAnswer(stored, answer)),
    )
    .exhaustive()
    .andThen((text) =>
      text !== null && exceeds(text, MARKDOWN_LIMIT) ? err(tooLarge(MARKDOWN_LIMIT)) : ok(text),
    );
}

export function planPhaseWrite(
  request: PhaseRequest,
  facts: PhaseFacts,
): Result<PhasePlan, PhaseRefusal> {
  const text = facts.metadata.text ?? '';
  const inMetadata = (problem: PhaseRefusal) => inFile(facts.metadata.file, problem);
  return safeTry<PhasePlan, PhaseRefusal>(function* () {
    const stored = yield* parseMetadata(text).andThrough(checkPriorPhase).mapErr(inMetadata);
    const keys = yield* phaseKeysOf(stored).mapErr(inMetadata);
    const phase = yield* phaseAfter(keys, request.operation);
    if (request.operation === 'advance' && (request.to ?? phase) !== phase)
      return err({
        code: 'illegal-phase-move',
        message: `The next phase is ${phase}, not ${String(request.to)}. Phases move one step at a time.`,
      });
    const isEscalation = phase === Phase.NeedsHuman;
    const changes = {
      // Without a schema, OpenSpec's own commands fail on the change.
      ...(isBlank(stored.schema) && { schema: yield* facts.defaultSchema() }),
      phase,
      priorPhase: isEscalation ? keys.phase : null,
      escalatedAt: isEscalation ? facts.now.toISOString() : null,
    };
    const question = yield* questionAfter(request, facts.question.text).mapErr((problem) =>
      inFile(facts.question.file, problem),
    );
    return ok({ phase, question, metadata: yield* editMetadata(text, changes).mapErr(inMetadata) });
  });
}
