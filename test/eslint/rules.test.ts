import { Linter } from 'eslint';
import tseslint from 'typescript-eslint';
import { describe, expect, it } from 'vitest';
import worklanes from 'worklanes/eslint';

const CONFIG = [
  worklanes.configs.migrated,
  { files: ['**/*.ts'], languageOptions: { parser: tseslint.parser } },
  { files: ['**/*.jsx'], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } },
  { files: ['script.js'], languageOptions: { sourceType: 'script' } },
];
const IMPORT = "import { Lane } from 'worklanes';\n";

function lint(code, filename = 'a.ts') {
  const messages = new Linter().verify(code, CONFIG, filename);
  expect(messages.filter(({ fatal }) => fatal)).toEqual([]);
  return messages;
}
const fixed = (code, filename = 'a.ts') => new Linter().verifyAndFix(code, CONFIG, filename).output;
const suggested = (code, filename = 'a.ts') =>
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
    "plane === 'done'; laneWidth === 'done'; lane + 'done'; lane += 'done';",
    "const steps = ['planned', 'in_progress', 'done', ,]; const more = ['planned', 'done']; more.includes(subtask.status);",
    'const iteration = { done: true, value: 1 }, counts = { done: 1, blocked: 2 };',
    "switch (job.state) { case 'done': break; }",
    "var a = b, b = a; a === 'done';",
    "['in_review', 'approved'].includes(doc.status); lane && 'blocked';",
    "function verdictOf(lane) { return 'approved'; }",
  ];

  it.each([
    ...SHAPES.map((code) => [code, 'a.js']),
    ...[...SHAPES, ...TYPED_SHAPES].map((code) => [code, 'a.ts']),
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
    ["lane === 'doing'", 'Lane.InProgress'],
  ])('answers %s with %s', (code, replacement) => {
    expect(lint(code).map(({ message }) => message)).toEqual([
      expect.stringContaining(replacement),
    ]);
  });

  it.each([
    [
      'a.ts',
      "lane === 'done' || lane === 'blocked';",
      `${IMPORT}lane === Lane.Done || lane === Lane.Blocked;`,
    ],
    [
      'a.ts',
      "import { parseLane } from 'worklanes';\nlane = 'done';",
      "import { Lane, parseLane } from 'worklanes';\nlane = Lane.Done;",
    ],
    [
      'a.ts',
      "import a from 'a';\r\nlane = 'done';",
      "import a from 'a';\r\nimport { Lane } from 'worklanes';\r\nlane = Lane.Done;",
    ],
    [
      'a.ts',
      "import { Lane as WorkLane } from 'worklanes';\nlane = 'done';",
      "import { Lane as WorkLane } from 'worklanes';\nlane = WorkLane.Done;",
    ],
    [
      'a.js',
      "#!/usr/bin/env node\n/** Doc. */\nswitch (lane) { case'done': }",
      `#!/usr/bin/env node\n${IMPORT}/** Doc. */\nswitch (lane) { case Lane.Done: }`,
    ],
    [
      'a.js',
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
      'a.js',
      "function f() { return'done'===lane; }",
      `${IMPORT}function f() { return Lane.Done===lane; }`,
    ],
    ['a.cjs', "lane = 'done';", "const { Lane } = require('worklanes');\nlane = Lane.Done;"],
  ])('in %s fixes %s', (file, code, output) => {
    expect(fixed(code, file)).toBe(output);
  });

  it.each([
    ["lane === 'doing';", `${IMPORT}lane === Lane.InProgress;`],
    ["let lane = 'planned';", `${IMPORT}let lane = Lane.Planned;`],
    [
      "lane !== 'done' && lane !== 'canceled';",
      "import { wpStateFor } from 'worklanes';\n!wpStateFor(lane).isTerminal;",
    ],
    [
      "lane != 'claimed' && lane != 'in_progress' && lane != 'blocked';",
      "import { wpStateFor } from 'worklanes';\nwpStateFor(lane).progressBucket !== 'in_flight';",
    ],
    [
      "type Lane = string;\nlane === 'done';",
      "import { Lane as WorkLane } from 'worklanes';\ntype Lane = string;\nlane === WorkLane.Done;",
    ],
    [
      "import type { Lane } from 'worklanes';\nlane === 'done';",
      "import type { Lane } from 'worklanes';\nimport { Lane as WorkLane } from 'worklanes';\nlane === WorkLane.Done;",
    ],
  ])('only suggests for %s', (code, output) => {
    expect([fixed(code), suggested(code)[0]]).toEqual([code, output]);
  });

  it.each([
    "document.title = lane === 'done';",
    "page.evaluate(() => lane === 'done');",
    "// @ts-check\nlet lane = 'planned';",
  ])('does not fix the JavaScript %s', (code) => {
    expect([fixed(code, 'a.js'), suggested(code, 'a.js').length]).toEqual([code, 1]);
  });

  it('offers nothing in a script that cannot import', () => {
    const code = "lane === 'done' || lane === 'canceled';";
    expect([
      lint(code, 'script.js').length,
      fixed(code, 'script.js'),
      suggested(code, 'script.js'),
    ]).toEqual([1, code, []]);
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
