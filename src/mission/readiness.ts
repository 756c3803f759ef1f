import { Lane } from '../lane/lane.js';
import { allowedTargets } from '../lane/table.js';
import type { WPId } from '../log/wp-id.js';
import type { Problem } from '../problem/problem.js';
import type { Mission } from './mission.js';
import type { WorkPackage } from './work-package.js';

/** A work package waits on others. */
export type UnmetDependencies = Problem<
  'dependencies-not-satisfied',
  { readonly wpId: WPId; readonly unmet: readonly WPId[] }
>;

export type Unmet = (wp: WorkPackage) => WPId[];

/** Indexes the mission once, for callers that ask about many work packages. */
export function unmetIn({ workPackages }: Mission): Unmet {
  const satisfied = new Set(
    workPackages
      .filter(({ state, cancellation }) => state.isMergeReady || cancellation?.isByOperator)
      .map(({ id }) => id),
  );
  return ({ dependencies }) => dependencies.filter((id) => !satisfied.has(id));
}

/**
 * The direct dependencies that are neither merge-ready nor canceled by a person with a reason, in
 * declared order. Unknown ids are among them.
 */
export function unmetDependencies(mission: Mission, workPackage: WorkPackage): WPId[] {
  return unmetIn(mission)(workPackage);
}

export function withoutCanceled({ workPackages }: Mission): WorkPackage[] {
  return workPackages.filter(({ lane }) => lane !== Lane.Canceled);
}

export function awaitsClaim({ lane }: WorkPackage): boolean {
  return allowedTargets(lane).includes(Lane.Claimed);
}

/** Whether it has a file whose dependencies nobody can tell. */
export function hasUnknownDependencies({ file, metadata }: WorkPackage): boolean {
  return metadata
    ? metadata.diagnostics.some(({ code }) => code === 'dependencies-unclear')
    : file !== null;
}
