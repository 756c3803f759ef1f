import { resolveAgent } from '../agent/assignment.js';
import { KNOWN_ROLES, parseRole } from '../agent/role.js';
import { isDisplayLane, Lane, parseLane } from '../lane/lane.js';
import { parseWPState } from '../lane/state.js';
import { allowedTargets } from '../lane/table.js';
import { checkTransition } from '../lane/transition.js';
import { parseEventLog } from '../log/parse-log.js';
import { reduceLog } from '../log/reduce.js';
import { pointerFromSegments } from '../review/pointer.js';
import {
  fromAssignment,
  fromPointer,
  fromState,
  orThrow,
  toContext,
  toPointer,
} from './convert.js';
import type { LegacyAssignment, LegacyContext, LegacyPointer, LegacyState } from './records.js';

/** A lane's canonical name, or null for an unknown one. Typed replacement: `parseLane`. */
export function resolveLaneAlias(lane: string): string | null {
  return parseLane(lane).unwrapOr(null);
}

/** What a lane means, or null for an unknown one. Typed replacement: `wpStateFor`. */
export function laneProperties(lane: string): LegacyState | null {
  return parseWPState(lane).match(fromState, () => null);
}

/** The lanes that a lane reaches without force. Typed replacement: `allowedTargets`. */
export function allowedLanes(lane: string): string[] {
  return [...parseLane(lane).match(allowedTargets, () => [])];
}

/** Whether a move is allowed, and if not, why. Typed replacement: `checkTransition`. */
export function validateTransition(
  from: string,
  to: string,
  context?: LegacyContext | null,
): { ok: true; code: null; message: null } | { ok: false; code: string; message: string } {
  // checkTransition reads any name that is not a lane's own through parseLane.
  const result = checkTransition(
    from as Lane,
    to as Lane,
    context ? toContext(context) : undefined,
  );
  if (!result.isErr()) return { ok: true, code: null, message: null };
  const { code, message } = result.error;
  return { ok: false, code, message };
}

/** The lane of each work package that has one. Throws on a damaged log. Typed replacement: `reduceLog`. */
export function getAllWpLanes(logText: string): Record<string, string> {
  const { workPackages } = reduceLog(orThrow(parseEventLog(logText)));
  return Object.fromEntries(
    workPackages.filter(({ lane }) => isDisplayLane(lane)).map(({ id, lane }) => [id, lane]),
  );
}

/** One work package's lane, or `uninitialized`. Throws on a damaged log. Typed replacement: `reduceLog`. */
export function getWpLane(logText: string, wpId: string): string {
  const { workPackages } = reduceLog(orThrow(parseEventLog(logText)));
  return workPackages.find(({ id }) => id === wpId)?.lane ?? Lane.Uninitialized;
}

/** The agent that frontmatter asks for. Throws when it names no tool. Typed replacement: `resolveAgent`. */
export function resolvedAgent(frontmatter: {
  readonly agent?: unknown;
  readonly model?: string | null | undefined;
  readonly agent_profile?: string | null | undefined;
  readonly role?: string | null | undefined;
}): LegacyAssignment {
  return fromAssignment(orThrow(resolveAgent(frontmatter)));
}

/** A role in lower case, or null for an empty one. Typed replacement: `parseRole`. */
export function normalizeRole(role: string): string | null {
  return parseRole(role).unwrapOr(null);
}

/** Whether a role is one of the eight known ones. Typed replacement: `KNOWN_ROLES`. */
export function isKnownRole(role: string): boolean {
  return parseRole(role).match(
    (known) => KNOWN_ROLES.includes(known),
    () => false,
  );
}

/** The parts of a pointer. Throws on a malformed one. Typed replacement: `parseReviewPointer`. */
export function splitPointer(pointer: string): LegacyPointer {
  return fromPointer(toPointer(pointer));
}

/** A pointer from its parts. Throws on an unsafe one. Typed replacement: `buildReviewPointer`. */
export function joinPointer(parts: Omit<LegacyPointer, 'cycle_number'>): string {
  return orThrow(pointerFromSegments([parts.mission_slug, parts.wp_slug, parts.filename]));
}
