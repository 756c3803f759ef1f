import type { Card } from '../card.js';

export function recoveryMoves(card: Card): readonly string[] {
  switch (card.lane) {
    case 'planned':
      return ['claimed', 'in_progress'];
    case 'claimed':
      return ['in_progress'];
    default:
      return [];
  }
}
