import type { Card } from '../card.js';

const filled = (value: unknown) => (typeof value === 'string' && value !== '' ? value : undefined);

export function launchPlan({ lane, frontmatter }: Card) {
  const { agent } = frontmatter;
  const [tool, model] = typeof agent === 'string' ? agent.split(':') : [];
  const mapping = (typeof agent === 'object' ? agent : null) as {
    tool?: unknown;
    model?: unknown;
  } | null;
  const runtimeLane = lane === 'in_progress' ? 'doing' : lane;
  return {
    tool: filled(tool ?? mapping?.tool) ?? 'unknown',
    model: filled(model ?? mapping?.model) ?? filled(frontmatter.model) ?? 'unknown-model',
    isResuming: runtimeLane === 'doing',
  };
}
