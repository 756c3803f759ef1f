import { describe, expect, it } from 'vitest';
import { boardOf, buildMission, findMission } from 'worklanes';
import {
  codeOf,
  codesOf,
  errorOf,
  idsOf,
  logText,
  missionFiles,
  missionFrom,
  missionOf,
  move,
  must,
  note,
  vectors,
  wpFile,
} from '../support/index.js';

const lanesOf = ({ workPackages }) =>
  workPackages.map(({ id, lane, laneSource }) => `${id} ${lane} ${laneSource}`);
const withLane = (id, lane) => `---\nwork_package_id: ${id}\nlane: ${lane}\n---\n`;

describe('identity', () => {
  it.each(vectors('meta-identity'))('$name', ({ directory, text, expected }) => {
    const result = buildMission({ directory, files: text === null ? {} : { 'meta.json': text } });
    const [problem] = result.match(
      ({ diagnostics }) => diagnostics,
      (error) => [error],
    );
    if (expected.error)
      return expect(problem).toMatchObject({
        code: expected.error,
        file: `${directory}/meta.json`,
      });
    const { slug, number, type, id } = must(result);
    expect({
      mission_slug: slug,
      mission_number: number,
      mission_type: type ?? '',
      mission_id: id,
    }).toEqual(expected);
  });

  it.each([
    [{}, { branch: 'b', folder: '001-demo-01KQQSCW' }],
    [
      { topology: 'lanes_with_coord', mid8: 'ABCDEFGH' },
      { branch: 'b', folder: '001-demo-ABCDEFGH' },
    ],
    [{ mission_slug: 'demo-01KQQSCW' }, { branch: 'b', folder: 'demo-01KQQSCW' }],
    [{ mid8: '../../x' }, { branch: 'b', folder: '001-demo' }],
    [{ topology: 'lanes' }, null],
  ])('decides coordination from %j', (meta, coordination) => {
    expect(
      missionFrom(missionFiles([], { coordination_branch: 'b', ...meta })).coordination,
    ).toEqual(coordination);
  });

  it('prefers a folder to a short name, and needs no id', () => {
    const missions = [
      { folder: 'demo', id: 'A' },
      { folder: '001-demo', id: 'B' },
      { folder: 'bare', id: null },
    ];
    expect(must(findMission(missions, 'demo')).id).toBe('A');
    expect(codeOf(findMission(missions, 'bare'))).toBe('ok');
  });
});

describe('layouts', () => {
  it('lets the log decide, and lists what only the log knows', () => {
    const mission = missionFrom({
      'status.events.jsonl': logText([
        move(1, 'WP01', 'genesis', 'approved'),
        move(2, 'WP09', 'genesis', 'planned'),
        note(3, 'WP03', { agent: 'bob' }),
      ]),
      'tasks/WP01-a.md': withLane('WP01', 'planned'),
      'tasks/done/WP02-b.md': withLane('WP02', 'done'),
    });
    expect(lanesOf(mission)).toEqual([
      'WP01 approved log',
      'WP02 genesis none',
      'WP03 genesis none',
      'WP09 planned log',
    ]);
    expect(boardOf(mission).ready).toEqual([]);
  });

  it('without a log takes the folder, else the frontmatter', () => {
    const mission = missionFrom({
      'tasks/doing/phase-1/WP01-a.md': withLane('WP01', 'planned'),
      'tasks/WP02-b.md': withLane('WP02', 'for_review'),
      'tasks/WP03.md': wpFile({ id: 'WP03' }),
      'tasks/WP03/WP03-notes.md': 'not a work package',
      'tasks/README.md': '',
    });
    expect(lanesOf(mission)).toEqual([
      'WP01 in_progress folder',
      'WP02 for_review frontmatter',
      'WP03 genesis none',
    ]);
    expect(mission.layout).toBe('folder');
  });
});

describe('bad files', () => {
  const planned = [
    { id: 'WP01', lane: 'planned' },
    { id: 'WP02', lane: 'planned' },
  ];

  it.each([
    ['frontmatter-invalid-yaml', { 'tasks/WP01-part.md': '---\ntitle: a: b\n---\n' }],
    ['input-not-text', { 'tasks/WP01-part.md': new Uint8Array(1) }],
    ['wp-id-mismatch', { 'tasks/WP01-part.md': wpFile({ id: 'WP02' }) }],
    ['wp-file-ambiguous', { 'tasks/WP01-z.md': wpFile({ id: 'WP01' }) }],
  ])('keeps a work package with %s on the board, never ready', (code, files) => {
    const mission = missionOf(planned, files);
    expect(lanesOf(mission)).toEqual(['WP01 planned log', 'WP02 planned log']);
    expect(mission.diagnostics).toMatchObject([
      { code, file: 'kitty-specs/001-demo/tasks/WP01-part.md' },
    ]);
    expect(idsOf(boardOf(mission).ready)).toEqual(['WP02']);
  });

  it('gives no lane to a file that stands in two lane folders', () => {
    expect(
      lanesOf(
        missionFrom({
          'tasks/done/WP01.md': wpFile({ id: 'WP01' }),
          'tasks/doing/WP01.md': wpFile({ id: 'WP01' }),
        }),
      ),
    ).toEqual(['WP01 genesis none']);
  });

  it('reads blank lines and letter case, and says that Spec Kitty will not', () => {
    const mission = missionFrom({ 'tasks/wp01-a.md': `\n\n${withLane('wp01', 'Doing')}` });
    expect(lanesOf(mission)).toEqual(['WP01 in_progress frontmatter']);
    expect(codesOf(mission.diagnostics)).toEqual(['frontmatter-missing', 'wp-field-invalid']);
  });

  it('keeps the authored agent apart from the one that ran', () => {
    const { workPackages, diagnostics } = missionOf(planned, {
      'tasks/WP01-part.md': '---\nwork_package_id: WP01\nagent: codex\n---\n',
      'tasks/WP02-part.md': '---\nwork_package_id: WP02\nagent: ":x"\n---\n',
      'status.events.jsonl': logText([
        move(1, 'WP01', 'planned', 'claimed', { policy_metadata: { agent: 'claude' } }),
      ]),
    });
    expect(workPackages).toMatchObject([
      { authoredAgent: { tool: 'codex' }, runtimeAgent: 'claude' },
      { authoredAgent: null },
    ]);
    expect(codesOf(diagnostics)).toEqual(['agent-tool-empty']);
  });

  it('gives no board for a damaged log', () => {
    expect(
      errorOf(buildMission({ directory: 'm', files: { 'status.events.jsonl': '\n{' } })),
    ).toMatchObject({ code: 'invalid-json', file: 'm/status.events.jsonl', line: 2 });
  });
});
