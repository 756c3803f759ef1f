import type { ResultAsync } from 'neverthrow';
import type { MetadataCode } from '../../openspec/metadata.js';
import { planPhaseWrite } from '../../openspec/phase-write.js';
import type { PhaseRefusals, PhaseRequest } from '../../openspec/phase-write.js';
import type { Phase, PhaseOperation } from '../../openspec/phase.js';
import type { Problem } from '../../problem/problem.js';
import type { WaitOptions } from '../store/lock.js';
import { editChange, type ChangeWriteError } from './change.js';

/** Why this operation did not move a change's phase. Its files are as they were, unless the code is `restore-failed`. */
export type PhaseWriteError<Operation extends PhaseOperation = PhaseOperation> =
  ChangeWriteError | Problem<PhaseRefusals[Operation]> | Problem<MetadataCode>;

function movePhase<Request extends PhaseRequest>(
  root: string,
  id: string,
  request: Request & WaitOptions,
) {
  return editChange(root, id, request, (project, folder) =>
    planPhaseWrite(project, folder, request, new Date()),
  ) as ResultAsync<Phase, PhaseWriteError<Request['operation']>>;
}

/**
 * Moves a change one phase on, and gives the new phase. With `to`, a repeated call writes nothing,
 * and any other phase than the next is refused.
 */
export function advanceChange(
  root: string,
  id: string,
  options?: WaitOptions & { readonly to?: Phase | undefined },
): ResultAsync<Phase, PhaseWriteError<'advance'>> {
  return movePhase(root, id, { ...options, operation: 'advance' });
}

/** Stops a change that is not done with a question for a human. It replaces the previous question. */
export function escalateChange(
  root: string,
  id: string,
  request: WaitOptions & { readonly question: string; readonly context?: string | undefined },
): ResultAsync<Phase, PhaseWriteError<'escalate'>> {
  return movePhase(root, id, { ...request, operation: 'escalate' });
}

/**
 * Records the answer to a change's question, and gives the phase that it returns to. Leave `answer`
 * out to take the one that someone has typed into `needs-human.md`.
 */
export function answerChange(
  root: string,
  id: string,
  request?: WaitOptions & { readonly answer?: string | undefined },
): ResultAsync<Phase, PhaseWriteError<'answer'>> {
  return movePhase(root, id, { ...request, operation: 'answer' });
}
