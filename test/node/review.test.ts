import { existsSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { planRejection } from 'worklanes';
import {
  annotateWorkPackage,
  listReviewCycles,
  moveWorkPackage,
  readFeedback,
  readMission,
  rejectReview,
  resolveReviewReference,
} from 'worklanes/node';
import {
  camelKeys,
  codeOf,
  codesOf,
  copyCase,
  git,
  logText,
  MISSION_PATH,
  missionOf,
  move,
  must,
  read,
  scratch,
} from '../support/index.js';
import {
  scratchMission,
  scratchRepository,
  stamps,
  under,
  vectorFile,
  vectors,
  wpFile,
  writeTree,
} from '../support/index.js';

const pointerTree = (extra = {}) =>
  writeTree(scratchRepository({}), { ...vectorFile('pointer-tree'), ...extra });
const reject = (directory, extra = {}) =>
  rejectReview(directory, { wpId: 'WP01', reviewer: 'rev', feedback: 'Fix it.\n', ...extra });
const inReview = (options = {}) =>
  scratchMission([{ id: 'WP01', lane: 'in_review', subtasks: ['T1'] }], options);

describe('resolving', () => {
  const root = pointerTree();

  it.each(vectors('pointer-resolve'))('$name', async ({ pointer, expected }) => {
    const describe = ({ kind, path, diagnostics }) => ({
      kind,
      path: path && relative(root, path),
      warnings: codesOf(diagnostics),
    });
    expect(
      (await resolveReviewReference(root, pointer)).match(describe, ({ code }) => ({
        error: code,
      })),
    ).toEqual(expected);
  });

  it('never leaves the repository', async () => {
    const secret = join(scratch({ secret: 'x' }), 'secret');
    symlinkSync(secret, join(root, 'link'));
    for (const reference of [secret, relative(root, secret), 'link', '~/.profile']) {
      expect(must(await resolveReviewReference(root, reference))).toMatchObject({
        path: null,
        diagnostics: [{ code: 'path-outside-repository' }],
      });
    }
  });

  it('warns of an old pointer that leads nowhere', async () => {
    const project = copyCase('legacy-pointer');
    const { log } = must(await readMission(join(project, 'kitty-specs/001-lantern')));
    expect(
      must(await resolveReviewReference(project, log.transitions.at(-1).reviewRef)),
    ).toMatchObject({
      kind: 'legacy',
      path: null,
      diagnostics: [{ code: 'pointer-legacy-malformed' }],
    });
  });
});

describe('fix mode', () => {
  it.each(vectors('fix-mode'))('$name', async ({ events, expected }) => {
    const rows = events.map(({ to_lane, ...extra }, index) =>
      move(index, 'WP01', 'planned', to_lane, { force: true, ...extra }),
    );
    const root = pointerTree(
      under(MISSION_PATH, {
        'status.events.jsonl': logText(rows),
        'tasks/WP01-x.md': wpFile({ id: 'WP01' }),
      }),
    );
    const result = await readFeedback(join(root, MISSION_PATH), 'WP01');
    if (expected.error) return expect(codeOf(result)).toBe(expected.error);
    if (!expected.fix_mode) return expect(must(result)).toBeNull();
    const { reference, path, review } = must(result);
    expect([reference, relative(root, path)]).toEqual([expected.reference, expected.path]);
    expect(basename(review.file)).toBe(
      reference.startsWith('review-cycle') ? basename(path) : 'review-cycle-6.md',
    );
  });

  it('never gives an older review when a later rejection names other feedback', async () => {
    const { directory } = inReview();
    must(await reject(directory));
    const request = { wpId: 'WP01', actor: 'rev' };
    must(
      await moveWorkPackage(directory, {
        ...request,
        to: 'in_review',
        force: true,
        reason: 'Again.',
      }),
    );
    must(
      await moveWorkPackage(directory, {
        ...request,
        to: 'planned',
        reviewResult: { reviewer: 'rev', verdict: 'changes_requested', reference: 'PR 5' },
      }),
    );
    expect(codeOf(await readFeedback(directory, 'WP01'))).toBe('review-feedback-unresolved');
  });

  it('is off for free text with no review file, and refuses an unknown work package', async () => {
    const { directory } = scratchMission([{ id: 'WP01', lane: 'approved' }]);
    must(
      await moveWorkPackage(directory, {
        wpId: 'WP01',
        to: 'planned',
        actor: 'ann',
        reviewRef: 'see the pull request',
      }),
    );
    expect(must(await readFeedback(directory, 'WP01'))).toBeNull();
    expect(codeOf(await readFeedback(directory, 'WP02'))).toBe('wp-not-found');
  });
});

describe('listing', () => {
  const list = async (name) =>
    must(await listReviewCycles(join(copyCase(name), 'kitty-specs/001-lantern'), 'WP01'));

  it('keeps the number and the body of a file without a header', async () => {
    expect(await list('review-without-header')).toMatchObject([
      {
        cycleNumber: 1,
        cycle: null,
        body: expect.stringMatching(/\w/),
        diagnostics: [{ code: 'frontmatter-missing' }],
      },
    ]);
  });

  it('points out a review that wraps a review', async () => {
    expect(await list('review-wraps-review')).toMatchObject([
      { diagnostics: [] },
      { cycle: { cycleNumber: 2 }, diagnostics: [{ code: 'review-nested-header' }] },
    ]);
  });

  it.each(vectors('review-numbering'))(
    'puts the latest last: $name',
    async ({ files, expected }) => {
      const directory = scratch({
        'tasks/WP01-x.md': '',
        'tasks/WP010/review-cycle-99.md': '',
        ...under(
          'tasks/WP01-x',
          Object.fromEntries(files.map((name) => [name, Buffer.from([0xe9])])),
        ),
      });
      const cycles = must(await listReviewCycles(directory, 'WP01'));
      expect(cycles.map(({ file }) => basename(file)).at(-1) ?? null).toBe(expected.latest);
      for (const { diagnostics } of cycles) expect(codesOf(diagnostics)).toEqual(['file-not-utf8']);
    },
  );
});

describe('rejectReview', () => {
  it.each(vectors('review-reject'))(
    '$name',
    async ({ existing, feedback_path, feedback, args, expected }) => {
      const folder = `${MISSION_PATH}/tasks/${args.wp_slug}`;
      const root = scratchRepository({
        [`${folder}.md`]: wpFile({ id: 'WP01' }),
        [`${MISSION_PATH}/status.events.jsonl`]: logText([move(1, 'WP01', 'genesis', 'in_review')]),
        ...under(folder, existing),
        ...(feedback && { [feedback_path]: feedback }),
      });
      const result = await reject(join(root, MISSION_PATH), {
        reviewer: args.reviewer_agent,
        feedback,
        affectedFiles: camelKeys(args.affected_files),
      });
      expect(codeOf(result)).toBe(expected.error ?? 'ok');
      expect(existsSync(join(root, folder)) ? readdirSync(join(root, folder)) : []).toEqual(
        expected.files_after,
      );
      if (expected.error) return;
      const { pointer, reviewResult, cycle } = result.value;
      expect({ pointer, reviewResult }).toEqual(
        camelKeys(
          JSON.parse(
            JSON.stringify({
              pointer: expected.pointer,
              reviewResult: expected.review_result,
            }).replace('<root>/', ''),
          ),
        ),
      );
      const text =
        expected.artifact_text?.replace('<now>', cycle.reviewedAt) ??
        expect.stringContaining(feedback);
      expect(read(join(root, reviewResult.feedbackPath))).toEqual(text);
      expect(git(root, 'status', '--porcelain')).toBe('');
    },
  );

  it.each([
    ['in_review', false],
    ['approved', false],
    ['for_review', true],
    ['done', 'not-under-review'],
    ['planned', 'not-under-review'],
  ])('from %s gives %s for force', (lane, outcome) => {
    const plan = planRejection(
      missionOf([{ id: 'WP01', lane }]),
      { wpId: 'WP01', reviewer: 'rev', feedback: 'No.' },
      { ...stamps(), existingFiles: [] },
    );
    expect(
      plan.match(
        ({ rows }) => rows.transitions[0].force,
        ({ code }) => code,
      ),
    ).toBe(outcome);
  });

  it('releases the claim, resets subtasks and clears an override, with text unchanged', async () => {
    const { directory } = inReview();
    const review = { at: 'then', actor: 'arbiter', wpId: 'WP01', reason: 'fine' };
    must(
      await annotateWorkPackage(directory, {
        wpId: 'WP01',
        actor: 'ann',
        delta: { agent: 'ann', subtasks: { T1: 'done' }, review },
      }),
    );
    const text = '--- "a": \'b\'\n---\nverdict: approved\n---';
    must(await reject(directory, { reviewer: text, feedback: text }));
    expect(must(await readFeedback(directory, 'WP01')).review.cycle).toMatchObject({
      reviewerAgent: text,
      body: text,
      verdict: 'rejected',
    });
    expect(must(await readMission(directory)).workPackages).toMatchObject([
      {
        lane: 'planned',
        verdict: 'changes_requested',
        runtimeAgent: null,
        status: { subtasks: { T1: 'planned' }, review: null },
      },
    ]);
  });

  it('works for a migrated id, and a slug unlike the folder', async () => {
    const wpId = '01KN2371WNZX28ME4MN97B67PK';
    const tree = under(MISSION_PATH, {
      'tasks/WP01-a.md': wpFile({ id: wpId }),
      'status.events.jsonl': logText([move(1, wpId, 'genesis', 'in_review')]),
    });
    const { root, directory } = scratchMission([], { meta: { mission_slug: 'renamed' }, tree });
    must(await reject(directory, { wpId }));
    const { path } = must(await readFeedback(directory, wpId));
    expect(
      must(await resolveReviewReference(root, 'review-cycle://renamed/WP01-a/review-cycle-1.md'))
        .path,
    ).toBe(path);
    expect(codeOf(await listReviewCycles(directory, 'unknown'))).toBe('wp-not-found');
  });

  it('leaves nothing after a failed commit, and then succeeds', async () => {
    const { root, directory } = inReview();
    const hook = join(root, '.git/hooks/pre-commit');
    writeFileSync(hook, '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    expect(codeOf(await reject(directory))).toBe('commit-failed');
    expect([git(root, 'status', '--porcelain'), readdirSync(join(directory, 'tasks'))]).toEqual([
      '',
      ['WP01-part.md'],
    ]);
    rmSync(hook);
    expect(must(await reject(directory)).cycle.cycleNumber).toBe(1);
  });

  it.each(['untracked', 'half added'])(
    'commits an artifact that an interrupted write left %s',
    async (state) => {
      const { root, directory } = inReview();
      must(await reject(directory, { commit: false }));
      if (state === 'half added') git(root, 'add', '--intent-to-add', '.');
      must(
        await annotateWorkPackage(directory, {
          wpId: 'WP01',
          actor: 'ann',
          delta: { note: 'Next.' },
        }),
      );
      expect(git(root, 'status', '--porcelain')).toBe('');
    },
  );

  it('writes nothing through a link that leaves the repository, or for an unknown id', async () => {
    const { directory, log } = inReview();
    const [outside, before] = [scratch(), read(log)];
    symlinkSync(outside, join(directory, 'tasks/WP01-part'));
    expect(codeOf(await reject(directory))).toBe('path-outside-repository');
    for (const wpId of ['../x', undefined])
      expect(codeOf(await reject(directory, { wpId }))).toBe('wp-not-found');
    expect([readdirSync(outside), read(log)]).toEqual([[], before]);
  });
});

it('lets a move store only a canonical pointer that resolves', async () => {
  const root = pointerTree(
    under(MISSION_PATH, {
      'status.events.jsonl': logText([move(1, 'WP01', 'genesis', 'approved')]),
    }),
  );
  const sendBack = (reviewRef) =>
    moveWorkPackage(join(root, MISSION_PATH), {
      wpId: 'WP01',
      to: 'planned',
      actor: 'rev',
      reviewRef,
    });
  const pointer = (cycle) => `review-cycle://001-demo/WP01-x/review-cycle-${cycle}.md`;
  expect(codeOf(await sendBack('feedback://001-demo/WP01/a.md'))).toBe('pointer-legacy');
  for (const cycle of [3, 6, 7])
    expect(codeOf(await sendBack(pointer(cycle)))).toBe('pointer-unresolved');
  expect(must(await sendBack(` ${pointer(1)}\n`)).rows.transitions[0].reviewRef).toBe(pointer(1));
  expect(git(root, 'ls-files', '*review-cycle*')).toBe(
    `${MISSION_PATH}/tasks/WP01-x/review-cycle-1.md`,
  );
});
