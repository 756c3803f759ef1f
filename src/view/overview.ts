import { mapLanes, type Lane } from '../lane/lane.js';
import { isOnBoard } from '../mission/board.js';
import { TASKS_FILE } from '../mission/layout.js';
import { hasStarted, type Lifecycle } from '../mission/lifecycle.js';
import type { Mission } from '../mission/mission.js';
import { nextStep, type NextStep } from '../mission/next-step.js';
import { progressOf, type Progress } from '../mission/progress.js';
import type { WorkPackage } from '../mission/work-package.js';
import { instantOf, latestOf, type Instant } from '../time/instant.js';

/** How far one phase of a mission is. */
export type PhaseStatus = 'pending' | 'in_progress' | 'complete';

/**
 * A planning phase is `complete` once its document exists, or the log has a row such as
 * `PlanCompleted`. It is `in_progress` after a row such as `PlanStarted`. `basis` says which told.
 */
export interface PlanningPhase {
  readonly status: PhaseStatus;
  readonly basis: 'log' | 'document';
}

/** The five phases of a mission. Each is judged alone. */
export interface Phases {
  readonly specify: PlanningPhase;
  readonly plan: PlanningPhase;
  readonly tasks: PlanningPhase;
  /** Under way once work has begun, and complete when all is submitted or canceled. */
  readonly implement: { readonly status: PhaseStatus };
  /** Under way once any work is submitted, and complete when all is done or canceled. */
  readonly review: { readonly status: PhaseStatus };
}

/** What a list of missions shows of one. */
export interface Overview {
  readonly folder: string;
  /** Its friendly name, else its slug. */
  readonly name: string;
  readonly lifecycle: Lifecycle;
  readonly archived: boolean;
  readonly createdAt: Instant | null;
  /** When a work package last moved. */
  readonly lastActivity: Instant | null;
  readonly counts: Readonly<Record<Lane, number>>;
  readonly progress: Progress;
  readonly phases: Phases;
  readonly next: NextStep;
  readonly diagnosticCount: number;
}

function planningPhase({ documents, log }: Mission, document: string, name: string): PlanningPhase {
  if (documents.includes(document)) return { status: 'complete', basis: 'document' };
  const hasRow = (step: string) => log.milestones.some(({ type }) => type === name + step);
  if (hasRow('Completed')) return { status: 'complete', basis: 'log' };
  return hasRow('Started')
    ? { status: 'in_progress', basis: 'log' }
    : { status: 'pending', basis: 'document' };
}

function phasesOf(mission: Mission, cards: readonly WorkPackage[]): Phases {
  const isSubmitted = ({ state }: WorkPackage) =>
    state.progressBucket === 'review' || state.isMergeReady;
  const phase = (
    isOver: (wp: WorkPackage) => boolean,
    hasBegun: boolean,
  ): { status: PhaseStatus } => {
    if (cards.length > 0 && cards.every((wp) => isOver(wp) || wp.state.isTerminal))
      return { status: 'complete' };
    return { status: hasBegun ? 'in_progress' : 'pending' };
  };
  return {
    specify: planningPhase(mission, 'spec.md', 'Specify'),
    plan: planningPhase(mission, 'plan.md', 'Plan'),
    tasks: planningPhase(mission, TASKS_FILE, 'Tasks'),
    implement: phase(
      isSubmitted,
      hasStarted(
        cards.map(({ lane }) => lane),
        mission.log,
      ),
    ),
    review: phase(() => false, cards.some(isSubmitted)),
  };
}

/**
 * A small summary of a mission, for lists. It holds no work package and no row.
 *
 * @example
 * ```ts
 * import { overviewOf } from 'worklanes';
 * import { readMission } from 'worklanes/node';
 *
 * const read = await readMission('kitty-specs/001-garden-shed');
 * if (read.isErr()) throw new Error(read.error.message);
 * const mission = read.value;
 * const { name, lifecycle, progress } = overviewOf(mission);
 * console.log(name, lifecycle, progress.mergeReady, progress.total); // Garden shed active 2 6
 * ```
 */
export function overviewOf(mission: Mission): Overview {
  const { folder, lifecycle, archived, workPackages } = mission;
  const cards = workPackages.filter(isOnBoard);
  const counts = mapLanes(() => 0);
  for (const { lane } of workPackages) counts[lane]++;
  return {
    folder,
    name: mission.friendlyName ?? mission.slug,
    lifecycle,
    archived,
    createdAt: instantOf(mission.meta.created_at) ?? null,
    lastActivity:
      latestOf(workPackages.flatMap(({ status }) => instantOf(status?.lastTransitionAt) ?? [])) ??
      null,
    counts,
    progress: progressOf(cards),
    phases: phasesOf(mission, cards),
    next: nextStep(mission),
    diagnosticCount: mission.diagnostics.length,
  };
}
