/**
 * The typed core. Everything here is pure, and runs in a browser.
 *
 * @packageDocumentation
 */
export type { Problem } from './problem/problem.js';
export type { FileText } from './format/file-text.js';

export type { Evidence, ReviewResult, TransitionContext, Verdict } from './lane/context.js';
export type { Guard } from './lane/guards.js';
export {
  DISPLAY_LANES,
  isDisplayLane,
  Lane,
  LANES,
  parseLane,
  type DisplayLane,
  type LaneError,
} from './lane/lane.js';
export {
  laneSchema,
  transitionSchema,
  transitionTableSchema,
  wpStateSchema,
} from './lane/schemas.js';
export {
  parseWPState,
  wpStateFor,
  type DisplayCategory,
  type ProgressBucket,
  type WPState,
} from './lane/state.js';
export {
  allowedTargets,
  TRANSITIONS,
  type NextLane,
  type Transition,
  type TransitionTable,
} from './lane/table.js';
export {
  checkTransition,
  parseTransition,
  transition,
  type ContextFor,
  type TransitionError,
} from './lane/transition.js';
export type { ForcedContext } from './lane/context.js';

export { historyOf, type HistoryEntry } from './log/history.js';
export { parseEventLog, type LogError } from './log/parse-log.js';
export type { BadLine } from './log/parse-row.js';
export type { SetAsideReason } from './log/rule-set.js';
export { reduceLog, type ReduceOptions, type SetAside, type Snapshot } from './log/reduce.js';
export type {
  ActorDetails,
  AnnotationDelta,
  AnnotationRow,
  EventLog,
  MilestoneRow,
  ReviewOverride,
  SubtaskStatus,
  TransitionRow,
} from './log/rows.js';
export { renderStatusJson, type StatusJsonOptions } from './log/status-json.js';
export type { WPStatus } from './log/status.js';
export { parseWPId, wpIdSchema, type WPId } from './log/wp-id.js';

export {
  agentAssignmentSchema,
  parseAgentAssignment,
  resolveAgent,
  type AgentAssignment,
  type AgentFields,
} from './agent/assignment.js';
export {
  buildCatalog,
  type CatalogEntry,
  type CatalogError,
  type CatalogFile,
  type CatalogSources,
  type ProfileLayer,
  type ProfileCatalog,
} from './agent/catalog.js';
export {
  ancestorsOf,
  findProfile,
  profilesWithRole,
  type ProfileLookupError,
} from './agent/lookup.js';
export {
  agentProfileSchema,
  parseAgentProfile,
  renderAgentProfile,
  type ProfileDiagnostic,
} from './agent/profile-file.js';
export type { AgentProfile } from './agent/profile.js';
export { KNOWN_ROLES, parseRole, Role, roleSchema } from './agent/role.js';
export { rankProfiles, type RankedProfile, type TaskContext } from './agent/routing.js';

export { parseWPMetadata, type WPMetadata } from './work-package/metadata.js';

export {
  parseReviewCycle,
  renderReviewCycle,
  reviewCycleSchema,
  type AffectedFile,
  type ReviewCycle,
} from './review/cycle.js';
export type { ListedCycle } from './review/listing.js';
export { nextCycleNumber } from './review/numbering.js';
export {
  buildReviewPointer,
  parseReviewPointer,
  pointerParts,
  reviewPointerSchema,
  type PointerParts,
  type ReviewPointer,
} from './review/pointer.js';
export { parseVerdict } from './review/verdict.js';

export { boardOf, columnsOf, type Board, type Column } from './mission/board.js';
export { buildMission, type MissionError, type MissionFiles } from './mission/build.js';
export {
  dependencyGraphOf,
  type DependencyGraph,
  type DependencyProblem,
} from './mission/dependency-graph.js';
export { findMission, type HandleError } from './mission/handle.js';
export type { MissionIdentity } from './mission/identity.js';
export {
  mergeReadinessOf,
  type MergeBlocker,
  type MergeReadiness,
} from './mission/merge-readiness.js';
export type { Lifecycle } from './mission/lifecycle.js';
export type { Mission, MissionSource } from './mission/mission.js';
export type { WorkPackage } from './mission/work-package.js';
export {
  isPhaseFinished,
  nextStep,
  type BlockedReason,
  type MissionPhase,
  type NextStep,
} from './mission/next-step.js';
export { workspaceOf, type Workspace, type WorkspacePlan } from './mission/workspace.js';
export { progressOf, type Progress, type ProgressWeights } from './mission/progress.js';
export { unmetDependencies } from './mission/readiness.js';
export { recoveryFor, type Recovery, type RecoveryFacts } from './mission/recovery.js';
export {
  isArbiterOverride,
  reviewAlertsOf,
  type ReviewAlert,
  type ReviewAlertOptions,
} from './mission/review-health.js';

export { retrospectiveJson, type RetrospectiveOutcome } from './retrospective/outcome.js';

export { planWrite, type WritePlan } from './write/plan.js';
export {
  planRejection,
  type RejectionError,
  type RejectionFacts,
  type RejectionPlan,
  type RejectRequest,
} from './write/rejection.js';
export type {
  AnnotateRequest,
  MarkMergedRequest,
  MoveRequest,
  SeedRequest,
  Stamps,
  StartImplementationRequest,
  StartReviewRequest,
  WriteFacts,
  WriteRequest,
} from './write/requests.js';
export type { Refusal } from './write/refusal.js';
