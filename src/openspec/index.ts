/**
 * The OpenSpec phase board: pure rules, with readers and writers in `worklanes/node`.
 *
 * @packageDocumentation
 */
export { COLUMN_ACTIONS, columnOf } from './change.js';
export type { Change, ColumnAction, ColumnFacts, PhaseColumn } from './change.js';
export {
  parsePhase,
  Phase,
  PHASE_MOVES,
  phaseAfter,
  phaseSchema,
  type PhaseOperation,
} from './phase.js';
export { parseQuestion, type Question } from './question.js';
export { countTasks, type TaskCount } from './tasks.js';
