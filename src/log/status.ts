import type { ReviewResult } from '../lane/context.js';
import type { Lane } from '../lane/lane.js';
import type { AgentBinding, ReviewOverride, SubtaskStatus } from './rows.js';
import type { WPId } from './wp-id.js';

/** What the log says of one work package. A slot never set is absent; one cleared is null. */
export interface WPStatus extends AgentBinding {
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
  readonly reviewResult?: ReviewResult | null;
  /** An arbiter's override of a rejection. */
  readonly review?: ReviewOverride | null;
  readonly subtasks?: Readonly<Record<string, SubtaskStatus>>;
  readonly notes?: readonly string[];
  readonly trackerRefs?: readonly string[];
}
