import { err, ok, type Result } from 'neverthrow';
import * as z from 'zod/mini';
import { findCycles } from '../collection/cycles.js';
import { MAX_DEPTH, type InputCode } from '../format/limits.js';
import { parseYamlMapping } from '../format/yaml.js';
import { listSome, type Problem } from '../problem/problem.js';
import { parseFields } from '../schema/fields.js';
import type { Mapping } from '../schema/mapping.js';
import { once } from '../schema/once.js';
import { compareText } from '../text/text.js';
import { inherit } from './inheritance.js';

/** Why a profile cannot be joined with its ancestors. */
export type LineageCode = 'profile-parent-missing' | 'profile-lineage-cycle' | 'input-too-deep';

export interface Descendant {
  readonly keys: Mapping;
  readonly parent: string | null;
}

const URN_PREFIX = 'agent_profile:';

const graphFields = /* @__PURE__ */ once(() =>
  z.object({
    edges: z.nullish(
      z.array(z.object({ source: z.string(), target: z.string(), relation: z.string() })),
    ),
  }),
);

/** Each child's parent in an `agent_profile.graph.yaml`. Of several, the alphabetically first counts. */
export function parseGraph(
  text: unknown,
): Result<Map<string, string>, Problem<'profile-graph-invalid' | InputCode>> {
  return parseYamlMapping(text, { syntax: 'profile-graph-invalid' })
    .andThen((graph) => parseFields(graphFields(), graph, { invalid: 'profile-graph-invalid' }))
    .map(({ edges }) => {
      const lineage = (edges ?? [])
        .filter(
          ({ source, target, relation }) =>
            relation === 'specializes_from' &&
            source.startsWith(URN_PREFIX) &&
            target.startsWith(URN_PREFIX),
        )
        .sort((a, b) => compareText(b.target, a.target));
      return new Map(
        lineage.map(({ source, target }) => [
          source.slice(URN_PREFIX.length),
          target.slice(URN_PREFIX.length),
        ]),
      );
    });
}

type Joined = Result<{ readonly keys: Mapping; readonly depth: number }, Problem<LineageCode>>;

function join(id: string, { keys, parent }: Descendant, above: Joined | undefined): Joined {
  if (parent === null) return ok({ keys, depth: 0 });
  if (!above) {
    return err({
      code: 'profile-parent-missing',
      message: `${id} specializes from ${parent}, which is not loaded. Add it, or correct the id.`,
    });
  }
  return above.andThen(({ keys: inherited, depth }): Joined =>
    depth < MAX_DEPTH
      ? ok({ keys: inherit(inherited, keys), depth: depth + 1 })
      : err({
          code: 'input-too-deep',
          message: `A profile may have at most ${MAX_DEPTH} ancestors. Shorten the chain.`,
        }),
  );
}

/** Joins every profile with its ancestors. Each is joined once, and without recursion. */
export function joinLineages(
  profiles: ReadonlyMap<string, Descendant>,
): ReadonlyMap<string, Joined> {
  const joined = new Map<string, Joined>();
  const parents = new Map(
    [...profiles].map(([id, { parent }]) => [id, parent === null ? [] : [parent]]),
  );
  for (const cycle of findCycles(parents)) {
    const message = `These profiles specialize from each other: ${listSome(cycle)}. Remove one link.`;
    for (const id of cycle) joined.set(id, err({ code: 'profile-lineage-cycle', message }));
  }
  for (const start of profiles.keys()) {
    const chain: [string, Descendant][] = [];
    for (let id: string | null = start; id !== null && !joined.has(id);) {
      const profile = profiles.get(id);
      if (profile) chain.push([id, profile]);
      id = profile?.parent ?? null;
    }
    for (const [id, profile] of chain.reverse())
      joined.set(id, join(id, profile, joined.get(profile.parent ?? '')));
  }
  return joined;
}
