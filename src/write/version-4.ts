import { err, ok, type Result } from 'neverthrow';
import { Lane, type Move } from '../lane/lane.js';
import { wpStateFor } from '../lane/state.js';
import { partsOf, type Actor } from '../log/actor.js';
import type { ActorDetails, EventLog, WPRowBase } from '../log/rows.js';
import type { Mission } from '../mission/mission.js';
import { workspaceOf } from '../mission/workspace.js';
import type { Mapping } from '../schema/mapping.js';
import { isBlank } from '../text/text.js';
import type { CommonRefusal } from './refusal.js';
import type { WriteFacts } from './requests.js';
import type { Step } from './step.js';

// What Spec Kitty 4 expects on the rows of a mission that has a `lanes.json`. 3.2 reads all of it.

function roleFor({ from, to }: Move): string {
  if (from === Lane.Genesis && to === Lane.Planned) return 'system';
  const isReviewing = from === Lane.InReview || to === Lane.InReview || wpStateFor(to).isMergeReady;
  return isReviewing ? 'reviewer' : 'implementer';
}

/** An actor that is known only by its role keeps it. */
export function actorFor(actor: Actor, move: Move): ActorDetails {
  const parts = partsOf(actor);
  // Splitting would drop part of a name that has more than four.
  const whole =
    typeof actor === 'string' && actor.split(':').length > 4
      ? { tool: actor, model: null, profile: null }
      : {};
  return { ...parts, ...whole, role: parts.tool ? roleFor(move) : parts.role };
}

/** The branch that has a work package's code. */
function codeBranchOf(mission: Mission, wpId: string): string | null {
  const { topology, mission_branch: own } = mission.meta;
  if (topology !== 'single_branch') return workspaceOf(mission, wpId)?.branch ?? null;
  return typeof own === 'string' && own !== '' ? own : mission.targetBranch;
}

/** Spec Kitty 4 refuses to merge an approval that does not say which commit it approves. */
function stampsOf({ wpId, to }: Step, mission: Mission, { headOf }: WriteFacts): Mapping {
  const branch = codeBranchOf(mission, wpId);
  if (branch === null || !headOf) return {};
  const head = headOf(branch);
  const opening =
    head === undefined
      ? { gap: { reason: 'lane_branch_missing', detail: `There is no branch ${branch}.` } }
      : { open_sha: head };
  return {
    ...(head !== undefined && { lane_head: head }),
    ...((to === Lane.Claimed || to === Lane.InProgress) && {
      wp_window: { ...opening, schema_version: 1 },
    }),
  };
}

export function withVersion4Keys(step: Step, mission: Mission, facts: WriteFacts): Step {
  const policyMetadata = { ...stampsOf(step, mission, facts), ...step.policyMetadata };
  return {
    ...step,
    actor: actorFor(step.actor, step),
    ...(Object.keys(policyMetadata).length > 0 && { policyMetadata }),
    ...(step.to === Lane.Canceled && {
      reasonSource: isBlank(step.reason) ? 'synthetic' : 'operator',
    }),
  };
}

/** The first value in these rows that would keep Spec Kitty 3.2 from reading the whole log. */
function newerValueIn({
  transitions,
  annotations,
}: EventLog): 'subtasks' | 'profileSource' | undefined {
  const hasSource = ({ actorDetails }: WPRowBase) => actorDetails?.profileSource !== undefined;
  if (annotations.some(({ delta }) => Object.values(delta.subtasks ?? {}).includes('skipped')))
    return 'subtasks';
  return transitions.some(hasSource) || annotations.some(hasSource) ? 'profileSource' : undefined;
}

/** A project that records no version counts as 3.2, unless its log has a value that only 4 writes. */
export function isVersion4(version: string | null | undefined, log: EventLog): boolean {
  const major = /\d+/.exec(version ?? '')?.[0];
  return major === undefined ? newerValueIn(log) !== undefined : Number(major) >= 4;
}

export function checkReadable(
  rows: EventLog,
  { log }: Mission,
  { specKittyVersion }: WriteFacts,
): Result<void, CommonRefusal> {
  const field = newerValueIn(rows);
  if (!field || isVersion4(specKittyVersion, log)) return ok();
  const [value, instead] =
    field === 'subtasks'
      ? ['a skipped subtask', 'Mark it done']
      : ["an actor's profileSource", 'Leave it out'];
  return err({
    code: 'value-unsupported',
    field,
    message: `Spec Kitty 3.2 cannot read a log that has ${value}. ${instead}, or upgrade the project to Spec Kitty 4.`,
  });
}
