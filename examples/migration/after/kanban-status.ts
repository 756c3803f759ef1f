import { wpStateFor } from 'worklanes';
import { laneOf } from './boundary.js';
import type { Card } from '../card.js';

export function kanbanStatus(cards: readonly Card[]) {
  const counts = { not_started: 0, in_flight: 0, review: 0, terminal: 0 };
  for (const { lane } of cards) counts[wpStateFor(laneOf(lane)).progressBucket]++;
  return counts;
}
