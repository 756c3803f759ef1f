import { Linter } from 'eslint';
import { expect, it } from 'vitest';
import { rules } from 'worklanes/eslint';

const config = { plugins: { w: { rules } }, rules: { 'w/no-raw-lane': 'error' } };
const lint = (code) => new Linter().verify(code, config, 'a.mjs');

it.each([
  ["wp.lane === 'aproved'", 'Approved'],
  ["'for-review' !== wp.lane", 'ForReview'],
  ["wp.lane == 'inProgress'", 'InProgress'],
  ["wp.lane === 'cancelled'", 'Canceled'],
  ["wp.lane === 'blocket'", 'Blocked'],
  ["switch (lane) { case 'dnoe': }", 'Done'],
  ["['claimd', 'x'].includes(wp.lane)", 'Claimed'],
  ["lanes.includes('planed')", 'Planned'],
])('suggests a lane for %s, and fixes nothing unasked', (code, member) => {
  expect(lint(code)).toMatchObject([
    { messageId: 'nearMiss', suggestions: [{ desc: `Use Lane.${member}.` }] },
  ]);
  expect(lint(code)[0].fix).toBeUndefined();
});

it('suggests nothing for a spelling that parseLane reads', () => {
  expect(
    lint("wp.lane === 'DONE'").map(({ messageId, suggestions }) => [messageId, suggestions]),
  ).toEqual([['nearMiss', undefined]]);
});

it('still fails after fixing the sound half of a misspelt test', () => {
  const { messages, output } = new Linter().verifyAndFix(
    "wp.lane === 'aproved' || wp.lane === 'done';",
    config,
    'a.mjs',
  );
  expect([output.includes("'aproved' || wp.lane === Lane.Done"), messages.length]).toEqual([
    true,
    1,
  ]);
});

it.each([
  ['board.lanes.doing.length', 1],
  ["lanes['for_review']", 1],
  ['cardsByLane?.done', 1],
  ['const { planned, doing, other, ...rest } = board.lanes', 2],
])('reports the keys in %s, and renames none', (code, count) => {
  expect(
    lint(code).map(({ messageId, fix, suggestions }) => [messageId, fix, suggestions]),
  ).toEqual(Array(count).fill(['key', undefined, undefined]));
});

it.each([
  "wp.lane === 'plant'",
  "wp.lane === 'none'",
  "wp.lane === 'dome'",
  "wp.lane === 'unblocked'",
  "review.verdict === 'aproved'",
  "const label = isLate ? 'for-review' : other",
  'boardOf(mission).lanes[Lane.Done]',
  'lanes[done]',
  'lanes.done()',
  'lane.done',
  'const { done } = step',
])('leaves %s alone', (code) => {
  expect(lint(code)).toEqual([]);
});
