import { dependencyGraphOf, unmetDependencies, workPackageOf, type Mission } from 'worklanes';
import { badgeOf } from './columns.js';

export type GraphView = ReturnType<typeof graphView>;

/** The work packages in waves. Those that fit in no wave, as on a cycle, make up a last one. */
export function graphView(mission: Mission) {
  const { groups, unplaced, problems } = dependencyGraphOf(mission);
  const waves = [...groups, unplaced].filter((ids) => ids.length > 0);
  return {
    waves: waves.map((ids) =>
      ids
        .flatMap((id) => workPackageOf(mission, id) ?? [])
        .map((wp) => ({
          id: wp.id,
          title: wp.title,
          badge: badgeOf(wp.lane),
          dependencies: wp.dependencies,
          unmet: unmetDependencies(mission, wp),
        })),
    ),
    problems: problems.map(({ message }) => message),
  };
}
