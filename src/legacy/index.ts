/**
 * Plain strings and snake_case records over the typed API, and helpers for migrating off them.
 *
 * @packageDocumentation
 */
export {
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
export {
  fromAssignment,
  fromContext,
  fromPointer,
  fromState,
  toAssignment,
  toContext,
  toLane,
  toPointer,
  toRole,
  toState,
} from './convert.js';
export { observeLegacy, type LegacyApi } from './observe.js';
export type { LegacyAssignment, LegacyContext, LegacyPointer, LegacyState } from './records.js';
export {
  strangle,
  type Mismatch,
  type Outcome,
  type StranglerMode,
  type StranglerOptions,
} from './strangle.js';
