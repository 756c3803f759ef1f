import { inFile, quote, type Problem } from '../problem/problem.js';
import type { ChangeDelta } from './change-specs.js';
import { namesIn } from './delta.js';

/** A delta whose requirement another open change touches too. */
export type Overlap = Problem<
  'requirement-overlap',
  {
    readonly severity: 'warning';
    readonly file: string;
    readonly line: number;
    readonly change: string;
    readonly capability: string;
    readonly requirement: string;
    /** The ids of the other changes, up to ten. */
    readonly others: readonly string[];
  }
>;

const MOST_OTHERS = 10;

const keyOf = (capability: string, name: string) => `${capability}\n${name}`;

export function overlapsOf(
  changes: readonly { id: string; deltas: readonly ChangeDelta[] }[],
): Overlap[] {
  const touchedBy = new Map<string, Set<string>>();
  for (const { id, deltas } of changes) {
    for (const delta of deltas) {
      for (const name of namesIn(delta)) {
        const key = keyOf(delta.capability, name);
        const ids = touchedBy.get(key) ?? new Set();
        if (ids.size <= MOST_OTHERS) touchedBy.set(key, ids.add(id));
      }
    }
  }

  return changes.flatMap(({ id: change, deltas }) =>
    deltas.flatMap((delta): Overlap | [] => {
      const { capability, file, line } = delta;
      const othersAt = (name: string) =>
        [...(touchedBy.get(keyOf(capability, name)) ?? [])].filter((id) => id !== change);
      const requirement = namesIn(delta).find((name) => othersAt(name).length > 0);
      if (requirement === undefined) return [];
      const others = [...new Set(namesIn(delta).flatMap(othersAt))].slice(0, MOST_OTHERS);
      const message = `Requirement ${quote(requirement)} of ${capability} is also touched by ${others.join(', ')}. After archiving one of the changes, bring the rest up to date.`;
      const overlap = { severity: 'warning', code: 'requirement-overlap' } as const;
      return {
        ...inFile(file, { ...overlap, line, message }),
        file,
        change,
        capability,
        requirement,
        others,
      };
    }),
  );
}
