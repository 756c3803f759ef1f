/**
 * OpenSpec's tasks, specs, deltas and phase board: pure rules, with readers and writers in `worklanes/node`.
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
export type { Artifact } from './artifacts.js';
export type { ChangeDetail, ChangeDocument, ChangeTask } from './change-detail.js';
export type { OpenSpecFinding } from './check.js';
export type { ChangeIdError } from './listing.js';
export type { SchemaProblem, SettingsDiagnostic } from './settings.js';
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
export { countTasks, parseTasks, type Task, type TaskCount, type TaskDiagnostic } from './tasks.js';
export type { TickError, TickRequest } from './tick.js';
export { applyDeltas, type AppliedSpec, type ApplyError } from '../requirement/apply.js';
export type { CapabilitySpec } from '../requirement/capabilities.js';
export type { ArchiveBlocker, ChangeDelta } from '../requirement/change-specs.js';
export type { Delta } from '../requirement/delta.js';
export { parseDeltas, type DeltaFile } from '../requirement/delta-file.js';
export type {
  ApplyCode,
  ApplyProblem,
  ChangeSpecsCode,
  DeltaRefusal,
  SpecDiagnostic,
  SpecTextCode,
} from '../requirement/diagnostic.js';
export type { Overlap } from '../requirement/overlap.js';
export type { Requirement, Scenario } from '../requirement/requirement.js';
export { parseSpec, type Spec } from '../requirement/spec.js';
