import type { Lane } from '../lane/lane.js';
import type { TransitionError } from '../lane/transition.js';
import type { WPId } from '../log/wp-id.js';
import type { DependencyProblem } from '../mission/dependency-graph.js';
import type { LanesInvalid, NotClaimable } from '../mission/entry.js';
import type { WPMergeBlocker } from '../mission/merge-readiness.js';
import type { WPNotFound } from '../mission/mission.js';
import type { WorkPackage } from '../mission/work-package.js';
import { quote, type Problem } from '../problem/problem.js';
import type { PointerCode } from '../review/pointer.js';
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
  | LanesInvalid
  | Extract<TransitionError, { code: 'actor-required' }>;

/** Why the gate refuses a write that is not forced. */
export type GateRefusal =
  | NotClaimable
  | Problem<'subtask-unknown', { readonly wpId: string; readonly subtasks: readonly string[] }>;

/** The id is not one that Spec Kitty gives a work package. */
export type InvalidWPId = Problem<'invalid-wp-id'>;

/** The work package has no review to give a verdict on. */
export type NotUnderReview = Problem<
  'not-under-review',
  { readonly wpId: WPId; readonly lane: Lane }
>;

/** The work package is not in a lane from which this can start. */
export type StartRejected = Problem<'start-rejected', { readonly wpId: WPId; readonly lane: Lane }>;

/** The refusals that each kind of write has besides the common ones. */
export interface RefusalsByKind {
  move:
    | TransitionError
    | GateRefusal
    | WPNotFound
    | InvalidWPId
    | Problem<PointerCode | 'pointer-legacy' | 'pointer-legacy-malformed' | 'evidence-malformed'>
    | Problem<'subtask-roster-unreadable', { readonly wpId: string }>;
  seed: GateRefusal | InvalidWPId | Exclude<DependencyProblem, { code: 'unknown-dependency' }>;
  'start-implementation':
    | GateRefusal
    | WPNotFound
    | InvalidWPId
    | StartRejected
    | Problem<'not-finalized', { readonly wpId: WPId }>;
  submit: RefusalsByKind['move'];
  'start-review': GateRefusal | WPNotFound | InvalidWPId | StartRejected;
  approve:
    | GateRefusal
    | WPNotFound
    | InvalidWPId
    | NotUnderReview
    | Problem<PointerCode | 'pointer-legacy' | 'pointer-legacy-malformed'>;
  release: GateRefusal | WPNotFound | InvalidWPId;
  annotate: GateRefusal | WPNotFound | InvalidWPId | Problem<'empty-delta'>;
  'mark-merged': GateRefusal | WPNotFound | WPMergeBlocker;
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

export function notUnderReview(
  { id, lane }: WorkPackage,
  verb: 'approve' | 'reject',
): NotUnderReview {
  const message = `${id} is ${lane}, so there is no review to ${verb}.`;
  return { code: 'not-under-review', wpId: id, lane, message };
}
