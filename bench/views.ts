import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildMission, flowOf, missionAt, overviewOf } from 'worklanes';
import { readProject, readWorkPackage, watchProject } from 'worklanes/node';
import { must } from '../scripts/support/results.js';
import { logText, missionFiles, move, timeAt } from '../scripts/support/rows.js';
import { git, MISSION_PATH, scratchMission, under } from '../scripts/support/scratch.js';
import { generatedProject, lifeRows, wpIds } from './inputs.js';
import { duration, measure, row, share, table, verdict } from './measure.js';
import { usualScript } from './usual-script.js';
import { benchIdle, benchWatcher } from './watching.js';

const CHART_POINTS = 50;

const size = (bytes: number) => `${(bytes / 1e6).toPrecision(3)} MB`;

async function benchWatch(missions: number): Promise<void> {
  const root = generatedProject(missions);
  git(root, 'init', '--quiet');
  const name = `\`watchProject\`, ${missions} missions`;
  await benchWatcher({
    name,
    watch: (signal) => watchProject(root, { signal }),
    edit: (turn) => {
      const [from, to] = turn % 2 === 0 ? ['done', 'planned'] : ['planned', 'done'];
      const moved = move(1000 + turn, 'WP01', from, to, { force: true, reason: 'Again.' });
      appendFileSync(join(root, 'kitty-specs/mission-7/status.events.jsonl'), logText([moved]));
    },
    isSeen: ({ changes }) => changes[0]?.kind === 'wp-moved',
    peer: ['the usual script', () => usualScript(root)],
    timesFaster: 50,
  });
  benchIdle(name, 'watchProject', root);
}

async function benchOverviews(root: string, name: string): Promise<void> {
  const project = must(await readProject(root));
  const now = new Date();
  const summarise = () =>
    project.missions.map((mission) => [overviewOf(mission), flowOf(mission, { now })]);
  verdict(
    `\`overviewOf\` and \`flowOf\`, ${name}`,
    '`readProject`',
    await measure([summarise, () => readProject(root)], 4000),
    { atMost: 0.2 },
  );
  const [small = NaN, whole = NaN] = [project.missions.map(overviewOf), project].map((value) =>
    Buffer.byteLength(JSON.stringify(value)),
  );
  row(
    `The overviews' JSON, ${name}`,
    size(small),
    `the project's, ${size(whole)}`,
    ...share((small / whole) * 100, 2),
  );
}

/** A mission whose work packages have ten rows and five subtasks each. */
function filesOf(wpCount: number): Record<string, string> {
  const wps = wpIds(wpCount).map((id, wp) => ({
    id,
    subtasks: [1, 2, 3, 4, 5].map((step) => `T${String(wp * 5 + step).padStart(3, '0')}`),
  }));
  return {
    ...missionFiles(wps),
    'status.events.jsonl': logText(lifeRows(wpCount)),
    'tasks.md': wps
      .flatMap(({ id, subtasks }) => [`## ${id}`, ...subtasks.map((one) => `- [x] ${one} Dig`)])
      .join('\n'),
  };
}

function chart(wpCount: number) {
  const mission = must(buildMission({ directory: MISSION_PATH, files: filesOf(wpCount) }));
  const times = Array.from({ length: CHART_POINTS }, (_, point) =>
    timeAt(Math.floor((point * wpCount * 10) / CHART_POINTS)),
  );
  return () => times.map((time) => overviewOf(missionAt(mission, time)).counts);
}

function detail(wpCount: number) {
  const { directory } = scratchMission([], { tree: under(MISSION_PATH, filesOf(wpCount)) });
  return () => readWorkPackage(directory, 'WP03');
}

export async function benchViews(
  projects: readonly (readonly [name: string, root: string])[],
): Promise<void> {
  table('Targets for views', 'Work', 'worklanes', 'Beside', 'Result', 'Target');
  await benchWatch(400);
  for (const [name, root] of projects) await benchOverviews(root, name);

  table('Views of one mission', 'Work', '6 work packages, 60 rows', '600, with 6,000 rows');
  for (const [label, prepare] of [
    [`\`missionAt\` and its counts, ${CHART_POINTS} points of a chart`, chart],
    ['`readWorkPackage`', detail],
  ] as const)
    row(label, ...(await measure([prepare(6), prepare(600)])).map(duration));
}
