import {
  allowedLanes,
  getAllWpLanes,
  getWpLane,
  isKnownRole,
  joinPointer,
  laneProperties,
  normalizeRole,
  resolvedAgent,
  resolveLaneAlias,
  splitPointer,
  validateTransition,
} from './api.js';

/** The string functions of this entry point, as one object. */
export interface LegacyApi {
  readonly allowedLanes: typeof allowedLanes;
  readonly getAllWpLanes: typeof getAllWpLanes;
  readonly getWpLane: typeof getWpLane;
  readonly isKnownRole: typeof isKnownRole;
  readonly joinPointer: typeof joinPointer;
  readonly laneProperties: typeof laneProperties;
  readonly normalizeRole: typeof normalizeRole;
  readonly resolvedAgent: typeof resolvedAgent;
  readonly resolveLaneAlias: typeof resolveLaneAlias;
  readonly splitPointer: typeof splitPointer;
  readonly validateTransition: typeof validateTransition;
}

/**
 * A copy of the string functions that counts its calls. Have your code call `api`, and the
 * migration is over when `counts` stays empty. The plain exports are never observed.
 */
export function observeLegacy(onCall?: (name: keyof LegacyApi) => void): {
  readonly api: LegacyApi;
  readonly counts: Readonly<Partial<Record<keyof LegacyApi, number>>>;
} {
  const counts: Partial<Record<keyof LegacyApi, number>> = {};
  // Listed by name, because a namespace import would keep all of them in every bundle.
  const api: LegacyApi = {
    allowedLanes,
    getAllWpLanes,
    getWpLane,
    isKnownRole,
    joinPointer,
    laneProperties,
    normalizeRole,
    resolvedAgent,
    resolveLaneAlias,
    splitPointer,
    validateTransition,
  };
  const observed = (Object.keys(api) as (keyof LegacyApi)[]).map((name) => [
    name,
    (...args: unknown[]): unknown => {
      counts[name] = (counts[name] ?? 0) + 1;
      onCall?.(name);
      return Reflect.apply(api[name], undefined, args);
    },
  ]);
  return { api: Object.fromEntries(observed) as LegacyApi, counts };
}
