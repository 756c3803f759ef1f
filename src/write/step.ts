import type { DisplayLane, Lane } from '../lane/lane.js';
import type { NextLane } from '../lane/table.js';
import { encodeDelta } from '../log/encode-row.js';
import type { AnnotationDelta } from '../log/rows.js';
import { isMapping } from '../schema/mapping.js';
import type { MoveFields, WPRequest } from './requests.js';

/** One move of a work package. */
export interface Step extends MoveFields {
  readonly from: Lane;
  /** Whether the row is marked as forced, as every move that the table lacks must be. */
  readonly force?: boolean | undefined;
  readonly reasonSource?: 'operator' | 'synthetic';
}

/** What one operation wants to write about one work package. */
export interface Proposal extends WPRequest {
  readonly steps: readonly Step[];
  readonly annotation?: AnnotationDelta | undefined;
}

/** The first move says who acts, and brings the annotation. */
export function proposalOf(...steps: readonly [Step, ...Step[]]): Proposal {
  const [{ wpId, actor, annotation }] = steps;
  return { wpId, actor, steps, annotation };
}

/** A step that the library itself chooses. The compiler checks that the table has the edge. */
export function along<From extends Lane>(
  from: From,
  to: NextLane<From> & DisplayLane,
  fields: Omit<MoveFields, 'to'>,
): Step {
  return { ...fields, from, to };
}

export function isEmptyDelta(delta: AnnotationDelta | undefined): boolean {
  return !isMapping(delta) || Object.keys(encodeDelta(delta)).length === 0;
}
