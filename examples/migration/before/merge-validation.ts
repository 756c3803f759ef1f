import type { Card } from '../card.js';

export function notReadyToMerge(cards: readonly Card[]): string[] {
  return cards
    .filter((card) => card.lane !== 'approved' && card.lane !== 'done')
    .map(({ id }) => id);
}
