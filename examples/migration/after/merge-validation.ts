import { wpStateFor } from 'worklanes';
import { laneOf } from './boundary.js';
import type { Card } from '../card.js';

/** Not `isTerminal`: that would merge canceled work, and refuse approved work. */
export function notReadyToMerge(cards: readonly Card[]): string[] {
  return cards.filter(({ lane }) => !wpStateFor(laneOf(lane)).isMergeReady).map(({ id }) => id);
}
