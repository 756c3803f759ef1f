/**
 * Lanes, the event log, missions, decisions, views, checks, agents and reviews. Everything here is
 * pure, and runs in a browser.
 *
 * @packageDocumentation
 */
export type { FileCode, Problem, ProblemFields } from './problem/problem.js';

export type { Brand } from './schema/brand.js';

export { instantSchema, parseInstant, type Instant, type Time } from './time/instant.js';

export type { FileText } from './format/file-text.js';
export type { FrontmatterCode } from './format/frontmatter.js';
export type { InputCode } from './format/limits.js';

export type {
  Evidence,
  ForcedContext,
  GuardContext,
  RepoEvidence,
  ReviewResult,
  TransitionContext,
  Verdict,
  VerificationEvidence,
} from './lane/context.js';
export type { Guard, GuardNeeds, Requirement } from './lane/guards.js';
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
  EDGES,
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
  type RefusedMove,
  type TransitionError,
} from './lane/transition.js';

export { isSameAgent, type Actor } from './log/actor.js';
export type { Claim } from './log/claim.js';
export type { Cancellation } from './log/cancellation.js';
export { historyOf, type HistoryEntry } from './log/history.js';
export { mergeEventLogs, type MergeError, type MergeOptions } from './log/merge.js';
export type { RemovedRows, RowsRemoved } from './log/removals.js';
export { parseEventLog, type DamagedLog, type LogError, type Salvage } from './log/parse-log.js';
export type { BadLine, DamageCode } from './log/parse-row.js';
export { reduceLog, type ReduceOptions, type SetAside, type Snapshot } from './log/reduce.js';
export type {
  ActorDetails,
  AgentBinding,
  AnnotationDelta,
  AnnotationRow,
  EventLog,
  MilestoneRow,
  RetrospectiveRow,
  ReviewOverride,
  RowBase,
  SubtaskStatus,
  TransitionRow,
  WPRowBase,
} from './log/rows.js';
export type { SetAsideReason } from './log/rule-set.js';
export { renderStatusJson, type StatusJsonOptions } from './log/status-json.js';
export type { WPStatus } from './log/status.js';
export { parseWPId, wpIdSchema, type WPId } from './log/wp-id.js';

export {
  agentAssignmentSchema,
  parseAgentAssignment,
  resolveAgent,
  type AgentAssignment,
  type AgentCode,
  type AgentFields,
} from './agent/assignment.js';
export {
  buildCatalog,
  type CatalogEntry,
  type CatalogError,
  type CatalogFile,
  type CatalogSources,
  type ProfileCatalog,
  type ProfileLayer,
} from './agent/catalog.js';
export type { LineageCode } from './agent/lineage.js';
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
  type ProfileCode,
  type ProfileDiagnostic,
} from './agent/profile-file.js';
export type { AgentProfile, ProfileLists, ProfileReference } from './agent/profile.js';
export { KNOWN_ROLES, parseRole, Role, roleSchema } from './agent/role.js';
export { rankProfiles, type RankedProfile, type TaskContext } from './agent/routing.js';

export type { WPFieldCode } from './work-package/fields.js';
export {
  parseWPMetadata,
  type WPDiagnosticCode,
  type WPFileCode,
  type WPMetadata,
} from './work-package/metadata.js';

export {
  parseReviewCycle,
  renderReviewCycle,
  reviewCycleSchema,
  type AffectedFile,
  type ReviewCycle,
  type ReviewCycleCode,
} from './review/cycle.js';
export type { Feedback, ReferenceDiagnostic, UnresolvedFeedback } from './review/fix-mode.js';
export type { ListedCycle } from './review/listing.js';
export {
  buildReviewPointer,
  parseReviewPointer,
  pointerParts,
  reviewPointerSchema,
  type PointerCode,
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
export type { SelfApproval } from './mission/approval.js';
export type { Dialect } from './mission/dialect.js';
export type { ClaimConflict, LanesInvalid, MissionClosed, NotClaimable } from './mission/entry.js';
export type { MissionIdentity, Topology } from './mission/identity.js';
export type { ClosedLifecycle, Lifecycle } from './mission/lifecycle.js';
export type { LogDiagnostic } from './mission/log-diagnostics.js';
export {
  mergeReadinessOf,
  type MergeBlocker,
  type MergeReadiness,
  type WPMergeBlocker,
} from './mission/merge-readiness.js';
export {
  workPackageOf,
  type HomeDiagnostic,
  type Mission,
  type MissionDiagnostic,
  type MissionSource,
  type WPNotFound,
} from './mission/mission.js';
export {
  isPhaseFinished,
  nextStep,
  type BlockedReason,
  type MissionPhase,
  type NextStep,
} from './mission/next-step.js';
export { progressOf, type Progress, type ProgressWeights } from './mission/progress.js';
export { unmetDependencies, type UnmetDependencies } from './mission/readiness.js';
export { recoveryFor, type Recovery, type RecoveryFacts } from './mission/recovery.js';
export {
  isArbiterOverride,
  reviewAlertsOf,
  type ReviewAlert,
  type ReviewAlertOptions,
} from './mission/review-health.js';
export type { FileDiagnosticCode } from './mission/roster.js';
export type { WorkPackage, WorkPackageFields, WorkPackageFile } from './mission/work-package.js';
export { workspaceOf, type Workspace, type WorkspacePlan } from './mission/workspace.js';

export type { RowsRestored } from './log/cut.js';
export type { HomeError } from './home/home.js';

export type { CommitChoiceError } from './write/commit-policy.js';
export { planWrite, type WritePlan } from './write/plan.js';
export type {
  CommonRefusal,
  GateRefusal,
  InvalidWPId,
  NotUnderReview,
  Refusal,
  RefusalsByKind,
  StartRejected,
} from './write/refusal.js';
export {
  planRejection,
  type RejectionError,
  type RejectionFacts,
  type RejectionPlan,
  type RejectRequest,
} from './write/rejection.js';
export type {
  AnnotateRequest,
  ApproveRequest,
  MarkMergedRequest,
  MoveExtras,
  MoveFields,
  MoveRequest,
  ReleaseRequest,
  RequestsByKind,
  SeedRequest,
  Stamps,
  StartImplementationRequest,
  StartReviewRequest,
  SubmitRequest,
  WPRequest,
  WriteFacts,
  WriteKind,
  WriteRequest,
} from './write/requests.js';

export {
  retrospectiveJson,
  type MissionRef,
  type RetrospectiveOutcome,
} from './retrospective/outcome.js';
export type { RecordAuthor } from './retrospective/record.js';

export { changesBetween, type BoardChange, type ProjectMissions } from './view/changes.js';
export type { Review, Staleness, Subtask, WorkPackageDetail } from './view/detail.js';
export { flowOf, type Flow, type WPFlow } from './view/flow.js';
export { missionAt } from './view/mission-at.js';
export {
  overviewOf,
  type Overview,
  type Phases,
  type PhaseStatus,
  type PlanningPhase,
} from './view/overview.js';
export type { ConfigError, ProjectFacts } from './view/project.js';

export { checkMission, type CheckFacts } from './check/check-mission.js';
export type { CheckCode, Finding, RowCode, StatusCode } from './check/finding.js';

export type { Result, ResultAsync } from 'neverthrow';
