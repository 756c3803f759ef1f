import type { Card } from '../card.js';

const ACTIVE_LANES = new Set([
  'planned',
  'claimed',
  'in_progress',
  'doing',
  'for_review',
  'in_review',
  'approved',
]);

export function route(cards: readonly Card[]): 'implement' | 'review' | 'merge' | 'idle' {
  const active = cards.filter((card) => ACTIVE_LANES.has(card.lane));
  if (active.length === 0) return 'idle';
  if (active.some(({ lane }) => ['planned', 'claimed', 'in_progress', 'doing'].includes(lane)))
    return 'implement';
  return active.every((card) => card.lane === 'approved') ? 'merge' : 'review';
}
