import { Lane } from '../lane/lane.js';
import type { Actor } from '../log/actor.js';
import { implementerOf } from '../log/claim.js';
import { narrowLog, rowsOfWP } from '../log/history.js';
import { reduceLog } from '../log/reduce.js';
import { actorName, type AnnotationDelta } from '../log/rows.js';
import { isClaim } from '../log/rule-set.js';
import { isApproval } from '../mission/approval.js';
import type { Mission } from '../mission/mission.js';
import type { WorkPackage } from '../mission/work-package.js';
import { isBlank } from '../text/text.js';
import { isMoveBack } from './references.js';
import type { Proposal, Step } from './step.js';

// The annotation that keeps a work package's claim and subtasks in step with its moves.

const NO_OVERRIDE = { at: '', actor: '', wpId: '', reason: '' };

/** Frees a work package for the next implementer, who must do its subtasks again. */
function release({ lanesFile }: Mission, { metadata, status }: WorkPackage): AnnotationDelta {
  const subtasks = [...(metadata?.subtasks ?? []), ...Object.keys(status?.subtasks ?? {})];
  return {
    releaseRuntimeClaim: true,
    ...(subtasks.length > 0 && {
      subtasks: Object.fromEntries(subtasks.map((id) => [id, 'planned'] as const)),
    }),
    ...((status?.review ?? lanesFile === 'read') && { review: NO_OVERRIDE }),
  };
}

/** Spec Kitty accepts no work whose `agent` slot is blank, and under its own rules a release blanks it for good. */
function fillAgent(mission: Mission, wp: WorkPackage, actor: Actor): AnnotationDelta {
  const own = narrowLog(mission.log, [wp.id]);
  const slot = reduceLog(own, { rules: 'chronological' }).workPackages.find(
    ({ id }) => id === wp.id,
  )?.agent;
  if (slot || (slot === undefined && mission.lanesFile === 'absent')) return {};
  return {
    agent: wp.runtimeAgent ?? implementerOf(rowsOfWP(own, wp.id)) ?? actorName(actor),
  };
}

/** A claim needs an annotation only after an earlier one touched the slot, since annotations apply last. */
function nameClaimant({ log }: Mission, claim: Step): AnnotationDelta {
  const isShadowed = log.annotations.some(
    ({ wpId, delta }) => wpId === claim.wpId && (delta.agent ?? delta.releaseRuntimeClaim),
  );
  return isShadowed ? { agent: String(claim.policyMetadata?.agent) } : {};
}

function slotsAfter(
  mission: Mission,
  wp: WorkPackage | undefined,
  steps: readonly Step[],
): AnnotationDelta {
  const claim = steps.find(isClaim);
  const last = steps.at(-1);
  if (claim) return nameClaimant(mission, claim);
  if (!wp || !last) return {};
  if (steps.some(({ to }) => to === Lane.InReview)) return { agent: actorName(last.actor) };
  if (last.to === Lane.Planned && isMoveBack(last)) return release(mission, wp);
  return isApproval(last) ? fillAgent(mission, wp, last.actor) : {};
}

/** Spec Kitty takes the holder of a claim from `policy_metadata.agent`, not from the actor. */
function withClaimAgent(step: Step): Step {
  if (!isClaim(step) || !isBlank(step.policyMetadata?.agent)) return step;
  return { ...step, policyMetadata: { ...step.policyMetadata, agent: actorName(step.actor) } };
}

/** Adds what Spec Kitty expects along with these moves. */
export function withSlots(
  mission: Mission,
  wp: WorkPackage | undefined,
  proposal: Proposal,
): Proposal {
  const steps = proposal.steps.map(withClaimAgent);
  const annotation = { ...slotsAfter(mission, wp, steps), ...proposal.annotation };
  return { ...proposal, steps, annotation };
}
