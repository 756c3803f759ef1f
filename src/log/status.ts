import type { ReviewResult } from '../lane/context.js';
import type { Lane } from '../lane/lane.js';
import { isMarker } from './actor.js';
import type { AgentBinding, ReviewOverride, SubtaskStatus } from './rows.js';
import type { WPId } from './wp-id.js';

/**
 * What the log says of one work package. A field that no row has set is absent. It is null once
 * cleared, or where Spec Kitty stored a marker for "no value".
 */
export interface WPStatus extends AgentBinding<string | null> {
  readonly id: WPId;
  /** `Lane.Uninitialized` when the log has only annotations for it. */
  readonly lane: Lane;
  /** Who made the last applied transition. */
  readonly actor: string;
  readonly lastEventId: string | null;
  readonly lastTransitionAt: string | null;
  readonly forceCount: number;
  /** The agent that holds it, or last held it. */
  readonly agent?: string | null;
  readonly shellPid?: number | string | null;
  readonly shellPidCreatedAt?: string | number | null;
  /** The latest verdict. Null when it left review without one. */
  readonly reviewResult?: ReviewResult<string> | null;
  /** Someone's decision to accept it despite a rejection. */
  readonly review?: ReviewOverride | null;
  readonly subtasks?: Readonly<Record<string, SubtaskStatus>>;
  readonly notes?: readonly string[];
  readonly trackerRefs?: readonly string[];
}

const BINDING_SLOTS = [
  'agent',
  'assignee',
  'role',
  'agentProfile',
  'agentProfileVersion',
  'model',
  'provider',
] as const;

/** `status.json` keeps markers such as `__resolved_model_absent__`. Nobody else should see them. */
export function withoutMarkers(status: WPStatus): WPStatus {
  const marked = BINDING_SLOTS.filter((slot) => isMarker(status[slot]));
  return marked.length === 0
    ? status
    : { ...status, ...Object.fromEntries(marked.map((slot) => [slot, null])) };
}
