import { join } from 'node:path';
import { flowOf, isDisplayLane, missionAt, reduceLog, type Lane } from 'worklanes';
import { readProject, readWorkPackage } from 'worklanes/node';
import { must } from '../support/results.js';
import type { Tally } from './tally.js';

/** How many figures are known, and their median in minutes. */
function summarise(times: readonly (number | null)[]): [count: number, median: string] {
  const known = times.filter((time) => time !== null).sort((a, b) => a - b);
  const middle = ((known[(known.length - 1) >> 1] ?? NaN) + (known[known.length >> 1] ?? NaN)) / 2;
  return [known.length, (middle / 60_000).toFixed(1)];
}

export async function checkViews(tally: Tally): Promise<void> {
  const { missions } = must(await readProject(join(tally.corpus, 'spec-kitty')));
  const now = new Date();
  const flows = missions.flatMap((mission) => flowOf(mission, { now }).workPackages);
  const rejections = flows.map((flow) => flow.rejections ?? 0).filter((count) => count > 0);
  const passes = flows.map(({ isFirstPass }) => isFirstPass).filter((isFirst) => isFirst !== null);
  // The expected figures were computed by a model, from the definitions alone.
  tally.check('flow figures', [
    ['lead time', summarise(flows.map(({ leadTimeMs }) => leadTimeMs)), [460, '97.3']],
    ['cycle time', summarise(flows.map(({ cycleTimeMs }) => cycleTimeMs)), [464, '25.1']],
    // The model counted 72 on 64 work packages, six of them withdrawals or unblockings.
    ['rejections', [rejections.reduce((a, b) => a + b), rejections.length], [66, 58]],
    ['first-pass approval', [passes.filter(Boolean).length, passes.length], [451, 509]],
  ]);
  tally.check(
    'past boards that equal a replay of the rows until then',
    missions.flatMap((mission) => {
      const { transitions } = mission.log;
      const time = transitions[transitions.length >> 1]?.instant;
      if (time === undefined) return [];
      const rows = transitions.filter(({ instant }) => instant <= time);
      const lanesOf = (all: readonly { id: string; lane: Lane }[]) =>
        Object.fromEntries(
          all.filter(({ lane }) => isDisplayLane(lane)).map(({ id, lane }) => [id, lane]),
        );
      const replayed = reduceLog({ ...mission.log, transitions: rows }).workPackages;
      return [
        [
          mission.folder,
          lanesOf(missionAt(mission, time).workPackages),
          lanesOf(replayed),
        ] as const,
      ];
    }),
  );

  const details = [];
  for (const { directory, workPackages } of missions)
    for (const { id } of workPackages) details.push(must(await readWorkPackage(directory, id)));
  const share = <T>(items: readonly T[], test: (item: T) => unknown) =>
    `${items.filter(test).length} of ${items.length}`;
  console.log(
    `             subtasks with a title: ${share(
      details.flatMap(({ subtasks }) => subtasks),
      ({ title }) => title,
    )};`,
    `work packages with an implementer: ${share(details, ({ implementer }) => implementer)},`,
    `with a reviewer: ${share(details, ({ reviewer }) => reviewer)}`,
  );
}
