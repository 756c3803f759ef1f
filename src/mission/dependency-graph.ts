import { findCycles } from '../collection/cycles.js';
import { groupBy } from '../collection/group.js';
import type { WPId } from '../log/wp-id.js';
import { listSome, quote, type Problem } from '../problem/problem.js';
import { compareText } from '../text/text.js';

/** Something that keeps a work package from ever being ready. */
export type DependencyProblem =
  | Problem<'self-dependency', { readonly wpId: WPId }>
  | Problem<'unknown-dependency', { readonly wpId: WPId; readonly dependency: WPId }>
  | Problem<'dependency-cycle', { readonly wpId: WPId; readonly cycle: readonly WPId[] }>;

/** The shape of a mission's dependencies, whatever the lanes. */
export interface DependencyGraph {
  /** Dependencies first, the smallest id first. Leaves out what `unplaced` holds. */
  readonly order: readonly WPId[];
  /** `order` in waves: the members of one can run in parallel once the earlier ones are finished. */
  readonly groups: readonly (readonly WPId[])[];
  /** Those on a cycle, with an unknown dependency, or behind one of these. */
  readonly unplaced: readonly WPId[];
  /** Each set of work packages that wait on each other. */
  readonly cycles: readonly (readonly WPId[])[];
  /** Who depends directly on each work package. */
  readonly dependents: Readonly<Record<string, readonly WPId[]>>;
  readonly problems: readonly DependencyProblem[];
}

type Graph = ReadonlyMap<WPId, readonly WPId[]>;

/** Inserts into a list that is kept largest first, so that `pop` gives the smallest. */
function insertSorted(ids: WPId[], id: WPId): void {
  let [low, high] = [0, ids.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (compareText(ids[middle] as WPId, id) > 0) low = middle + 1;
    else high = middle;
  }
  ids.splice(low, 0, id);
}

/** The wave of each work package that can be placed, in the order of placing. */
function place(graph: Graph, dependents: Graph): Map<WPId, number> {
  const waiting = new Map([...graph].map(([id, dependencies]) => [id, dependencies.length]));
  const ready = [...graph.keys()]
    .filter((id) => waiting.get(id) === 0)
    .sort((a, b) => compareText(b, a));
  const waves = new Map<WPId, number>();
  for (let id = ready.pop(); id !== undefined; id = ready.pop()) {
    waves.set(
      id,
      (graph.get(id) ?? []).reduce((wave, other) => Math.max(wave, (waves.get(other) ?? 0) + 1), 0),
    );
    for (const dependent of dependents.get(id) ?? []) {
      const left = (waiting.get(dependent) ?? 0) - 1;
      waiting.set(dependent, left);
      if (left === 0) insertSorted(ready, dependent);
    }
  }
  return waves;
}

function findProblems(graph: Graph, cycles: readonly WPId[][]): DependencyProblem[] {
  const direct = [...graph].flatMap(([wpId, dependencies]) =>
    dependencies.flatMap((other): DependencyProblem[] => {
      if (other === wpId)
        return [
          { code: 'self-dependency', wpId, message: `${wpId} depends on itself. Remove that.` },
        ];
      if (graph.has(other)) return [];
      return [
        {
          code: 'unknown-dependency',
          wpId,
          dependency: other,
          message: `${wpId} depends on ${quote(other)}, which the mission does not have.`,
        },
      ];
    }),
  );
  const circular = cycles.flatMap((cycle) => {
    const message = `These wait on each other: ${listSome(cycle)}. Remove a dependency between them.`;
    return cycle.map((wpId): DependencyProblem => ({
      code: 'dependency-cycle',
      wpId,
      cycle,
      message,
    }));
  });
  return [...direct, ...circular];
}

/** Orders a mission's work packages, and finds cycles and unknown ids. A repeated dependency counts once. */
export function dependencyGraphOf(mission: {
  readonly workPackages: readonly { readonly id: WPId; readonly dependencies: readonly WPId[] }[];
}): DependencyGraph {
  const graph: Graph = new Map(
    mission.workPackages.map(({ id, dependencies }) => [id, [...new Set(dependencies)]]),
  );
  const dependents = new Map([...graph.keys()].map((id): [WPId, WPId[]] => [id, []]));
  for (const [id, dependencies] of graph)
    for (const other of dependencies) dependents.get(other)?.push(id);
  const waves = place(graph, dependents);
  const order = [...waves.keys()];
  const cycles = order.length === graph.size ? [] : findCycles(graph);
  return {
    order,
    groups: [...groupBy(order, (id) => waves.get(id)).values()],
    unplaced: [...graph.keys()].filter((id) => !waves.has(id)),
    cycles,
    dependents: Object.fromEntries(dependents),
    problems: findProblems(graph, cycles),
  };
}
