import { match } from 'ts-pattern';
import { assertType, expectTypeOf, test } from 'vitest';
import { columnsOf, Lane, transition, wpStateFor } from 'worklanes';
import type {
  AgentAssignment,
  AgentProfile,
  NextLane,
  ReviewPointer,
  Role,
  Transition,
  WPId,
  WPState,
} from 'worklanes';

declare const lane: Lane;
declare const profile: AgentProfile;

test('raw strings and hand-built objects are not branded values', () => {
  // @ts-expect-error -- lanes come from parseLane or the enum
  assertType<Lane>('done');
  // @ts-expect-error -- ids come from parseWPId
  assertType<WPId>('WP01');
  // @ts-expect-error -- roles come from parseRole or the constants
  assertType<Role>('reviewer');
  // @ts-expect-error -- pointers come from their parser or builder
  assertType<ReviewPointer>('review-cycle://a/b/review-cycle-1.md');
  // @ts-expect-error -- edges come from the table
  assertType<Transition>({ from: Lane.Done, to: Lane.Planned, guard: 'none' });
  // @ts-expect-error -- assignments come from resolveAgent or their parser
  assertType<AgentAssignment>({ tool: 'a', model: 'b', profileId: null, role: null });
  const flags = { isTerminal: true, isBlocked: false, isRunAffecting: false, isMergeReady: true };
  // @ts-expect-error -- states come from wpStateFor
  assertType<WPState>({
    ...flags,
    lane: Lane.Done,
    progressBucket: 'terminal',
    displayCategory: 'Done',
  });
  expectTypeOf(wpStateFor(Lane.Done).lane).toEqualTypeOf<Lane.Done>();
  expectTypeOf(profile.roles[0]).toEqualTypeOf<Role>();
});

test('leaving out a lane does not compile', () => {
  const allButCanceled = {
    [Lane.Genesis]: 'a',
    [Lane.Uninitialized]: 'a',
    [Lane.Planned]: 'a',
    [Lane.Claimed]: 'a',
    [Lane.InProgress]: 'a',
    [Lane.ForReview]: 'a',
    [Lane.InReview]: 'a',
    [Lane.Approved]: 'a',
    [Lane.Done]: 'a',
    [Lane.Blocked]: 'a',
  };
  // @ts-expect-error -- canceled is missing
  assertType<Record<Lane, string>>(allButCanceled);
  // @ts-expect-error -- canceled is missing
  columnsOf([], allButCanceled);
  assertType<Record<Lane, string>>({ ...allButCanceled, [Lane.Canceled]: 'b' });

  const unfinished = match(lane)
    .with(Lane.Genesis, Lane.Uninitialized, Lane.Planned, Lane.Claimed, Lane.InProgress, () => 0)
    .with(Lane.ForReview, Lane.InReview, Lane.Approved, Lane.Done, Lane.Blocked, () => 1);
  // @ts-expect-error -- canceled is missing
  unfinished.exhaustive();
  unfinished.with(Lane.Canceled, () => 2).exhaustive();

  switch (lane) {
    case Lane.Genesis:
    case Lane.Uninitialized:
    case Lane.Planned:
    case Lane.Claimed:
    case Lane.InProgress:
    case Lane.ForReview:
    case Lane.InReview:
    case Lane.Approved:
    case Lane.Done:
    case Lane.Blocked:
      break;
    default:
      expectTypeOf(lane).toEqualTypeOf<Lane.Canceled>();
      // @ts-expect-error -- canceled is missing
      assertType<never>(lane);
  }
});

test('an illegal edge does not compile, unless it is forced', () => {
  expectTypeOf<NextLane<Lane.Done>>().toBeNever();
  expectTypeOf<NextLane<Lane.Blocked>>().toEqualTypeOf<Lane.InProgress | Lane.Canceled>();
  // @ts-expect-error -- planned does not reach done
  transition(Lane.Planned, Lane.Done, { actor: 'ann' });
  // @ts-expect-error -- not every lane reaches claimed
  transition(lane, Lane.Claimed, { actor: 'ann' });
  // @ts-expect-error -- force needs a reason
  transition(Lane.Done, Lane.Planned, { force: true, actor: 'ann' });
  // @ts-expect-error -- force never leads to a hidden lane
  transition(Lane.Done, Lane.Genesis, { force: true, actor: 'ann', reason: 'why' });
  transition(Lane.Done, Lane.Planned, { force: true, actor: 'ann', reason: 'why' });
  transition(Lane.Planned, Lane.Blocked, {});
});

test("a guard's missing evidence does not compile", () => {
  const review = { reviewer: 'rev', reference: 'pr-1' };
  // @ts-expect-error -- a claim needs an actor
  transition(Lane.Planned, Lane.Claimed, {});
  // @ts-expect-error -- a submission needs implementation evidence too
  transition(Lane.InProgress, Lane.ForReview, { subtasksComplete: true });
  // @ts-expect-error -- done needs evidence
  transition(Lane.Approved, Lane.Done, { actor: 'ann' });
  transition(Lane.InReview, Lane.Approved, {
    // @ts-expect-error -- a rejection does not approve
    reviewResult: { ...review, verdict: 'changes_requested' },
  });
  transition(Lane.InReview, Lane.Approved, { reviewResult: { ...review, verdict: 'approved' } });
  transition(Lane.Approved, Lane.Done, {
    evidence: { review: { ...review, verdict: 'approved' } },
  });
});
