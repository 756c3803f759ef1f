import { err, ok, type Result } from 'neverthrow';
import { Lane, type Move } from '../lane/lane.js';
import { wpStateFor } from '../lane/state.js';
import { partsOf, type Actor } from '../log/actor.js';
import type { ActorDetails, EventLog } from '../log/rows.js';
import { isAtWork } from '../log/rule-set.js';
import { codeBranchOf } from '../mission/checkouts.js';
import { dialectOf, newerValueIn } from '../mission/dialect.js';
import type { Mission } from '../mission/mission.js';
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
  return { ...parts, role: parts.tool ? roleFor(move) : parts.role };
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
    ...(isAtWork(to) && {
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

export function checkReadable(
  rows: EventLog,
  mission: Mission,
  { specKittyVersion }: WriteFacts,
): Result<void, CommonRefusal> {
  const field = newerValueIn(rows);
  const dialect = specKittyVersion ? dialectOf(specKittyVersion, mission.log) : mission.dialect;
  if (!field || dialect === '4') return ok();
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
