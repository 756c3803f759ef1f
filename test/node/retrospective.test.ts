import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { expect, it } from 'vitest';
import { retrospectiveJson } from 'worklanes';
import {
  createRetrospective,
  moveWorkPackage,
  readMission,
  readRetrospective,
  rejectReview,
} from 'worklanes/node';
import {
  codeOf,
  git,
  logText,
  MISSION_ID,
  MISSION_PATH,
  move,
  must,
  read,
  scratchMission,
  scratchRepository,
  under,
  vectors,
  wpFile,
} from '../support/index.js';

const META = {
  mission_id: MISSION_ID,
  mission_slug: '001-demo',
  mission_number: 1,
  friendly_name: 'Demo',
  mission_type: 'software-dev',
  target_branch: 'main',
};

function projectFor({
  meta_overrides,
  files,
  lanes,
  second_mission: second,
  existing_record: record,
}) {
  const log =
    lanes === 'corrupt'
      ? '{'
      : lanes &&
        logText(Object.entries(lanes).map(([id, lane], index) => move(index, id, 'genesis', lane)));
  return scratchRepository({
    ...under(MISSION_PATH, {
      'meta.json': JSON.stringify({ ...META, ...meta_overrides }),
      ...Object.fromEntries(files.map((file) => [file, wpFile({ id: /WP\d+/.exec(file)?.[0] })])),
      ...(log !== null && { 'status.events.jsonl': log }),
    }),
    ...(second && {
      [`kitty-specs/${second.directory}/meta.json`]: JSON.stringify({
        mission_id: second.mission_id,
      }),
    }),
    ...(record && { [record.path]: record.text }),
  });
}

/** Turns a vector's placeholders into matchers. */
const matching = (expected, root) =>
  JSON.parse(JSON.stringify(expected).replaceAll('<root>', root), (_, value) =>
    value === '<now>' || value === '<text>' ? expect.any(String) : value,
  );

const CORRECTED = {
  // The reply has the usual envelope.
  'create-not-allowed': {
    exit_code: 1,
    json: { status: 'error', outcome: 'retrospective_record_missing', next_action: '<text>' },
  },
  // A canceled work package leaves nothing unfinished.
  'one-canceled': { exit_code: 0, json: { outcome: 'retrospective_record_created' } },
  // A work package without a lane is not finished.
  'wp-without-events': {
    exit_code: 0,
    json: {
      outcome: 'insufficient_mission_artifacts',
      missing: ['WP02 approved or done (it is genesis)'],
    },
  },
};

it.each(vectors('retrospective'))('$name', async (vector) => {
  const root = projectFor(vector);
  const run = async () =>
    must(
      await (vector.allow_create ? createRetrospective : readRetrospective)(root, vector.handle),
    );
  if (vector.runs === 2) await run();
  const { exitCode, json } = retrospectiveJson(await run(), new Date());
  const expected = matching(CORRECTED[vector.name] ?? vector.expected, root);
  expect({ exit_code: exitCode, json }).toMatchObject({
    exit_code: expected.exit_code,
    json: expected.json,
  });
  if (json.outcome === 'insufficient_mission_artifacts') expect(json.missing).not.toEqual([]);
  const file = join(root, MISSION_PATH, 'retrospective.yaml');
  expect(existsSync(file)).toBe(
    expected.record !== undefined || json.outcome === 'retrospective_record_created',
  );
  if (!expected.record) return;
  // The record takes its identity from meta.json, and names this library as its writer.
  const provenance = { ...expected.record.provenance, command: 'createRetrospective' };
  expect(load(read(file))).toEqual({
    ...expected.record,
    ...META,
    ...vector.meta_overrides,
    provenance,
    generator_version: 'worklanes',
  });
  expect(git(root, 'status', '--porcelain')).toBe('');
});

it('creates one record when asked twice at once, and leaves the log readable', async () => {
  const { root, directory, log } = scratchMission([{ id: 'WP01', lane: 'done' }]);
  expect(codeOf(await createRetrospective(root, 'demo', { author: { kind: 'robot' } }))).toBe(
    'invalid-request',
  );
  const outcomes = await Promise.all([
    createRetrospective(root, 'demo'),
    createRetrospective(root, 'demo'),
  ]);
  expect(outcomes.map((outcome) => must(outcome).kind).sort()).toEqual(['created', 'found']);
  expect(read(log).match(/RetrospectiveCaptured/g)).toHaveLength(1);
  expect(must(await readMission(directory)).workPackages[0].lane).toBe('done');
});

it('calls a record of another shape malformed, and keeps it', async () => {
  const { root, directory } = scratchMission([{ id: 'WP01', lane: 'done' }], {
    tree: { [`${MISSION_PATH}/retrospective.yaml`]: 'notes: mine\n' },
  });
  expect(must(await createRetrospective(root, 'demo'))).toMatchObject({
    kind: 'malformed',
    detail: expect.stringContaining('schema_version'),
  });
  expect(read(join(directory, 'retrospective.yaml'))).toBe('notes: mine\n');
});

it('names a broken meta.json rather than miss its mission', async () => {
  const { root } = scratchMission([], { tree: { [`${MISSION_PATH}/meta.json`]: '{' } });
  expect(codeOf(await readRetrospective(root, '001-demo'))).toBe('meta-unreadable');
});

it('commits the review files of earlier rows along with them', async () => {
  const { root, directory } = scratchMission([{ id: 'WP01', lane: 'in_review' }]);
  const uncommitted = { wpId: 'WP01', commit: false };
  must(await rejectReview(directory, { ...uncommitted, reviewer: 'rev', feedback: 'Fix it.' }));
  must(
    await moveWorkPackage(directory, {
      ...uncommitted,
      to: 'done',
      actor: 'ann',
      force: true,
      reason: 'Fixed.',
    }),
  );
  expect(must(await createRetrospective(root, 'demo')).kind).toBe('created');
  expect(git(root, 'status', '--porcelain')).toBe('');
});
