import { Lane, resolveAgent } from 'worklanes';
import { laneOf } from './boundary.js';
import type { Card } from '../card.js';

export function launchPlan({ lane, frontmatter }: Card) {
  const { tool, model } = resolveAgent(frontmatter).match(
    (assignment) => assignment,
    ({ message }) => {
      throw new Error(message);
    },
  );
  return { tool, model, isResuming: laneOf(lane) === Lane.InProgress };
}
