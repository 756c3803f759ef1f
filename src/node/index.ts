/**
 * Reads and writes projects on disk. Await a function to get its `Result`; a watcher yields one
 * for each change.
 *
 * @packageDocumentation
 */
export type { GitOperation, OperationError } from './git/operation.js';
export type { GitError } from './git/run.js';

export type { RevisionError } from './repository/revision.js';

export type { ReadFrom, ReadOptions } from './locate/address.js';
export type { MetaError } from './locate/copy.js';
export type { OpenError } from './locate/home.js';

export { listInFlight, probeTask, type ProbeError, type ProbeOptions } from './read/leases.js';
export { readMission, type LoadError, type ReadError } from './read/mission.js';
export type { UnreadableMission } from './read/missions.js';
export { readChange, readOpenSpecBoard, readSpecs } from './read/openspec.js';
export type { OpenSpecBoard, OpenSpecError, OpenSpecSpecs } from './read/openspec.js';
export { readOverviews, type Overviews, type ReadOverviewsOptions } from './read/overviews.js';
export { loadProfiles, type ProfileFolders } from './read/profiles.js';
export { readProject, type Project, type ReadProjectOptions } from './read/project.js';
export { resolveReviewReference } from './read/references.js';
export type { ResolvedReference, Unresolved } from './read/references.js';
export { readRetrospective } from './read/retrospective.js';
export { listReviewCycles, readFeedback, type FeedbackError } from './read/reviews.js';
export type { OverviewCache } from './read/stored-cache.js';
export { readWorkPackage } from './read/work-package.js';

export type { CommitDiagnostic, CommitError } from './store/commit.js';
export type { LockError, WaitOptions } from './store/lock.js';
export type { AbortError } from './store/queue.js';
export type { FileWriteError } from './store/replace.js';
export type { RestoreError } from './store/undo.js';

export type { Written } from './write/append.js';
export type { ChangeWriteError } from './write/change.js';
export {
  annotateWorkPackage,
  approveReview,
  markMerged,
  moveWorkPackage,
  releaseClaim,
  seedMission,
  startImplementation,
  startReview,
  submitForReview,
  type WriteError,
} from './write/operations.js';
export { advanceChange, answerChange, escalateChange } from './write/phase.js';
export type { PhaseWriteError } from './write/phase.js';
export { rejectReview, type Rejected } from './write/reject.js';
export {
  repairMission,
  type Repaired,
  type RepairError,
  type RepairOptions,
} from './write/repair.js';
export { createRetrospective, type CreateRetrospectiveOptions } from './write/retrospective.js';
export { setTaskDone } from './write/task.js';
export type {
  SessionError,
  Stored,
  StoreError,
  TransactionError,
  WriteOptions,
} from './write/transaction.js';

export {
  watchOpenSpec,
  type OpenSpecUpdate,
  type WatchOpenSpecOptions,
} from './watch/watch-openspec.js';
export { watchProject, type ProjectUpdate, type WatchOptions } from './watch/watch-project.js';

export { checkOpenSpec } from './check/check-openspec.js';
export { checkProject } from './check/check-project.js';
export type { CheckOptions, ProjectCheck, ProjectFinding } from './check/check-project.js';
