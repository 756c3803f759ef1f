import { describe, expect, it } from 'vitest';
import { checkTransition, Lane, parseWPState } from 'worklanes';
import { codeOf, errorOf } from '../support/index.js';

describe('the evidence that ends a review', () => {
  const reviewResult = { reviewer: 'rex', verdict: 'changes_requested', reference: 'PR 7' };

  it.each(['reviewer', 'verdict', 'reference'])("must repeat the result's %s", (field) => {
    const evidence = { review: { ...reviewResult, [field]: 'other' } };
    expect(codeOf(checkTransition(Lane.InReview, Lane.Planned, { reviewResult, evidence }))).toBe(
      'evidence-mismatch',
    );
  });
});

describe('a refused move', () => {
  it('has openSubtasks only when subtasks are the reason', () => {
    expect(errorOf(checkTransition(Lane.InProgress, Lane.ForReview)).openSubtasks).toBeNull();
    expect(errorOf(checkTransition(Lane.Planned, Lane.Claimed))).not.toHaveProperty('openSubtasks');
  });
});

it('reads a state from the name of its lane', () => {
  expect(parseWPState('doing').unwrapOr(null)).toMatchObject({ lane: 'in_progress' });
});
