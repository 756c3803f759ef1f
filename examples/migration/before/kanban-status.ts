import type { Card } from '../card.js';

const IN_FLIGHT = ['claimed', 'in_progress', 'doing', 'blocked'];
const REVIEW = ['for_review', 'in_review', 'approved'];

export function kanbanStatus(cards: readonly Card[]) {
  const counts = { not_started: 0, in_flight: 0, review: 0, terminal: 0 };
  for (const { lane } of cards) {
    if (IN_FLIGHT.includes(lane)) counts.in_flight++;
    else if (REVIEW.includes(lane)) counts.review++;
    else if (lane === 'done' || lane === 'canceled') counts.terminal++;
    else counts.not_started++;
  }
  return counts;
}
