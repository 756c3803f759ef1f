import { describe, expect, it } from 'vitest';
import { parseDeltas, parseSpec } from 'worklanes/openspec';
import { codesOf, errorOf, must } from '../support/index.js';
import { added, block, brief, mainSpec, modified, PURPOSE, removed, renamed } from './support.js';

const specOf = (text) => must(parseSpec(text));
const fileOf = (text) => must(parseDeltas(text));
const withPurpose = (purpose) => mainSpec(block('On')).replace(PURPOSE, purpose);
const CONFLICT = '<<<<<<< ours\n- a\n=======\n- b\n>>>>>>> theirs\n';

describe.each([
  ['parseSpec', parseSpec, mainSpec],
  ['parseDeltas', parseDeltas, (text) => `\n\n${added(text)}`],
])('%s', (_, parse, around) => {
  const problemsIn = (text) => brief(must(parse(around(text))).diagnostics);

  it('refuses only what is not text, or is too large', () => {
    expect(errorOf(parse(7)).code).toBe('input-not-text');
    expect(errorOf(parse('x'.repeat(64 * 1024 * 1024 + 1))).code).toBe('input-too-large');
  });

  it.each([
    ['a merge conflict', CONFLICT, ['warning spec-conflicted 8']],
    ['a fence that a shorter one cannot close', '````\n```\n', ['warning fence-unclosed 8']],
    ['a fence that the other kind cannot close', '~~~\n```\n', ['warning fence-unclosed 8']],
    ['a fence that a labelled one cannot close', '```\n```js\n', ['warning fence-unclosed 8']],
    ['no fence that a longer, indented one closes', '```\n      ```` \n', []],
    [
      'a requirement in a comment',
      `<!--\n${block('Off')}-->\n`,
      ['warning requirement-in-comment 9'],
    ],
    ['no requirement after a comment', `<!-- a -->\n${block('Off')}`, []],
    ['no comment that is only quoted', `Use \`<!--\`.\n~~~\n<!--\n~~~\n${block('Off')}`, []],
  ])('reports %s', (_, rest, expected) => {
    expect(problemsIn(block('On') + rest)).toEqual(expected);
  });

  it('reports at most 1,000 blemishes of a kind, and still the next kind', () => {
    const text = block('On').repeat(1500) + block('Off', []);
    const codes = codesOf(must(parse(around(text))).diagnostics);
    expect(codes).toEqual([...Array(1000).fill('duplicate'), 'scenario-missing']);
  });

  it.each([' ', ' #', '`', '*', '\t-', '\n', '\n#### a', '\n<!--'])(
    'reads a million of %j without backtracking',
    (unit) => {
      const run = unit.repeat(1_000_000 / unit.length);
      const lines = `${run}x\n-${run}x\n### Requirement: a${run}x\n`;
      const sections = ['REMOVED', 'RENAMED'].map((name) => `## ${name} Requirements\n${lines}`);
      expect(parse(around(lines) + sections.join('')).isOk()).toBe(true);
    },
    30_000,
  );
});

describe('a main spec', () => {
  it('keeps names, lines and the Markdown around its requirements', () => {
    const before = `# Lamp\n## Purpose\n${PURPOSE}\n## Requirements\nIntro.\n`;
    expect(specOf(`${before}${block('On')}\n## Notes\nEnd.`)).toEqual({
      purpose: PURPOSE,
      requirements: [
        {
          name: 'On',
          text: 'It SHALL go.',
          body: 'It SHALL go.',
          line: 6,
          scenarios: [{ name: 'A', text: '- ok', line: 8 }],
          markdown: block('On').trimEnd(),
        },
      ],
      frame: { before, after: '## Notes\nEnd.' },
      diagnostics: [],
    });
  });

  it('keeps every line of a long statement', () => {
    const text = Array.from({ length: 8192 }, (_, index) => `It SHALL ${index}`).join('\n');
    expect(specOf(mainSpec(`### Requirement: On\n${text}`)).requirements[0].text).toBe(text);
  });

  it.each([
    ['TODO write this', ['warning purpose-placeholder 2']],
    ['todo: later', ['warning purpose-placeholder 2']],
    ['```\nx\n```\n\ntbd', ['warning purpose-placeholder 6']],
    ['Lamps.\nTBD - created by archiving change c.', ['warning purpose-placeholder 3']],
    [`Todo el mundo. ${PURPOSE}`, []],
    [`TODOs. ${PURPOSE}`, []],
    [`${PURPOSE}\nTODO: more`, []],
    ['x'.repeat(50), []],
    ['x'.repeat(49), ['warning purpose-brief 1']],
    [' ', ['error purpose-missing 1']],
  ])('judges the Purpose %j', (purpose, expected) => {
    expect(brief(specOf(withPurpose(purpose)).diagnostics)).toEqual(expected);
  });

  it('blames a bare heading on the requirement above it', () => {
    expect(specOf(mainSpec(block('On'), '### Notes\nKeep.\n')).diagnostics).toMatchObject([
      { severity: 'error', code: 'scenario-missing', line: 8, requirement: 'On' },
    ]);
  });

  it('only warns of a repeated or stray heading without a space, which OpenSpec lets pass', () => {
    const tight = block('Off').replace('### ', '###');
    const text = `${mainSpec(block('On'), tight, block('Off'), tight, block('Off'))}## Notes\n${tight}`;
    expect(brief(specOf(text).diagnostics)).toEqual([
      'warning duplicate 12',
      'warning duplicate 16',
      'error duplicate 20',
      'warning requirement-outside-section 25',
    ]);
  });
});

describe('a delta file', () => {
  it('keeps its order, its lines, and the text under a removal', () => {
    const reason = '**Reason**: Unused.\n- Use On.';
    const text = `${renamed('A', 'B')}${removed('C')}${reason}\n+ ### Requirement: D\n${modified(block('E'))}`;
    expect(fileOf(text)).toEqual({
      purpose: null,
      diagnostics: [],
      deltas: [
        { operation: 'renamed', name: 'A', to: 'B', line: 2 },
        { operation: 'removed', name: 'C', text: reason, line: 5 },
        { operation: 'removed', name: 'D', text: '', line: 8 },
        {
          operation: 'modified',
          name: 'E',
          line: 10,
          requirement: expect.objectContaining({ name: 'E', line: 10 }),
        },
      ],
    });
  });

  it('takes no Purpose from a comment', () => {
    expect(fileOf('<!--\n## Purpose\nOld.\n-->\n## Purpose\nNew.\n').purpose).toBe('New.');
  });

  it('ends a block, but not its section, at an untitled heading', () => {
    const { deltas } = fileOf(added(block('On'), '## \nLost.\n', block('Off')));
    expect(deltas.map(({ requirement }) => `${requirement.markdown}\n`)).toEqual([
      block('On'),
      block('Off'),
    ]);
  });

  it.each([
    ['modified twice', modified(block('A'), block('A')), 'duplicate 6'],
    ['removed twice', removed('A', 'A'), 'duplicate 3'],
    ['renamed twice', renamed('A', 'B') + renamed('A', 'C'), 'duplicate 5'],
    ['the new name twice', renamed('A', 'C') + renamed('B', 'C'), 'duplicate 5'],
    ['added and modified', added(block('A')) + modified(block('A')), 'operations-conflict 7'],
    ['modified and removed', modified(block('A')) + removed('A'), 'operations-conflict 7'],
    [
      'renamed and, in any spelling, removed',
      renamed('A b', 'C') + removed('a  B'),
      'operations-conflict 5',
    ],
    ['a new name and added', renamed('A', 'B') + added(block('B')), 'operations-conflict 5'],
    ['a TO: without a FROM:', `${renamed('A', 'B')}TO: ### Requirement: C\n`, 'rename-unpaired 4'],
    ['a last FROM:', `${renamed('A', 'B')}FROM: ### Requirement: C\n`, 'rename-unpaired 4'],
  ])('refuses a name that is %s', (_, text, expected) => {
    expect(brief(fileOf(text).diagnostics)).toEqual([`error ${expected}`]);
  });

  it.each([
    [`${removed('A')}### B\n`, ['warning removal-ignored 3']],
    [`${removed()}1. B\n- ### Requirement: A\n- **Reason**: Old.\n`, ['warning removal-ignored 2']],
    [`${removed('A')}~~~\n### B\n~~~\n`, []],
    [`${renamed('A', 'B')}- **FROM**: C\n`, ['warning rename-ignored 4']],
    [`${renamed('A', 'B')}### Requirement: C\n`, ['warning rename-ignored 4']],
    [`${renamed('A', 'B')}It reads better.\n~~~\nFROM: ### Requirement: C\n~~~\n`, []],
  ])('tells which lines of %j do nothing', (text, expected) => {
    expect(brief(fileOf(text).diagnostics)).toEqual(expected);
  });
});
it('keeps the Markdown above the first scenario for display', () => {
  const body = 'It SHALL go:\n\n- fast\n  - very\n\n```\n#### Not one\n```';
  const text = `## Requirements\n### Requirement: On\n\n${body}\n\n#### Scenario: A\n- ok\n`;
  expect(specOf(text).requirements[0].body).toBe(body);
});
