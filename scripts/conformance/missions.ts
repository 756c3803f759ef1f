import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import {
  parseEventLog,
  parseWPMetadata,
  progressOf,
  reduceLog,
  renderStatusJson,
  resolveAgent,
} from 'worklanes';
import { fromAssignment } from 'worklanes/legacy';
import { readProject } from 'worklanes/node';
import { assemble, exercise } from '../../examples/migration/application.js';
import { must } from '../support/results.js';
import type { Tally } from './tally.js';

export async function checkMissions(tally: Tally): Promise<void> {
  const project = must(await readProject(join(tally.corpus, 'spec-kitty')));
  const missions = new Map(project.missions.map((mission) => [mission.folder, mission]));
  const fileOf = (folder: string, name: string) => `spec-kitty/kitty-specs/${folder}/${name}`;
  const logText = (folder: string) => {
    const file = fileOf(folder, 'status.events.jsonl');
    return existsSync(join(tally.corpus, file)) ? tally.text(file) : '';
  };
  const logOf = (folder: string) => must(parseEventLog(logText(folder)));

  tally.check('projects with no unreadable mission', [['spec-kitty', project.diagnostics, []]]);
  tally.check(
    'status.json, byte for byte',
    readdirSync(join(tally.corpus, 'expected/status')).map((name) => {
      const folder = name.replace('.status.json', '');
      const meta: unknown = JSON.parse(tally.text(fileOf(folder, 'meta.json')));
      return [
        folder,
        must(renderStatusJson(logOf(folder), { meta, version: 1 })),
        tally.text(`expected/status/${name}`),
      ];
    }),
  );
  tally.check(
    'lanes',
    tally.expected<Record<string, string>>('lanes').flatMap(([folder, lanes]) =>
      Object.entries(lanes).map(([wpId, lane]) => {
        const wp = missions.get(folder)?.workPackages.find(({ id }) => id === wpId);
        return [
          `${folder} ${wpId}`,
          wp?.laneSource === 'log' ? wp.lane : wp?.status?.lane,
          lane,
        ] as const;
      }),
    ),
  );
  tally.check(
    'weighted progress',
    tally.expected<number>('progress').map(([folder, percent]) => {
      const { weightedPercent } = progressOf(
        reduceLog(logOf(folder), { rules: 'chronological' }).workPackages,
      );
      return [
        folder,
        Math.abs(weightedPercent - percent) < 1e-4 ? percent : weightedPercent,
        percent,
      ];
    }),
  );
  tally.check(
    'mission identities',
    tally.expected('missions').map(([file, identity]) => {
      const { slug, number, type, id } = missions.get(file.split('/')[1] ?? '') ?? {};
      return [
        file,
        { mission_slug: slug, mission_number: number, mission_type: type ?? '', mission_id: id },
        identity,
      ];
    }),
  );
  tally.check(
    'work package files, alone and on the board',
    tally.expected('wp-files').map(([file, expected]) => {
      const onBoard = missions
        .get(file.split('/')[1] ?? '')
        ?.workPackages.find((wp) => wp.file && file.endsWith(wp.file))?.metadata;
      const summaries = [must(parseWPMetadata(tally.text(`spec-kitty/${file}`))), onBoard].map(
        (wp) =>
          wp && {
            id: wp.id,
            title: wp.title,
            dependencies: wp.dependencies,
            agent: fromAssignment(must(resolveAgent(wp))),
          },
      );
      return [file, summaries, [expected, expected]];
    }),
  );
  tally.check(
    'missions on which the consumers agree in shadow',
    project.missions.map((mission) => {
      const mismatches: unknown[] = [];
      exercise(
        assemble(
          () => 'shadow',
          (...mismatch) => mismatches.push(mismatch),
        ),
        mission,
        logText(mission.folder),
      );
      return [mission.folder, mismatches, []];
    }),
  );
}
