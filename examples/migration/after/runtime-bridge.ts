import { wpStateFor } from 'worklanes';
import { laneOf } from './boundary.js';
import type { Card } from '../card.js';

export function route(cards: readonly Card[]): 'implement' | 'review' | 'merge' | 'idle' {
  const active = cards
    .map(({ lane }) => wpStateFor(laneOf(lane)))
    .filter((state) => state.isRunAffecting);
  if (active.length === 0) return 'idle';
  if (active.some((state) => state.progressBucket !== 'review')) return 'implement';
  return active.every((state) => state.isMergeReady) ? 'merge' : 'review';
}
