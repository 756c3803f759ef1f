import { err, ok, type Result } from 'neverthrow';
import * as z from 'zod/mini';
import { quote, type Problem } from '../problem/problem.js';
import { brandedSchema, nameAmong } from '../schema/branded-schema.js';

/** How far a change has come, as `.openspec.yaml` stores it. Get one from {@link parsePhase}. */
export enum Phase {
  Proposed = 'proposed',
  Coded = 'coded',
  Reviewed = 'reviewed',
  Done = 'done',
  /** Interrupted by a question. */
  NeedsHuman = 'needs-human',
}

/** What moves a change from one phase to another. */
export type PhaseOperation = 'advance' | 'escalate' | 'answer';

/** Where each operation leads from each phase. */
export const PHASE_MOVES: Readonly<
  Record<Phase, Readonly<Partial<Record<PhaseOperation, Phase>>>>
> = {
  [Phase.Proposed]: { advance: Phase.Coded, escalate: Phase.NeedsHuman },
  [Phase.Coded]: { advance: Phase.Reviewed, escalate: Phase.NeedsHuman },
  [Phase.Reviewed]: { advance: Phase.Done, escalate: Phase.NeedsHuman },
  [Phase.Done]: {},
  [Phase.NeedsHuman]: { answer: Phase.Coded },
};

/** Why text names no phase. */
export type PhaseCode = 'phase-unknown' | 'phase-reserved';

/** Why a phase does not allow an operation. */
export type PhaseMoveCode = 'illegal-phase-move' | 'already-escalated' | 'not-escalated';

/** Reads a phase's exact name. The boards that share the file ignore any other spelling. */
export function parsePhase(input: unknown): Result<Phase, Problem<PhaseCode>> {
  const phases = Object.values(Phase);
  const phase = phases.find((candidate) => candidate === input);
  if (phase) return ok(phase);

  return err({
    code: input === 'validated' || input === 'verified' ? 'phase-reserved' : 'phase-unknown',
    field: 'phase',
    message: `${quote(input)} is not a phase. Use one of these, in lower case: ${phases.join(', ')}.`,
  });
}

/** {@link parsePhase} as a zod schema. */
export const phaseSchema: z.ZodMiniType<Phase> = /* @__PURE__ */ brandedSchema(parsePhase, () => ({
  input: nameAmong(Object.values(Phase)),
  output: z.enum(Phase),
}));

/**
 * The phase after an operation. A change with no stored phase is `proposed`. An answer returns to
 * `coded`, because the work must be reviewed again, unless the change had not been started.
 */
export function phaseAfter(
  change: { readonly phase: Phase | null; readonly priorPhase?: Phase | null },
  operation: PhaseOperation,
): Result<Phase, Problem<PhaseMoveCode | PhaseCode>> {
  const parsed = parsePhase(change.phase ?? Phase.Proposed);
  if (parsed.isErr()) return parsed;
  const from = parsed.value;
  const moves = PHASE_MOVES[from];
  const to = moves[operation];
  if (to)
    return ok(operation === 'answer' && change.priorPhase === Phase.Proposed ? Phase.Proposed : to);
  const isRepeat = operation === 'escalate' && from === Phase.NeedsHuman;
  return err({
    code:
      operation === 'answer'
        ? 'not-escalated'
        : isRepeat
          ? 'already-escalated'
          : 'illegal-phase-move',
    message: `Cannot ${operation} a change that is ${from}. Allowed: ${Object.keys(moves).join(', ') || 'nothing'}.`,
  });
}
