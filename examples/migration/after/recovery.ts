import { recoveryFor } from 'worklanes';
import { laneOf } from './boundary.js';
import type { Card } from '../card.js';

export function recoveryMoves(card: Card): readonly string[] {
  return recoveryFor(laneOf(card.lane), {
    worktreeExists: true,
    contextExists: true,
    hasCommits: true,
  }).moves;
}
