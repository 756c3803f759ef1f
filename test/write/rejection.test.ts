import { describe, expect, it } from 'vitest';
import { planRejection } from 'worklanes';
import { codeOf, errorOf, missionOf, must, stamps } from '../support/index.js';

const reject = (lane, request, facts) =>
  planRejection(
    missionOf([{ id: 'WP01', lane }]),
    { wpId: 'WP01', reviewer: 'rex', feedback: 'Fix it.', ...request },
    { ...stamps(), existingFiles: [], ...facts },
  );

describe('a rejection', () => {
  it('has a file, a pointer, a result and a row that agree', () => {
    const plan = must(reject('in_review', {}, { existingFiles: ['review-cycle-1.md'] }));
    const path = 'tasks/WP01-part/review-cycle-2.md';
    const pointer = 'review-cycle://001-demo/WP01-part/review-cycle-2.md';
    const reviewResult = {
      reviewer: 'rex',
      verdict: 'changes_requested',
      reference: pointer,
      feedbackPath: `kitty-specs/001-demo/${path}`,
    };
    expect(plan).toMatchObject({
      pointer,
      reviewResult,
      artifact: { path, text: expect.stringContaining('Fix it.') },
      cycle: { cycleNumber: 2, reviewedAt: '2027-01-01T00:00:00Z', verdict: 'rejected' },
    });
    expect(plan.rows.transitions).toMatchObject([
      {
        actor: 'rex',
        to: 'planned',
        reason: 'Changes requested in review cycle 2',
        reviewRef: pointer,
        reviewResult,
      },
    ]);
  });

  it.each([
    ['for_review', true],
    ['in_review', false],
    ['approved', false],
  ])('is forced only where the table lacks the move: from %s, %s', (lane, force) => {
    expect(must(reject(lane)).rows.transitions).toMatchObject([{ from: lane, force }]);
  });

  it('names an empty reviewer unknown, and finds its file under the given folder', () => {
    const { reviewResult } = must(reject('in_review', { reviewer: '' }, { missionPath: 'a/b' }));
    expect(reviewResult).toMatchObject({
      reviewer: 'unknown',
      feedbackPath: 'a/b/tasks/WP01-part/review-cycle-1.md',
    });
  });

  it('needs feedback that is neither blank nor a review file', () => {
    const { artifact } = must(reject('in_review'));
    expect(
      [' ', artifact.text].map((feedback) => errorOf(reject('in_review', { feedback }))),
    ).toMatchObject([
      { code: 'feedback-empty', field: 'feedback' },
      { code: 'feedback-is-artifact', field: 'feedback' },
    ]);
  });

  it('needs a work package that is under review', () => {
    expect(codeOf(reject('in_review', { wpId: 'WP09' }))).toBe('wp-not-found');
    expect(errorOf(reject('in_progress'))).toMatchObject({
      code: 'not-under-review',
      wpId: 'WP01',
      lane: 'in_progress',
    });
  });

  it('needs a valid time', () => {
    expect(errorOf(reject('in_review', {}, { now: 'soon' }))).toMatchObject({
      code: 'invalid-request',
      field: 'now',
    });
  });
});
