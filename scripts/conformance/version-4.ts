import { join } from 'node:path';
import { renderStatusJson } from 'worklanes';
import { readProject } from 'worklanes/node';
import { must } from '../support/results.js';
import type { Tally } from './tally.js';

interface StoredSnapshot {
  readonly schema_version?: number;
  readonly work_packages: Record<string, { lane: string }>;
}

/** Missions that Spec Kitty 4 wrote. Their own `status.json` is the expected result. */
export async function checkVersion4(tally: Tally): Promise<void> {
  const { missions, diagnostics } = must(
    await readProject(join(tally.corpus, 'spec-kitty-4'), { from: 'files' }),
  );
  const stored = missions.map((mission) => {
    const text = tally.text(`spec-kitty-4/kitty-specs/${mission.folder}/status.json`);
    return { mission, text, snapshot: JSON.parse(text) as StoredSnapshot };
  });
  tally.check('4.x projects with no unreadable mission', [['spec-kitty-4', diagnostics, []]]);
  tally.check(
    '4.x lanes',
    stored.flatMap(({ mission, snapshot }) =>
      Object.entries(snapshot.work_packages).map(
        ([wpId, { lane }]) =>
          [
            `${mission.folder} ${wpId}`,
            mission.workPackages.find(({ id }) => id === wpId)?.lane,
            lane,
          ] as const,
      ),
    ),
  );
  tally.check(
    '4.x status.json version 2, byte for byte',
    stored
      .filter(({ snapshot }) => snapshot.schema_version === 2)
      .map(({ mission: { folder, log, meta }, text }) => [
        folder,
        must(renderStatusJson(log, { meta, version: 2 })),
        text,
      ]),
  );
  tally.check(
    '4.x missions that are merged exactly when meta.json says so',
    missions.map(({ folder, lifecycle, meta }) => [
      folder,
      lifecycle === 'merged',
      'merged_at' in meta,
    ]),
  );
}
