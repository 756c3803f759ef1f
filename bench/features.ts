import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { Linter } from 'eslint';
import * as core from 'worklanes';
import worklanes from 'worklanes/eslint';
import * as legacy from 'worklanes/legacy';
import * as node from 'worklanes/node';
import { applyDeltas, parseDeltas, parseSpec, parseTasks } from 'worklanes/openspec';
import { leaseText, scratchTasks } from '../scripts/support/leases.js';
import { must } from '../scripts/support/results.js';
import {
  eventId,
  logText,
  missionFiles,
  move,
  note,
  timeAt,
  type WPSketch,
} from '../scripts/support/rows.js';
import {
  git,
  MISSION_PATH,
  scratch,
  scratchMission,
  scratchRepository,
  under,
  type Tree,
} from '../scripts/support/scratch.js';
import { chain, generatedProject, lifeRows, wpIds } from './inputs.js';
import { deltaText, openSpecRoot, specText, tasksText } from './openspec.js';
import { duration, measure, row, table, type Work } from './measure.js';

const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));
const treeOf = (count: number, make: (index: number) => [string, string]): Tree =>
  Object.fromEntries(times(count, make));

const missionOf = (wps: WPSketch[]) =>
  must(core.buildMission({ directory: MISSION_PATH, files: missionFiles(wps) }));
const replayOf = (text: string) => () => core.reduceLog(must(core.parseEventLog(text)));

const decision = (decide: (mission: core.Mission) => unknown) => (size: number) => {
  const mission = missionOf(chain(size));
  return () => decide(mission);
};

function missionWithRows(rows: number) {
  return scratchMission([{ id: 'WP01' }], {
    tree: {
      [`${MISSION_PATH}/status.events.jsonl`]: logText(
        lifeRows(Math.min(50, rows / 10)).concat(
          times(rows - 500, (index) =>
            move(1000 + index, `WP0${1 + (index % 9)}`, 'done', 'done', {
              force: true,
              reason: 'Again.',
            }),
          ),
        ),
      ),
    },
  }).directory;
}

const write = (commit: boolean) => (rows: number) => {
  const directory = missionWithRows(rows);
  return () =>
    node.moveWorkPackage(directory, {
      wpId: 'WP01',
      to: core.Lane.Done,
      actor: 'ann',
      force: true,
      reason: 'Again.',
      commit,
    });
};

const cycleText = (cycle: number, lines = 40) =>
  `---\ncycle_number: ${cycle}\nwp_id: WP01\nmission_slug: 001-demo\nreviewer_agent: rev\nreviewed_at: '2026-01-01T00:00:00Z'\n---\n\n${'One more thing to mend.\n'.repeat(lines)}`;

const cyclesTree = (count: number) =>
  treeOf(count, (index) => [
    `${MISSION_PATH}/tasks/WP01-part/review-cycle-${index + 1}.md`,
    cycleText(index + 1),
  ]);

const profileText = (index: number) =>
  `profile-id: agent-${index}\nname: Agent\nroles: [implementer, reviewer]\npurpose: Works\n${index % 5 ? `specializes-from: agent-${index - 1}\n` : ''}` +
  `specialization:\n  primary-focus: Code\ncapabilities: [c${index}]\nspecialization-context:\n  languages: [python, go]\n  file-patterns: ["src/**/*.{py,go}", "p${index}/*"]\n`;

const profilesRoot = (count: number) =>
  scratch(
    under(
      '.kittify/profiles',
      treeOf(count, (index) => [`${index}.agent.yaml`, profileText(index)]),
    ),
  );

const tasksRoot = (count: number) =>
  scratchTasks(
    Object.fromEntries(
      times(count, (index) => [
        `T-${index}`,
        { frontmatter: 'status: open/ready', lease: leaseText('working') },
      ]),
    ),
  );

type Feature = readonly [
  label: string,
  unit: string,
  sizes: readonly [number, number],
  prepare: (size: number) => Work | Promise<Work>,
];

const FEATURES: readonly Feature[] = [
  ['Replay', 'rows', [10_000, 100_000], (rows) => replayOf(logText(lifeRows(rows / 10)))],
  [
    'Replay, one timestamp',
    'rows',
    [10_000, 100_000],
    (rows) =>
      replayOf(
        logText(
          times(rows, (index) =>
            move(
              (index * 7919) % rows,
              'WP01',
              index % 2 ? 'in_review' : 'approved',
              index % 3 ? 'planned' : 'approved',
              { at: timeAt(0) },
            ),
          ),
        ),
      ),
  ],
  [
    'Replay, notes on one WP',
    'rows',
    [10_000, 100_000],
    (rows) =>
      replayOf(logText(times(rows, (index) => note(index, 'WP01', { note: `Note ${index}` })))),
  ],
  [
    'Replay, tracker references on one WP',
    'rows',
    [10_000, 100_000],
    (rows) =>
      replayOf(
        logText(times(rows, (index) => note(index, 'WP01', { tracker_refs: [`#${index}`] }))),
      ),
  ],
  [
    'Legacy `getAllWpLanes`',
    'rows',
    [500, 100_000],
    (rows) => legacy.getAllWpLanes.bind(null, logText(lifeRows(rows / 10))),
  ],
  [
    '`renderStatusJson`',
    'rows',
    [500, 100_000],
    (rows) =>
      core.renderStatusJson.bind(null, must(core.parseEventLog(logText(lifeRows(rows / 10)))), {
        version: 2,
      }),
  ],
  [
    '`historyOf` for every WP',
    'rows',
    [500, 100_000],
    (rows) => {
      const log = must(core.parseEventLog(logText(lifeRows(rows / 10))));
      const ids = wpIds(rows / 10);
      return () => {
        // New lists, so that no round finds the index of the one before.
        const [transitions, annotations] = [[...log.transitions], [...log.annotations]];
        return ids.map((id) => core.historyOf({ ...log, transitions, annotations }, id));
      };
    },
  ],
  [
    '`mergeEventLogs`',
    'rows',
    [500, 100_000],
    (rows) => {
      const all = lifeRows(rows / 10);
      const without = (rest: number) => logText(all.filter((_, index) => index % 10 !== rest));
      return core.mergeEventLogs.bind(null, [without(1), without(2)]);
    },
  ],
  [
    '`checkProject`',
    'missions',
    [10, 1000],
    (missions) => node.checkProject.bind(null, generatedProject(missions), {}),
  ],
  [
    '`checkProject` with `since`',
    'missions',
    [10, 1000],
    (missions) => {
      const root = scratchRepository({});
      cpSync(generatedProject(missions), root, { recursive: true });
      git(root, 'add', '--all');
      git(root, 'commit', '--quiet', '--message=Plan');
      return () => node.checkProject(root, { since: 'HEAD' });
    },
  ],
  [
    '`repairMission` of a conflict, with its commit',
    'rows',
    [500, 50_000],
    (rows) => {
      const directory = missionWithRows(rows);
      let index = 1e6;
      const side = () => logText([note(index++, 'WP01', { note: 'Mine.' })]);
      return () => {
        appendFileSync(
          join(directory, 'status.events.jsonl'),
          `<<<<<<< a\n${side()}=======\n${side()}>>>>>>> b\n`,
        );
        return node.repairMission(directory);
      };
    },
  ],
  [
    '`readProject`',
    'missions',
    [400, 4000],
    (missions) => node.readProject.bind(null, generatedProject(missions), {}),
  ],
  [
    '`buildMission`',
    'WPs',
    [10, 10_000],
    (size) =>
      core.buildMission.bind(null, { directory: MISSION_PATH, files: missionFiles(chain(size)) }),
  ],
  ['`boardOf`', 'WPs', [10, 10_000], decision(core.boardOf)],
  ['`nextStep`', 'WPs', [10, 10_000], decision(core.nextStep)],
  ['`dependencyGraphOf`, one chain', 'WPs', [10, 10_000], decision(core.dependencyGraphOf)],
  ['`mergeReadinessOf`', 'WPs', [10, 10_000], decision(core.mergeReadinessOf)],
  [
    'Control: one `Map` of the WPs',
    'WPs',
    [10, 10_000],
    decision(({ workPackages }) => new Map(workPackages.map((wp) => [wp.id, wp]))),
  ],
  ['`checkMission`', 'WPs', [10, 10_000], decision((mission) => core.checkMission(mission))],
  ['`overviewOf`', 'WPs', [10, 10_000], decision(core.overviewOf)],
  [
    '`flowOf`',
    'WPs',
    [10, 10_000],
    decision((mission) => core.flowOf(mission, { now: timeAt(1e6) })),
  ],
  [
    '`changesBetween`',
    'WPs',
    [10, 10_000],
    (size) => {
      const [before, after] = [missionOf(chain(size)), missionOf(chain(size + 2))];
      return () => core.changesBetween(before, after);
    },
  ],
  [
    '`reviewAlertsOf`',
    'WPs',
    [10, 10_000],
    decision((mission) => core.reviewAlertsOf(mission, { now: timeAt(0) })),
  ],
  [
    '`planWrite`, seeding',
    'WPs',
    [10, 10_000],
    (size) => {
      let index = 0;
      return core.planWrite.bind(
        null,
        missionOf(wpIds(size).map((id) => ({ id }))),
        { kind: 'seed', actor: 'ann' },
        { now: timeAt(0), nextId: () => eventId(index++) },
      );
    },
  ],
  ['`moveWorkPackage`, no commit', 'rows', [500, 50_000], write(false)],
  ['`moveWorkPackage` with its commit', 'rows', [500, 50_000], write(true)],
  [
    '`parseReviewCycle`',
    'lines',
    [40, 40_000],
    (lines) => core.parseReviewCycle.bind(null, cycleText(1, lines)),
  ],
  [
    '`listReviewCycles`',
    'cycles',
    [5, 1000],
    (count) =>
      node.listReviewCycles.bind(null, join(scratch(cyclesTree(count)), MISSION_PATH), 'WP01'),
  ],
  [
    '`rejectReview` with its commit',
    'cycles',
    [5, 1000],
    (count) => {
      const ids = wpIds(200);
      const { directory } = scratchMission(
        ids.map((id) => ({ id, lane: 'in_review' })),
        { tree: cyclesTree(count) },
      );
      return () =>
        node.rejectReview(directory, {
          wpId: ids.shift() ?? '',
          reviewer: 'rev',
          feedback: 'Mend it.',
        });
    },
  ],
  [
    '`readRetrospective` by folder',
    'missions',
    [10, 1000],
    (missions) => node.readRetrospective.bind(null, generatedProject(missions), 'mission-7'),
  ],
  [
    '`readRetrospective` by id',
    'missions',
    [10, 1000],
    async (missions) => {
      const root = generatedProject(missions);
      const { id } = must(await node.readMission(join(root, 'kitty-specs/mission-7')));
      return () => node.readRetrospective(root, id ?? '');
    },
  ],
  [
    '`changesBetween` two reads of a project',
    'missions',
    [10, 1000],
    async (missions) => {
      const read = node.readProject.bind(null, generatedProject(missions), {});
      const [before, after] = [must(await read()), must(await read())];
      return () => core.changesBetween(before, after);
    },
  ],
  [
    '`loadProfiles`',
    'profiles',
    [25, 2500],
    (count) => node.loadProfiles.bind(null, profilesRoot(count), {}),
  ],
  [
    '`rankProfiles`',
    'profiles',
    [25, 2500],
    async (count) =>
      core.rankProfiles.bind(null, must(await node.loadProfiles(profilesRoot(count))), {
        requiredRole: 'reviewer',
        language: 'go',
        filePaths: ['docs/a.md'],
      }),
  ],
  [
    '`readOpenSpecBoard`',
    'changes',
    [20, 2000],
    (count) => node.readOpenSpecBoard.bind(null, openSpecRoot(count)),
  ],
  [
    '`checkOpenSpec`',
    'changes',
    [20, 2000],
    (count) => node.checkOpenSpec.bind(null, openSpecRoot(count)),
  ],
  [
    '`readChange`',
    'changes',
    [20, 2000],
    (count) => node.readChange.bind(null, openSpecRoot(count), 'change-1'),
  ],
  ['`parseTasks`', 'tasks', [30, 30_000], (count) => parseTasks.bind(null, tasksText(count))],
  [
    '`parseSpec`, `parseDeltas` and `applyDeltas`',
    'requirements',
    [10, 10_000],
    (count) => {
      const [spec, deltas] = [specText(count), deltaText('New', count)];
      return () => applyDeltas(must(parseSpec(spec)), must(parseDeltas(deltas)));
    },
  ],
  [
    '`setTaskDone`',
    'tasks',
    [30, 30_000],
    (count) => {
      const root = scratch({ 'openspec/changes/c/tasks.md': tasksText(count) });
      const task = { file: 'tasks.md', line: 3, text: '1.0 Do the next part' };
      let isDone = true;
      return () => node.setTaskDone(root, 'c', { ...task, isDone: (isDone = !isDone) });
    },
  ],
  [
    '`probeTask`',
    'tasks',
    [10, 1000],
    (count) => node.probeTask.bind(null, tasksRoot(count), 'T-1', { openPullRequests: {} }),
  ],
  [
    '`listInFlight`',
    'tasks',
    [10, 1000],
    (count) => node.listInFlight.bind(null, tasksRoot(count), { openPullRequests: {} }),
  ],
  [
    '`strangle`, in shadow',
    'items',
    [10, 10_000],
    (count) => {
      const list = () => times(count, (id) => ({ id }));
      return legacy.strangle({ old: list, new: list, mode: 'shadow', onMismatch: console.error });
    },
  ],
  [
    '`no-raw-lane`, with fixes',
    'findings',
    [10, 2000],
    (count) => {
      const code = times(
        count,
        (index) => `export const is${index} = (wp) => wp.lane === 'done';\n`,
      ).join('');
      return () => new Linter().verifyAndFix(code, [worklanes.configs.recommended]);
    },
  ],
];

export async function benchFeatures(): Promise<void> {
  table('Features', 'Work', 'Small', 'Large', 'Large against a tenth of it');
  for (const [label, unit, [small, large], prepare] of FEATURES) {
    const results = new Map<number, number>();
    for (const size of new Set([small, large / 10, large]))
      results.set(size, (await measure([await prepare(size)], 500))[0] ?? NaN);
    const cell = (size: number) =>
      `${size.toLocaleString('en')} ${unit}: ${duration(results.get(size) ?? NaN)}`;
    row(
      label,
      cell(small),
      cell(large),
      `${((results.get(large) ?? NaN) / (results.get(large / 10) ?? NaN)).toFixed(1)}×`,
    );
  }
}
