import { Linter } from 'eslint';
import tseslint from 'typescript-eslint';
import { describe, expect, it } from 'vitest';
import worklanes from 'worklanes/eslint';

const CONFIG = [
  worklanes.configs.migrated,
  { files: ['**/*.{ts,mts}'], languageOptions: { parser: tseslint.parser } },
  { files: ['**/*.jsx'], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } },
  { files: ['script.js'], languageOptions: { sourceType: 'script' } },
];
const IMPORT = "import { Lane } from 'worklanes';\n";

function lint(code, filename = 'a.ts') {
  const messages = new Linter().verify(code, CONFIG, filename);
  expect(messages.filter(({ fatal }) => fatal)).toEqual([]);
  return messages;
}
const fixed = (code, filename = 'a.mjs') =>
  new Linter().verifyAndFix(code, CONFIG, filename).output;
const suggested = (code, filename = 'a.mjs') =>
  lint(code, filename)[0].suggestions?.map(
    ({ fix }) => code.slice(0, fix.range[0]) + fix.text + code.slice(fix.range[1]),
  ) ?? [];

describe('no-raw-lane', () => {
  const SHAPES = [
    "wp.lane === 'done';",
    "'done' != row.to_lane;",
    'wp?.lane === `done`;',
    "wp['currentLane'] === 'done';",
    "lane === 'for_review' ? 'for-review' : lane;",
    "items.filter((x) => x.lane === 'done');",
    "switch (lane) { case 'doing': break; }",
    "ORDER.includes(wp.lane) ? wp.lane : 'planned';",
    "const ORDER = ['planned', 'doing', 'for_review', 'done'];",
    "const names = { claimed: 'a', in_progress: 'b', 'for_review': 'c' };",
    "const group = { id: 'review', lanes: ['for_review', 'in_review'] };",
    "const finalLanes = ['done', 'blocked'];",
    "new Set(['approved', 'done']).has(wp.lane);",
    "const OPEN = Object.freeze(['planned', 'blocked']); OPEN.includes(wp.lane);",
    '({ planned: 1, done: 2 })[wp.lane];',
    "wp.lane = 'done';",
    "wp.lane ?? 'planned';",
    "const card = { lane: isNew ? 'planned' : other };",
    "class Card { lane = given || 'planned'; }",
    "function show({ lane: column = 'planned' }) {}",
    "function show(lane = 'planned') {}",
    "const { lane: column } = wp; column === 'done';",
    "const { lane: column = fallback } = wp; column === 'done';",
    "const column = wp.lane ?? other; column === 'done';",
    "wp.lane.trim().toLowerCase() === 'done';",
    "laneOf(wp) === 'done';",
    "lanes[id] === 'done';",
    "String(wp.lane) === 'done';",
    "['planned', 'for_review', 'done', 'archived'].includes(wp.lane);",
    "[...ACTIVE, 'for_review', 'in_review'].includes(r.lane);",
    'x = { total: 10, planned: 1, for_review: 3, done: 4 };',
    "function laneOf(wp) { if (wp) { return 'done'; } }",
    "const laneFor = () => 'done';",
    "const card = { committedLaneId: 'planned' };",
    "card.target_lane_id === 'for_review';",
    "stage.mappedLaneIds.includes('genesis');",
    "stage = { mappedLaneIds: ['genesis'] };",
    "ACTIVE_LANES?.has('done');",
  ];
  const TYPED_SHAPES = [
    "const ORDER = ['planned', 'doing', 'for_review', 'done'] as const;",
    "ORDER.includes(wp.lane as Col) ? wp.lane : 'planned';",
    "type L = 'planned' | 'doing' | 'for_review' | 'done' | string;",
    "interface Card { lane: 'planned' | 'done' }",
    "function show(lane: 'done') {}",
    "wp.lane! === ('done' as string);",
  ];
  const LOOK_ALIKES = [
    "mission.state === 'done';",
    "subtask.status === 'done';",
    "review.verdict === 'approved';",
    "receipt.status === 'for_review';",
    "move.to_lane === 'audit';",
    "wp.lane === 'lane-a';",
    "new Set(['spec-only', 'planning', 'done', 'blocked']);",
    '`<div class="lane planned">`;',
    "parseLane('done');",
    "card = { laneId: 'lane-a' }; laneIds.includes('lane-a'); planes.includes('done');",
    "plane === 'done'; laneWidth === 'done'; lane + 'done'; lane += 'done';",
    "const steps = ['planned', 'in_progress', 'done', ,]; const more = ['planned', 'done']; more.includes(subtask.status);",
    'const iteration = { done: true, value: 1 }, counts = { done: 1, blocked: 2 };',
    "switch (job.state) { case 'done': break; }",
    "var a = b, b = a; a === 'done';",
    "['in_review', 'approved'].includes(doc.status); lane && 'blocked';",
    "function verdictOf(lane) { return 'approved'; }",
  ];

  it.each([
    ...SHAPES.map((code) => [code, 'a.mjs']),
    ...[...SHAPES, ...TYPED_SHAPES].map((code) => [code, 'a.mts']),
  ])('reports %s in %s once, and no remedy breaks it', (code, file) => {
    expect(lint(code, file)).toHaveLength(1);
    for (const remedy of [fixed(code, file), ...suggested(code, file)].filter(
      (text) => text !== code,
    ))
      expect(lint(remedy, file)).toEqual([]);
  });

  it.each([...LOOK_ALIKES, "type Verdict = 'approved' | 'rejected'; let state: 'done';"])(
    'leaves %s alone',
    (code) => {
      expect(lint(code)).toEqual([]);
    },
  );

  it.each([
    ["lane === 'done' || lane === 'canceled'", 'isTerminal'],
    ["['approved', 'done'].includes(lane)", 'isMergeReady'],
    [
      "['planned', 'claimed', 'in_progress', 'for_review', 'in_review', 'approved']",
      'isRunAffecting',
    ],
    ["['for_review', 'in_review', 'approved']", "progressBucket === 'review'"],
    ["lane === 'for_review'", 'Lane.ForReview'],
    ["lane === 'doing'", 'parseLane, and use Lane.InProgress'],
    ["['genesis', 'uninitialized', 'planned'].includes(lane)", "progressBucket === 'not_started'"],
    ["['genesis', 'planned'].includes(lane)", 'Use Lane.Genesis, Lane.Planned.'],
    ["['genesis', 'done', 'canceled'].includes(lane)", 'Use Lane.Genesis, Lane.Done'],
  ])('answers %s with %s', (code, replacement) => {
    expect(lint(code).map(({ message }) => message)).toEqual([
      expect.stringContaining(replacement),
    ]);
  });

  it.each([
    [
      'a.mjs',
      "lane === 'done' || lane === 'blocked';",
      `${IMPORT}lane === Lane.Done || lane === Lane.Blocked;`,
    ],
    [
      'a.mjs',
      "import { parseLane } from 'worklanes';\nlane = 'done';",
      "import { Lane, parseLane } from 'worklanes';\nlane = Lane.Done;",
    ],
    [
      'a.mjs',
      "import a from 'a';\r\nlane = 'done';",
      "import { Lane } from 'worklanes';\r\nimport a from 'a';\r\nlane = Lane.Done;",
    ],
    [
      'a.mjs',
      "import { Lane as WorkLane } from 'worklanes';\nlane = 'done';",
      "import { Lane as WorkLane } from 'worklanes';\nlane = WorkLane.Done;",
    ],
    [
      'a.mjs',
      "#!/usr/bin/env node\n/** Doc. */\nswitch (lane) { case'done': }",
      `#!/usr/bin/env node\n${IMPORT}/** Doc. */\nswitch (lane) { case Lane.Done: }`,
    ],
    [
      'a.mjs',
      'x = { for_review, done: 1 };',
      `${IMPORT}x = { [Lane.ForReview]: for_review, [Lane.Done]: 1 };`,
    ],
    [
      'a.js',
      "'use strict';\nmodule.exports = lane === 'done' && lane !== 'planned';",
      "'use strict';\nconst { Lane } = require('worklanes');\nmodule.exports = lane === Lane.Done && lane !== Lane.Planned;",
    ],
    [
      'a.jsx',
      '/** @jsx h */\nexport const a = <Card lane="done" />;',
      `/** @jsx h */\n${IMPORT}export const a = <Card lane={Lane.Done} />;`,
    ],
    [
      'a.mjs',
      "function f() { return'done'===lane; }",
      `${IMPORT}function f() { return Lane.Done===lane; }`,
    ],
    [
      'a.js',
      "const { Lane } = require('worklanes'); function f() { lane = 'done'; }",
      "const { Lane } = require('worklanes'); function f() { lane = Lane.Done; }",
    ],
    [
      'a.mjs',
      "page.evaluate(show, { lane: 'done' });",
      `${IMPORT}page.evaluate(show, { lane: Lane.Done });`,
    ],
    ['a.cjs', "lane = 'done';", "const { Lane } = require('worklanes');\nlane = Lane.Done;"],
  ])('in %s fixes %s', (file, code, output) => {
    expect(fixed(code, file)).toBe(output);
  });

  it.each([
    ['a.mts', "let lane = 'planned';", `${IMPORT}let lane = Lane.Planned;`],
    ['a.mts', "wp.lane === 'done';", `${IMPORT}wp.lane === Lane.Done;`],
    [
      'a.mjs',
      "// @ts-check\nlet lane = 'planned';",
      `// @ts-check\n${IMPORT}let lane = Lane.Planned;`,
    ],
    [
      'a.mjs',
      "lane !== 'done' && lane !== 'canceled';",
      "import { LANES, wpStateFor } from 'worklanes';\n!(LANES.includes(lane) && wpStateFor(lane).isTerminal);",
    ],
    [
      'a.mjs',
      "const LANES = []; lane === 'claimed' || lane === 'in_progress' || lane === 'blocked';",
      "import { LANES as WORK_LANES, wpStateFor } from 'worklanes';\nconst LANES = []; WORK_LANES.includes(lane) && wpStateFor(lane).progressBucket === 'in_flight';",
    ],
    [
      'a.mts',
      "type Lane = string;\nlane === 'done';",
      "import { Lane as WorkLane } from 'worklanes';\ntype Lane = string;\nlane === WorkLane.Done;",
    ],
    [
      'a.ts',
      "import type { Lane } from 'worklanes';\nlane === 'done';",
      "import { Lane as WorkLane } from 'worklanes';\nimport type { Lane } from 'worklanes';\nlane === WorkLane.Done;",
    ],
    [
      'a.js',
      "f(); const { Lane } = require('worklanes'); function f() { lane = 'done'; }",
      "const { Lane: WorkLane } = require('worklanes');\nf(); const { Lane } = require('worklanes'); function f() { lane = WorkLane.Done; }",
    ],
  ])('in %s only suggests for %s', (file, code, output) => {
    expect([fixed(code, file), suggested(code, file)[0]]).toEqual([code, output]);
  });

  it.each([
    ['a.mjs', "lane == 'done' || lane == 'canceled';"],
    ['a.mjs', "nextLane() === 'done' || nextLane() === 'canceled';"],
    ['a.mjs', "lanes[i++] === 'done' || lanes[i++] === 'canceled';"],
    ['a.mjs', "lane === 'done' /* merged */ || lane === 'canceled';"],
    ['a.mts', "lane === 'done' || lane === 'canceled';"],
  ])('in %s suggests members but no state test for %s', (file, code) => {
    expect(suggested(code, file)).toEqual([
      IMPORT + code.replace("'done'", 'Lane.Done').replace("'canceled'", 'Lane.Canceled'),
    ]);
  });

  it.each([
    ...[
      "cards.find((card) => card.lane === 'doing');",
      "switch (lane) { case 'doing': }",
      "wp.lane = 'doing';",
      "x = { lane: 'doing' };",
      "new Set(['planned', 'doing', 'for_review']);",
      "lane === 'claimed' || lane === 'doing' || lane === 'blocked';",
      'const groups = { planned: [], doing: [], for_review: [] };',
      "page.evaluate(() => lane === 'done');",
      "page.evaluate(() => lane === 'done' || lane === 'canceled');",
      "const isDone = () => lane === 'done'; page.evaluate(isDone);",
      "scripting.executeScript({ func: () => lane === 'done' });",
      "function isDone() { return lane === 'done'; } html = `<script>${isDone}</script>`;",
      "function isDone() { return lane === 'done'; } send(isDone.toString());",
      "send('(' + function () { lane = 'done'; } + ')()');",
      "vi.mock('./wp.js', () => ({ lane: 'done' }));",
      "let Lane, WorkLane; lane === 'done';",
    ].map((code) => ['a.mjs', code]),
    ['a.mts', "type L = 'planned' | 'doing' | 'for_review';"],
    ['script.js', "lane === 'done' || lane === 'canceled';"],
    ...[
      "document.title = lane === 'done';",
      "function isDone(lane) { return lane === 'done'; }",
      "lane = 'done'; if (typeof module === 'object') module.exports = lane;",
      "lane = 'done'; try { exports.a = require('a'); } catch {}",
      "require(['a'], (a) => a.lane === 'done');",
      "var module = {}; module.exports = lane === 'done';",
    ].map((code) => ['a.js', code]),
  ])('in %s reports and offers nothing for %s', (file, code) => {
    expect([lint(code, file).length, fixed(code, file), suggested(code, file)]).toEqual([
      1,
      code,
      [],
    ]);
  });
});

describe('no-legacy-import', () => {
  it.each([
    "import { toLane } from '$';",
    "export * from '$';",
    "export { toLane } from '$';",
    "await import('$');",
    "require('$');",
    "import a = require('$');",
    "type A = import('$').LegacyState;",
  ])('reports %s', (code) => {
    expect(lint(code.replace('$', 'worklanes/legacy'))).toMatchObject([
      { ruleId: 'worklanes/no-legacy-import' },
    ]);
    expect(lint(code.replace('$', 'worklanes'))).toEqual([]);
  });
});
