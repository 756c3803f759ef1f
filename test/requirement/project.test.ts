import { describe, expect, it } from 'vitest';
import { mainSpecsOf, specFinder } from '../../src/requirement/capabilities.js';
import { overlapsOf } from '../../src/requirement/overlap.js';
import { codesOf, must } from '../support/index.js';
import {
  added,
  block,
  changeOf,
  DELTA,
  LINK,
  MAIN,
  mainSpec,
  modified,
  projectOf,
  removed,
  renamed,
  SPECS,
  UNREADABLE,
} from './support.js';

const ONE = mainSpec(block('On'));

describe('the main specs', () => {
  it('are sorted, leave out dot folders and linked ones, and outlast a bad file or folder', () => {
    const files = {
      'hall/lamp/spec.md': `\uFEFF${ONE.replaceAll('\n', '\r')}`,
      'hall/spec.md': ONE + block('On'),
      'hall/locked': UNREADABLE,
      'door/spec.md': UNREADABLE,
      '.old/spec.md': ONE,
      'linked/spec.md': ONE,
      linked: LINK,
      'spec.md': ONE,
    };
    const { specs, diagnostics } = mainSpecsOf(
      projectOf(
        Object.fromEntries(
          Object.entries(files).map(([path, text]) => [`openspec/specs/${path}`, text]),
        ),
      ),
    );
    const file = '/p/openspec/specs/hall/spec.md';
    expect(specs).toMatchObject([
      { capability: 'hall', file, diagnostics: [{ code: 'duplicate', file, capability: 'hall' }] },
      { capability: 'hall/lamp', requirements: [{ name: 'On' }], diagnostics: [] },
    ]);
    expect(diagnostics.map((problem) => problem.file)).toEqual([
      '/p/openspec/specs/hall/locked',
      '/p/openspec/specs/door/spec.md',
    ]);
  });

  it('are each read once', () => {
    const project = projectOf({ [MAIN]: ONE });
    const findSpec = specFinder(project);
    expect([must(findSpec('lamp')).capability, must(findSpec('door'))]).toEqual(['lamp', null]);
    mainSpecsOf(project, findSpec);
    expect(project.reads).toEqual([MAIN, 'openspec/specs/door/spec.md']);
  });
});

describe("a change's specs", () => {
  it('say where each delta and each blocker is', () => {
    const { deltas, archiveBlockers, diagnostics } = changeOf({
      [MAIN]: ONE,
      [DELTA]: modified(block('Up')),
    });
    const place = { capability: 'lamp', file: `/p/${DELTA}`, line: 2 };
    expect(deltas).toMatchObject([{ ...place, name: 'Up' }]);
    expect(archiveBlockers).toMatchObject([
      { ...place, code: 'modified-missing', requirement: 'Up' },
    ]);
    expect(diagnostics).toEqual(archiveBlockers);
  });

  it('are not compared with the main specs once archived, and block nothing', () => {
    const change = changeOf({ [DELTA]: modified(block('Up', [])) }, { isArchived: true });
    expect([codesOf(change.diagnostics), change.archiveBlockers]).toEqual([
      ['scenario-missing'],
      [],
    ]);
  });

  it.each([
    ['an unreadable delta file', { [DELTA]: UNREADABLE }, ['file-unreadable']],
    ['an unreadable main spec', { [MAIN]: UNREADABLE }, ['file-unreadable']],
    ['an unreadable folder', { [`${SPECS}/door`]: UNREADABLE }, ['file-unreadable']],
    ['an unreadable note', { [`${SPECS}/note.md`]: UNREADABLE }, ['file-unreadable']],
    ['deltas beside a spec.md', { [`${SPECS}/lamp/more.MD`]: removed() }, ['delta-misplaced']],
    ['any spec.md outside a capability', { [`${SPECS}/spec.md`]: 'Notes.' }, ['delta-misplaced']],
    ['no note', { [`${SPECS}/note.md`]: 'Notes.', [`${SPECS}/old.txt`]: removed('On') }, []],
    ['no link that leads nowhere', { [`${SPECS}/a/spec.md`]: null, [`${SPECS}/b.md`]: null }, []],
  ])('are blocked by %s', (_, files, codes) => {
    expect(codesOf(changeOf({ [DELTA]: added(block('Up')), ...files }).archiveBlockers)).toEqual(
      codes,
    );
  });

  it('conflict with skip_specs by any file but a dot file', () => {
    const codesWith = (name) =>
      codesOf(changeOf({ [`${SPECS}/${name}`]: '' }, { skipSpecs: true }).diagnostics);
    expect([codesWith('a.txt'), codesWith('.gitkeep')]).toEqual([['skip-specs-conflict'], []]);
  });
});

describe('retiring a capability', () => {
  const blockersOf = (main, facts = {}) =>
    changeOf({ [MAIN]: main, [DELTA]: removed('On') }, { retireCapabilities: true, ...facts })
      .archiveBlockers;

  it('needs valid metadata, and a requirement to remove', () => {
    expect(codesOf(blockersOf(ONE, { isMetadataValid: false }))).toEqual(['spec-emptied']);
    expect(codesOf(blockersOf(mainSpec()))).toEqual(['spec-emptied']);
  });

  it.each([
    ['a spec that is already gone', null],
    ['a title', `# Lamp\n\n${ONE}`],
    [
      'a rule and a fenced heading in the Purpose',
      ONE.replace('## Req', '\n---\n~~~\n# a\n~~~\n## Req'),
    ],
    ['a list in the statement', ONE.replace('go.', 'go:\n- fast\n\nOr slowly.')],
    ['wrapped and nested steps', `${ONE}wrapped\n  | a |\n\t- nested\n1. next\n`],
    ['fences', `${ONE}  ~~~\n  a\n  ~~~\n  more\n\n~~~\nb\n~~~\n`],
    ['a second scenario', `${ONE}\n#### Scenario: B\n\n- ok\n`],
  ])('accepts %s', (_, main) => {
    expect(blockersOf(main)).toEqual([]);
  });

  it.each([
    ['Intro.', `# Lamp\nIntro.\n${ONE}`],
    ['# Two', `# One\n# Two\n${ONE}`],
    ['## Notes', ONE.replace('## Req', '## Notes\n## Req')],
    ['<h2>Notes</h2>', ONE.replace('## Req', '<h2>Notes</h2>\n## Req')],
    ['===', ONE.replace('## Req', '===\n## Req')],
    ['Preamble.', mainSpec('Preamble.\n', block('On'))],
    ['## Below', `${ONE}## Below\n`],
    ['  ### Note', `${ONE}  ### Note\n`],
    ['| a |', ONE.replace('go.', 'go.\n| a |')],
    ['---', ONE.replace('go.', 'go.\n---')],
    ['- apart', `${ONE}\n- apart\n`],
    ['Prose.', `${ONE}\nProse.\n`],
    ['> quote', `${ONE}> quote\n`],
    ['#### Edge', `${ONE}#### Edge\n- ok\n`],
  ])('would not delete %j', (text, main) => {
    expect(blockersOf(main)).toMatchObject([{ code: 'retirement-blocked', text, line: 2 }]);
  });
});

describe('overlapping changes', () => {
  const change = (id, text, path = DELTA) => ({ id, deltas: changeOf({ [path]: text }).deltas });

  it('are those that touch one name of one capability, on either side of a rename', () => {
    const overlaps = overlapsOf([
      change('a', renamed('On', 'Lit') + removed('Off')),
      change('b', removed('On')),
      change('c', added(block('Lit'))),
      change('d', removed('Off'), `${SPECS}/door/spec.md`),
      change('e', renamed('Up', 'Dim') + modified(block('Dim'))),
    ]);
    expect(overlaps).toMatchObject([
      { change: 'a', requirement: 'On', others: ['b', 'c'], file: `/p/${DELTA}`, line: 2 },
      { change: 'b', requirement: 'On', others: ['a'], severity: 'warning' },
      { change: 'c', requirement: 'Lit', others: ['a'], capability: 'lamp' },
    ]);
  });

  it('each name at most ten others', () => {
    const overlaps = overlapsOf(
      Array.from({ length: 30 }, (_, index) => change(`c${index}`, removed('On'))),
    );
    expect(overlaps.map(({ others }) => others.length)).toEqual(Array(30).fill(10));
  });
});
