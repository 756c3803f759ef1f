/**
 * Reads and writes projects on disk. Await a function to get its `Result`; `watchProject` yields one
 * for each change.
 *
 * @packageDocumentation
 */
export { loadProfiles, type ProfileFolders } from './agent/profiles.js';

export {
  checkProject,
  type CheckOptions,
  type ProjectCheck,
  type ProjectFinding,
} from './check/check-project.js';
export { repairMission, type Repaired, type RepairError } from './check/repair-mission.js';

export type { GitOperation, OperationError } from './git/operation.js';
export type { RevisionError } from './git/revision.js';
export type { GitError } from './git/run.js';

export { listInFlight, probeTask, type ProbeError, type ProbeOptions } from './lease/probe.js';

export type { ReadOptions } from './mission/address.js';
export type { MetaError } from './mission/copy.js';
export type { OpenError, ReadFrom } from './mission/open.js';
export { readMission, type LoadError, type ReadError } from './mission/read-mission.js';
export { readWorkPackage } from './mission/read-work-package.js';

export { readOpenSpecBoard, type OpenSpecBoard } from './openspec/read-board.js';
export {
  advanceChange,
  answerChange,
  escalateChange,
  type PhaseWriteError,
} from './openspec/write-phase.js';

export { readProject, type Project, type ReadProjectOptions } from './project/read-project.js';
export type { UnreadableMission } from './project/reading.js';

export {
  createRetrospective,
  readRetrospective,
  type CreateRetrospectiveOptions,
} from './retrospective/retrospective.js';

export { listReviewCycles, readFeedback, type FeedbackError } from './review/cycles.js';
export { rejectReview, type Rejected } from './review/reject.js';
export {
  resolveReviewReference,
  type ResolvedReference,
  type Unresolved,
} from './review/resolve.js';

export { watchProject, type ProjectUpdate, type WatchOptions } from './watch/watch-project.js';

export type { CommitError } from './write/commit.js';
export type { FileWriteError, RestoreError } from './write/file-changes.js';
export type { LockError, WaitOptions } from './write/lock.js';
export {
  annotateWorkPackage,
  markMerged,
  moveWorkPackage,
  seedMission,
  startImplementation,
  startReview,
  type WriteError,
} from './write/operations.js';
export type { AbortError } from './write/queue.js';
export type { SessionError, WriteOptions } from './write/session.js';
export type { Stored, StoreError } from './write/store.js';
export type { TransactionError, Written } from './write/transaction.js';
