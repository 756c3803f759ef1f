/**
 * Files, git and the lock. Each function gathers facts, asks the pure code, and returns a `ResultAsync`.
 *
 * @packageDocumentation
 */
export type { HomeError } from '../home/home.js';
export type { ReadOptions } from './mission/address.js';
export type { ReadFrom } from './mission/open.js';
export type { UnreadableMission } from './project/reading.js';
export { readMission, type ReadError } from './mission/read-mission.js';
export { readProject, type Project, type ReadProjectOptions } from './project/read-project.js';

export {
  annotateWorkPackage,
  markMerged,
  moveWorkPackage,
  seedMission,
  startImplementation,
  startReview,
  type WriteError,
} from './write/operations.js';
export type { WaitOptions } from './write/lock.js';
export type { TransactionError, Written } from './write/transaction.js';
export type { WriteOptions } from './write/session.js';

export { listReviewCycles, readFeedback } from './review/cycles.js';
export type { Feedback } from '../review/fix-mode.js';
export { rejectReview, type Rejected } from './review/reject.js';
export { resolveReviewReference, type ResolvedReference } from './review/resolve.js';
export {
  createRetrospective,
  readRetrospective,
  type CreateRetrospectiveOptions,
} from './retrospective/retrospective.js';

export { loadProfiles, type ProfileFolders } from './agent/profiles.js';

export { readOpenSpecBoard, type OpenSpecBoard } from './openspec/read-board.js';
export {
  advanceChange,
  answerChange,
  escalateChange,
  type PhaseWriteError,
} from './openspec/write-phase.js';

export { listInFlight, probeTask, type ProbeError, type ProbeOptions } from './lease/probe.js';
export type { InFlight } from '../lease/probe.js';
