import { describe, expect, it } from 'vitest';
import { checkTransition, Lane, parseTransition, transition, TRANSITIONS } from 'worklanes';
import { transitionSchema, transitionTableSchema, wpStateFor } from 'worklanes';
import { camelKeys, codeOf, errorOf, must } from '../support/index.js';
import { transitionCases } from '../support/transition-vectors.js';

describe('transitions', () => {
  it('matches every vector', () => {
    expect(transitionCases).toHaveLength(128 * 57);
    const wrong = transitionCases.filter(
      ({ from, to, context, code }) =>
        codeOf(checkTransition(from, to, camelKeys(context))) !== code,
    );
    expect(wrong).toEqual([]);
  });

  it('gives the state that the move leads to', () => {
    expect(must(transition(Lane.Planned, Lane.Claimed, { actor: 'ann' }))).toBe(
      wpStateFor(Lane.Claimed),
    );
  });

  it('says which lanes are allowed, or what is missing', () => {
    expect(errorOf(checkTransition(Lane.Planned, Lane.Done))).toMatchObject({
      message: 'planned cannot move to done. Allowed: claimed, blocked, canceled.',
      allowed: ['claimed', 'blocked', 'canceled'],
    });
    expect(errorOf(checkTransition(Lane.Planned, Lane.Claimed, null)).message).toBe(
      'Moving from planned to claimed needs an actor.',
    );
  });

  it('refuses evidence without a review instead of throwing', () => {
    const reviewResult = { reviewer: 'rev', verdict: 'changes_requested', reference: 'r' };
    expect(
      codeOf(checkTransition(Lane.InReview, Lane.Planned, { reviewResult, evidence: {} })),
    ).toBe('evidence-mismatch');
  });

  it('parses exactly the 29 edges', () => {
    expect(TRANSITIONS).toHaveLength(29);
    for (const edge of TRANSITIONS)
      expect(transitionSchema.parse(structuredClone(edge))).toBe(edge);
    expect(must(parseTransition({ from: 'claimed', to: 'Doing' })).guard).toBe('workspace');
    expect(codeOf(parseTransition({ from: 'done', to: 'planned' }))).toBe('illegal-transition');
    expect(codeOf(parseTransition(null))).toBe('unknown-lane');
  });

  it('restores the table, and no other', () => {
    expect(transitionTableSchema.parse(JSON.parse(JSON.stringify(TRANSITIONS)))).toBe(TRANSITIONS);
    expect(transitionTableSchema.safeParse(TRANSITIONS.slice(1)).success).toBe(false);
    expect(transitionTableSchema.safeParse('table').success).toBe(false);
  });
});
