/**
 * The OpenSpec phase board: pure rules, with readers and writers in `worklanes/node`.
 *
 * @packageDocumentation
 */
export {
  COLUMN_ACTIONS,
  columnOf,
  type Change,
  type ChangeDiagnostic,
  type ChangePhase,
  type ChangePlace,
  type ColumnAction,
  type ColumnFacts,
  type PhaseColumn,
} from './change.js';
export type { ChangeIdError } from './change-folder.js';
export type { SettingsDiagnostic } from './settings.js';
export type { MetadataCode } from './metadata.js';
export type { PhaseRefusals } from './phase-write.js';
export {
  parsePhase,
  Phase,
  PHASE_MOVES,
  phaseAfter,
  phaseSchema,
  type PhaseCode,
  type PhaseMoveCode,
  type PhaseOperation,
} from './phase.js';
export { parseQuestion, type Question } from './question.js';
export { countTasks, type TaskCount } from './tasks.js';
