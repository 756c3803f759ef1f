import { describe, expect, it } from 'vitest';
import { checkMission, renderStatusJson } from 'worklanes';
import {
  eventId,
  logText,
  missionFiles,
  missionFrom,
  missionOf,
  move,
  must,
} from '../support/index.js';

const summary = (findings) => findings.map(({ severity, code }) => `${severity} ${code}`);
const LOG = 'status.events.jsonl';
const seed = move(0, 'WP01', 'genesis', 'planned');
const withRows = (...rows) => missionOf([{ id: 'WP01' }], { [LOG]: logText([seed, ...rows]) });
const review = { reviewer: 'bo', verdict: 'approved', reference: 'PR 1' };

describe('rows', () => {
  it.each([
    ['missing-field', 'planned', 'claimed', { mission_slug: undefined }],
    ['invalid-event-id', 'planned', 'claimed', { event_id: 'one' }],
    ['non-canonical-from-lane', 'uninitialized', 'claimed', { force: true, reason: 'r' }],
    ['non-canonical-to-lane', 'planned', 'genesis', { force: true, reason: 'r' }],
    ['invalid-execution-mode', 'planned', 'claimed', { execution_mode: 'cloud' }],
    ['force-without-reason', 'planned', 'done', { force: true, reason: ' ' }],
    ['rollback-without-review-ref', 'for_review', 'in_progress', { force: true, reason: 'r' }],
    ['illegal-transition', 'planned', 'approved', {}],
    ['done-without-evidence', 'approved', 'done', {}],
    [
      'done-without-evidence',
      'approved',
      'done',
      { evidence: { review: { ...review, verdict: 'changes_requested' } } },
    ],
  ])('%s is a warning in history, and an error when new', (code, from, to, extra) => {
    const row = move(1, 'WP01', from, to, extra);
    const about = (facts) =>
      checkMission(withRows(row), facts).filter((finding) => finding.code === code);
    expect(about()).toMatchObject([
      {
        severity: 'warning',
        mission: '001-demo',
        wpId: 'WP01',
        eventId: row.event_id,
        line: 2,
        file: `kitty-specs/001-demo/${LOG}`,
      },
    ]);
    const files = { [LOG]: logText([seed, row]) };
    expect(about({ files, since: logText([seed]) })).toMatchObject([{ severity: 'error' }]);
    expect(about({ files, since: files[LOG] })).toMatchObject([{ severity: 'warning' }]);
  });

  it('says that a final lane leads nowhere', () => {
    const findings = checkMission(withRows(move(1, 'WP01', 'canceled', 'claimed')));
    expect(findings.find(({ code }) => code === 'illegal-transition').message).toContain(
      'leads only to: nothing',
    );
  });

  it('passes a UUID, an approving result with no evidence, and rows that were made up', () => {
    const mission = withRows(
      move(1, 'WP01', 'planned', 'in_review', { actor: 'migration', event_id: 'x' }),
      move(2, 'WP01', 'in_review', 'done', {
        review_result: review,
        event_id: '123e4567-E89B-12d3-a456-426614174000',
      }),
    );
    expect(checkMission(mission)).toEqual([]);
  });

  it('finds a move that was edited under its id, and passes one that was only respelled', () => {
    const row = move(1, 'WP01', 'claimed', 'in_progress');
    const files = { [LOG]: logText([seed, row]) };
    const gone = (change) =>
      checkMission(withRows(row), {
        files,
        since: `${logText([seed, { ...row, ...change }])}{"torn`,
      }).filter(({ code }) => code === 'rows-gone');
    for (const change of [{ to_lane: 'blocked' }, { wp_id: 'WP02' }])
      expect(gone(change)).toMatchObject([{ severity: 'error', line: 2, eventId: eventId(1) }]);
    expect(gone({ to_lane: 'doing', actor: 'bo' })).toEqual([]);
    expect(checkMission(withRows(row), { files, since: null })).toEqual(
      checkMission(withRows(row), { files }),
    );
  });

  it('names the rows of any class that have gone', () => {
    const since = `${logText([seed, move(1, 'WP01', 'planned', 'claimed')])}{"event_type":"Other"}\n`;
    const [gone] = checkMission(withRows(), { files: { [LOG]: logText([seed]) }, since });
    expect(gone).toMatchObject({ code: 'rows-gone', severity: 'error' });
    expect(gone.message).toContain(`2 of its rows: ${eventId(1)}, the row that was on line 3.`);
  });
});

describe('status.json', () => {
  const mission = withRows(move(1, 'WP01', 'planned', 'claimed'));
  const right = JSON.parse(must(renderStatusJson(mission.log, { version: 1 })));
  const check = (status, of = mission) =>
    summary(
      checkMission(of, {
        files: { 'status.json': typeof status === 'string' ? status : JSON.stringify(status) },
      }),
    );

  it.each([
    [{}, []],
    [
      {
        mission_number: 7,
        materialized_at: 'then',
        work_packages: { WP01: { lane: 'claimed' }, WP09: { lane: 'uninitialized' } },
      },
      [],
    ],
    [{ event_count: 1 }, ['warning status-behind']],
    [{ last_event_id: null }, ['warning status-behind']],
    [{ work_packages: { WP01: { lane: 'planned' } } }, ['error status-lanes-differ']],
    [
      { work_packages: { ...right.work_packages, WP02: { lane: 'done' } } },
      ['error status-lanes-differ'],
    ],
    [{ work_packages: { WP01: { lane: 'nowhere' } } }, ['error status-lanes-differ']],
    [{ work_packages: null }, ['error status-lanes-differ']],
  ])('is compared by meaning: %j', (change, expected) => {
    expect(check({ ...right, ...change })).toEqual(expected);
  });

  it('says so when a file is given as bytes', () => {
    const files = { 'tasks.md': Buffer.from('# Tasks') };
    expect(summary(checkMission(mission, { files }))).toEqual(['error input-not-text']);
  });

  it('passes under either rule set', () => {
    const skewed = withRows(
      move(5, 'WP01', 'planned', 'claimed'),
      move(6, 'WP01', 'in_progress', 'for_review'),
    );
    const texts = [1, 2].map((version) => must(renderStatusJson(skewed.log, { version })));
    expect(texts.map((text) => JSON.parse(text).work_packages.WP01.lane)).toEqual([
      'for_review',
      'claimed',
    ]);
    expect(texts.flatMap((text) => check(text, skewed))).toEqual(
      Array(2).fill('warning row-set-aside'),
    );
  });

  it('reports a file that is broken, missing or alone', () => {
    expect(check('<<<<<<< HEAD\n{}')).toEqual(['error status-invalid']);
    expect(summary(checkMission(mission, { files: {} }))).toEqual(['warning status-missing']);
    expect(check(right, missionFrom({}))).toEqual(['warning log-missing']);
    expect(check({ work_packages: {} }, missionFrom({}))).toEqual([]);
  });
});

describe('the plan', () => {
  const broken = [
    { id: 'WP01', lane: 'planned', deps: ['WP02'] },
    { id: 'WP02', lane: 'planned', deps: ['WP01'] },
    { id: 'WP03', lane: 'canceled', deps: ['WP09'] },
  ];
  const files = { 'tasks/WP04-part.md': '---\ndependencies: [\n---\n', 'lanes.json': '[]' };

  it('makes an error of what stops open work, and a warning of the rest', () => {
    expect(summary(checkMission(missionOf(broken, files)))).toEqual([
      'error frontmatter-invalid-yaml',
      'error lanes-invalid',
      'error dependency-cycle',
      'error dependency-cycle',
      'warning unknown-dependency',
    ]);
    const merged = missionFrom({ ...missionFiles(broken, { merged_at: '2026-06-01' }), ...files });
    expect(checkMission(merged).map(({ severity }) => severity)).toEqual(Array(5).fill('warning'));
  });

  it.each([
    ['**Dependencies**: WP01, WP03 (the schema)', 1],
    ['- Depends on WP03.', 1],
    ['Dependencies: none', 1],
    ['### Dependencies\n\n- WP01\n- Depends on **WP03**\n- A spade', 1],
    ['### Dependencies\n- WP01 (first)\n\n---\n- WP03', 0],
    ['### Dependencies\n- Whatever WP01 makes\n- Depends on WP03', 0],
    ['### Dependencies', 0],
    ['**Dependencies**:', 0],
    ['Dependencies: WP03,\nWP01', 0],
    ['- Depends on WP03\n- Depends on WP01', 0],
    ['The roof\ndepends on WP03, in the end.', 0],
    ['**Dependencies**: WP01–03', 0],
    ['```\nDependencies: none\n```', 0],
  ])('compares tasks.md where it is clear: %j', (text, count) => {
    const mission = missionOf([{ id: 'WP02', deps: ['WP01'] }]);
    const findings = checkMission(mission, { files: { 'tasks.md': `## WP02\n${text}` } });
    expect(findings.filter(({ code }) => code === 'tasks-dependencies-differ')).toHaveLength(count);
  });

  it('wants the branches of work under way only', () => {
    const lanes = ['a', 'b'].map((id, index) => ({
      lane_id: `lane-${id}`,
      wp_ids: [`WP0${index + 1}`],
    }));
    const mission = missionOf(
      [
        { id: 'WP01', lane: 'in_progress' },
        { id: 'WP02', lane: 'planned' },
      ],
      { 'lanes.json': JSON.stringify({ lanes }) },
    );
    const missing = (branches) =>
      checkMission(mission, { branches }).filter(({ code }) => code === 'branch-missing');
    expect(missing([]).map(({ message }) => message.split(' ').at(-1))).toEqual([
      'kitty/mission-001-demo-lane-a.',
      'kitty/mission-001-demo.',
    ]);
    expect(missing(['kitty/mission-001-demo-lane-a', 'kitty/mission-001-demo'])).toEqual([]);
  });
});
