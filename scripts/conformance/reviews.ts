import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parseReviewCycle } from 'worklanes';
import { readProject, readRetrospective, resolveReviewReference } from 'worklanes/node';
import { must } from '../support/results.js';
import type { Tally } from './tally.js';

type Fields = Record<string, unknown>;

const ARTIFACT_KEYS = [
  'error',
  'field',
  'cycle_number',
  'wp_id',
  'mission_slug',
  'reviewer_agent',
  'reviewed_at',
  'verdict',
  'complete_override',
];

const pick = (fields: Fields, keys: string[]) =>
  Object.fromEntries(
    Object.entries(fields).filter(([key, value]) => keys.includes(key) && value !== undefined),
  );

export async function checkReviews(tally: Tally): Promise<void> {
  const root = join(tally.corpus, 'spec-kitty');
  tally.check(
    'review artifacts',
    tally.expected<Fields & { corrected?: Fields }>('review-cycles').map(([file, recorded]) => {
      const actual = parseReviewCycle(tally.text(`spec-kitty/${file}`)).match<Fields>(
        (cycle) => ({
          cycle_number: cycle.cycleNumber,
          wp_id: cycle.wpId,
          mission_slug: cycle.missionSlug,
          reviewer_agent: cycle.reviewerAgent,
          reviewed_at: cycle.reviewedAt,
          verdict: cycle.verdict,
          complete_override: cycle.override !== null,
        }),
        ({ code, field }) => ({ error: code, field }),
      );
      return [
        file,
        pick(actual, ARTIFACT_KEYS),
        pick(recorded.corrected ?? recorded, ARTIFACT_KEYS),
      ];
    }),
  );

  const references = tally
    .expected<Fields & { corrected?: Fields }>('review-refs')
    .map(async ([reference, recorded]) => {
      const actual = (await resolveReviewReference(root, reference)).match<Fields>(
        ({ kind, path, diagnostics }) => ({
          kind,
          path: path && relative(root, path),
          warnings: diagnostics.map(({ code }) => code),
        }),
        ({ code }) => ({ error: code }),
      );
      // Spec Kitty takes its own older claim marker for a path.
      const expected =
        reference === 'workflow-review-claim'
          ? { ...recorded, kind: 'sentinel' }
          : (recorded.corrected ?? recorded);
      return [reference, actual, pick(expected, ['kind', 'path', 'warnings', 'error'])] as const;
    });
  tally.check('review references', await Promise.all(references));

  const withRecord = must(await readProject(root)).missions.filter(({ directory }) =>
    existsSync(join(directory, 'retrospective.yaml')),
  );
  const records = withRecord.map(
    async ({ folder }) =>
      [folder, must(await readRetrospective(root, folder)).kind, 'found'] as const,
  );
  tally.check('retrospective records', await Promise.all(records));
}
