import type { Move } from '../card.js';

export function overridesRejection(previous: Move, next: Move): boolean {
  const wasRejected =
    ['for_review', 'in_review'].includes(previous.from_lane) && previous.to_lane === 'planned';
  return (
    wasRejected && next.force && (next.to_lane === 'for_review' || next.to_lane === 'approved')
  );
}
