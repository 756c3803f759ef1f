import { expect, it } from 'vitest';
import { logText, move } from './index.js';

const cards = (...lanes) =>
  lanes.map((lane, index) => ({ id: `WP0${index + 1}`, lane, frontmatter: {} }));

/** The one test suite of the example application. It knows nothing of which code is migrated. */
export function consumerSuite(app) {
  it('counts the board', () => {
    expect(
      app.kanbanStatus(
        cards('planned', 'doing', 'blocked', 'in_review', 'approved', 'canceled', 'odd'),
      ),
    ).toEqual({ not_started: 2, in_flight: 2, review: 2, terminal: 1 });
  });

  it('routes a run', () => {
    const boards = [
      ['doing', 'for_review'],
      ['in_review', 'approved'],
      ['approved', 'done'],
      ['blocked', 'canceled'],
    ];
    expect(boards.map((lanes) => app.route(cards(...lanes)))).toEqual([
      'implement',
      'review',
      'merge',
      'idle',
    ]);
  });

  it('plans a launch', () => {
    expect(app.launchPlan({ lane: 'in_progress', frontmatter: { agent: 'codex:large' } })).toEqual({
      tool: 'codex',
      model: 'large',
      isResuming: true,
    });
    expect(app.launchPlan({ lane: 'planned', frontmatter: { model: 'small' } })).toEqual({
      tool: 'unknown',
      model: 'small',
      isResuming: false,
    });
  });

  it('spots an override', () => {
    const forced = { from_lane: 'planned', to_lane: 'approved', force: true };
    expect(
      ['in_review', 'approved'].map((from_lane) =>
        app.overridesRejection({ from_lane, to_lane: 'planned' }, forced),
      ),
    ).toEqual([true, false]);
  });

  it('never takes approved work for terminal', () => {
    const log = logText([
      move(1, 'WP01', 'genesis', 'approved'),
      move(2, 'WP02', 'genesis', 'canceled'),
    ]);
    expect(['WP01', 'WP02', 'WP03'].map((id) => app.describeTask(log, id))).toEqual([
      'WP01 is approved',
      'WP02 is canceled: remove its worktree',
      'WP03 has no lane',
    ]);
  });

  it('never takes canceled work for merge-ready', () => {
    expect(app.notReadyToMerge(cards('approved', 'done', 'canceled'))).toEqual(['WP03']);
  });

  it('recovers stalled work', () => {
    expect(cards('planned', 'claimed', 'blocked').map((card) => app.recoveryMoves(card))).toEqual([
      ['claimed', 'in_progress'],
      ['in_progress'],
      [],
    ]);
  });
}
