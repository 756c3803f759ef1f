import type { Lane } from '../lane/lane.js';
import type { TransitionError } from '../lane/transition.js';
import type { WPId } from '../log/wp-id.js';
import type { ClosedLifecycle } from '../mission/lifecycle.js';
import type { UnmetDependencies, WPMergeBlocker } from '../mission/merge-readiness.js';
import type { WPNotFound } from '../mission/mission.js';
import { quote, type Problem } from '../problem/problem.js';
import type { PointerCode } from '../review/pointer.js';
import type { ClaimConflict } from './holder.js';
import type { WriteKind } from './requests.js';

/** Why any write may be refused. */
export type CommonRefusal =
  | Problem<
      | 'invalid-request'
      | 'input-too-large'
      | 'input-too-deep'
      | 'mission-read-only'
      | 'value-unsupported'
      | 'write-ineffective'
    >
  | Extract<TransitionError, { code: 'actor-required' }>;

/** The id is not one that Spec Kitty gives a work package. */
export type InvalidWPId = Problem<'invalid-wp-id'>;

/** Why work may not begin. */
export type NotClaimable =
  UnmetDependencies | Problem<'mission-closed', { readonly lifecycle: ClosedLifecycle }>;

/** The work package is not in a lane from which this can start. */
export type StartRejected = Problem<'start-rejected', { readonly wpId: WPId; readonly lane: Lane }>;

/** The refusals that each kind of write has besides the common ones. */
export interface RefusalsByKind {
  move:
    | TransitionError
    | NotClaimable
    | WPNotFound
    | InvalidWPId
    | Problem<PointerCode | 'pointer-legacy' | 'pointer-legacy-malformed' | 'evidence-malformed'>
    | Problem<'subtask-roster-unreadable', { readonly wpId: string }>;
  seed: InvalidWPId;
  'start-implementation':
    | WPNotFound
    | InvalidWPId
    | NotClaimable
    | ClaimConflict
    | StartRejected
    | Problem<'not-finalized', { readonly wpId: WPId }>;
  'start-review': WPNotFound | InvalidWPId | ClaimConflict | StartRejected;
  annotate: WPNotFound | InvalidWPId | Problem<'empty-delta'>;
  'mark-merged': WPNotFound | WPMergeBlocker;
}

/** Why a request of this kind gives no rows. */
export type Refusal<Kind extends WriteKind = WriteKind> = CommonRefusal | RefusalsByKind[Kind];

export function invalidWPId(wpId: string): InvalidWPId {
  return {
    code: 'invalid-wp-id',
    field: 'wpId',
    message: `${quote(wpId)} must be WP and digits, such as WP01.`,
  };
}

export function missionArchived(name: string): Problem<'mission-read-only'> {
  const message = `${name} is archived. Move its folder back to the top of kitty-specs before writing.`;
  return { code: 'mission-read-only', message };
}
