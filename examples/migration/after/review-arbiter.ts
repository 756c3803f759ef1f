import { Lane, wpStateFor } from 'worklanes';
import { laneOf } from './boundary.js';
import type { Move } from '../card.js';

export function overridesRejection(previous: Move, next: Move): boolean {
  const left = wpStateFor(laneOf(previous.from_lane));
  const wasRejected =
    left.progressBucket === 'review' &&
    !left.isMergeReady &&
    laneOf(previous.to_lane) === Lane.Planned;
  const to = laneOf(next.to_lane);
  return wasRejected && next.force && (to === Lane.ForReview || to === Lane.Approved);
}
