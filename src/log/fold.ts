import type { Writable } from 'type-fest';
import { Lane } from '../lane/lane.js';
import type { AnnotationRow, SubtaskStatus, TransitionRow } from './rows.js';
import { baseOrder, isClaim, isRollback, type RuleSet } from './rule-set.js';
import type { WPStatus } from './status.js';
import type { WPId } from './wp-id.js';

type ClaimSlot = 'agent' | 'shellPid' | 'shellPidCreatedAt';
type Claim = Pick<Writable<WPStatus>, ClaimSlot>;

const CLAIM_SLOTS = ['agent', 'shellPid', 'shellPidCreatedAt'] as const;

/** The claim slots that a row writes. The row parser has checked their types. */
function claimOf(row: TransitionRow): Claim {
  const claim: Claim = {};
  const { agent, shell_pid: pid, shell_pid_created_at: createdAt } = row.policyMetadata ?? {};
  if (agent) claim.agent = agent as string;
  if (pid !== undefined && pid !== null) claim.shellPid = pid as number;
  if (createdAt !== undefined && createdAt !== null) claim.shellPidCreatedAt = createdAt as string;
  return claim;
}

/** `__proto__` is a legal id, and assigning it would set the prototype unless it is an own key first. */
function mergeSubtasks(subtasks: object, changes: object): void {
  if (Object.hasOwn(changes, '__proto__'))
    Object.defineProperty(subtasks, '__proto__', {
      writable: true,
      enumerable: true,
      configurable: true,
    });
  Object.assign(subtasks, changes);
}

/** Accumulates one work package's status: its transitions first, then its annotations. */
export class StatusFold {
  readonly #rules: RuleSet;
  readonly #status: Writable<WPStatus>;
  /** Slots that a superseded backfill may no longer fill. */
  readonly #owned = {
    agent: false,
    shellPid: false,
    shellPidCreatedAt: false,
    reviewResult: false,
  };
  #isCreatedAtBackfilled = false;
  /** The real claim that last wrote each slot. */
  #claims: Partial<Record<ClaimSlot, TransitionRow>> = {};
  #subtasks: Record<string, SubtaskStatus> | undefined;
  #notes: string[] | undefined;
  #trackerRefs: Set<string> | undefined;

  constructor(id: WPId, rules: RuleSet) {
    this.#rules = rules;
    this.#status = {
      id,
      lane: Lane.Uninitialized,
      actor: '',
      lastEventId: null,
      lastTransitionAt: null,
      forceCount: 0,
    };
  }

  apply(row: TransitionRow): void {
    const status = this.#status;
    status.lane = row.to;
    status.actor = row.actor;
    status.lastEventId = row.eventId;
    status.lastTransitionAt = row.at;
    if (row.force) status.forceCount++;
    if (row.reviewResult || row.from === Lane.InReview) {
      status.reviewResult = row.reviewResult;
      this.#owned.reviewResult ||= !this.#rules.isBackfill(row) || isRollback(row);
    }
    if (row.policyMetadata && isClaim(row)) this.#applyClaim(row);
  }

  /** A superseded backfill leaves the lane alone, but fills what no real row has said. */
  backfill(seed: TransitionRow): void {
    const owned = this.#owned;
    if (seed.reviewResult && !owned.reviewResult) this.#status.reviewResult = seed.reviewResult;
    if (!isClaim(seed)) return;
    const claim = claimOf(seed);
    if (owned.agent) delete claim.agent;
    if (owned.shellPid) delete claim.shellPid;
    if (owned.shellPid || owned.shellPidCreatedAt) delete claim.shellPidCreatedAt;
    this.#isCreatedAtBackfilled ||= 'shellPidCreatedAt' in claim;
    Object.assign(this.#status, claim);
  }

  annotate(row: AnnotationRow): void {
    const status = this.#status;
    const { delta } = row;
    const keepsLaterClaim = delta.releaseRuntimeClaim === true && this.#release(row);
    if (!keepsLaterClaim) {
      if (delta.agent !== undefined) status.agent = delta.agent;
      if (delta.shellPid !== undefined) status.shellPid = delta.shellPid;
      if (delta.shellPidCreatedAt !== undefined) status.shellPidCreatedAt = delta.shellPidCreatedAt;
    }
    if (delta.assignee !== undefined) status.assignee = delta.assignee;
    if (delta.role !== undefined) status.role = delta.role;
    if (delta.agentProfile !== undefined) status.agentProfile = delta.agentProfile;
    if (delta.agentProfileVersion !== undefined)
      status.agentProfileVersion = delta.agentProfileVersion;
    if (delta.model !== undefined) status.model = delta.model;
    if (delta.provider !== undefined) status.provider = delta.provider;
    if (delta.subtasks) mergeSubtasks((this.#subtasks ??= {}), delta.subtasks);
    if (delta.note !== undefined) (this.#notes ??= []).push(delta.note);
    if (delta.trackerRefsReplace) this.#trackerRefs = new Set(delta.trackerRefsReplace);
    else if (delta.trackerRefs) {
      this.#trackerRefs ??= new Set();
      for (const ref of delta.trackerRefs) this.#trackerRefs.add(ref);
    }
    if (delta.review)
      status.review = Object.values(delta.review).some(Boolean) ? delta.review : null;
  }

  /** `firstAnnotation` names the actor of a work package that has no transition. */
  finish(firstAnnotation: AnnotationRow | undefined): WPStatus {
    const status = this.#status;
    if (status.lastEventId === null && firstAnnotation) status.actor = firstAnnotation.actor;
    if (this.#subtasks) status.subtasks = this.#subtasks;
    if (this.#notes) status.notes = this.#notes;
    if (this.#trackerRefs) status.trackerRefs = [...this.#trackerRefs];
    return status;
  }

  #applyClaim(row: TransitionRow): void {
    const claim = claimOf(row);
    const isBackfill = this.#rules.isBackfill(row);
    for (const slot of CLAIM_SLOTS) {
      if (claim[slot] === undefined) continue;
      if (isBackfill) this.#claims = {};
      else {
        this.#owned[slot] = true;
        if (this.#rules.remembersClaims) this.#claims[slot] = row;
      }
    }
    if (claim.shellPidCreatedAt !== undefined) this.#isCreatedAtBackfilled = isBackfill;
    else if (!isBackfill && claim.shellPid !== undefined && this.#isCreatedAtBackfilled) {
      // A backfill's start time belongs to another process than this real pid.
      delete this.#status.shellPidCreatedAt;
    }
    Object.assign(this.#status, claim);
  }

  /** Clears the claim slots, except those that a later claim wrote. Says whether there was one. */
  #release(release: AnnotationRow): boolean {
    let keepsLaterClaim = false;
    for (const slot of CLAIM_SLOTS) {
      const claim = this.#claims[slot];
      const isLater = claim !== undefined && baseOrder(claim, release) > 0;
      Object.assign(this.#status, { [slot]: isLater ? claimOf(claim)[slot] : null });
      keepsLaterClaim ||= isLater;
    }
    return keepsLaterClaim;
  }
}
