// Prints the board of an OpenSpec project, of a Spec Kitty project, or of one mission.
// Usage: npm run board -- [path]
import { join } from 'node:path';
import { boardOf, columnsOf, overviewOf, type Mission } from 'worklanes';
import { readChange, readMission, readOpenSpecBoard, readProject } from 'worklanes/node';
import type { ChangeDetail } from 'worklanes/openspec';
import { COLUMNS } from './shared/columns.js';
import { targetOf } from './shared/target.js';
import { describeDiagnostic, describeNextStep, LANE_NAMES, remarkOn } from './shared/wording.js';
import { orExit, pathArgument, printable, SAMPLE } from './support.js';

const PHASE_COLUMNS = { todo: 'To do', 'in-progress': 'In progress', done: 'Done' };
const CELL_WIDTH = 40;

const print = (line: string) => console.log(printable(line).trimEnd());

/** Lines up the cells, and cuts all but the last of each row to `CELL_WIDTH`. */
function printTable(rows: readonly (readonly string[])[]): void {
  const fit = (text: string, index: number) => {
    const longest = rows.reduce((most, row) => Math.max(most, row[index]?.length ?? 0), 0);
    const width = Math.min(CELL_WIDTH, longest);
    return text.length > width ? `${text.slice(0, width - 1)}…` : text.padEnd(width);
  };
  for (const row of rows) print(['', ...row.slice(0, -1).map(fit), row.at(-1)].join('  '));
}

function bar(percent: number): string {
  const filled = Math.round(percent / 10);
  return `${'█'.repeat(filled)}${'░'.repeat(10 - filled)} ${percent.toFixed(0).padStart(3)}%`;
}

function remarkOnChange({ change, applyState, archiveBlockers: [blocker] }: ChangeDetail): string {
  if (change.question) return `asks: ${change.question.question}`;
  if (blocker) return `cannot be archived: ${blocker.code}`;
  if (change.column === 'done') return 'can be archived';
  const next = change.artifacts.filter(({ status }) => status === 'ready').map(({ id }) => id);
  return applyState === 'blocked' && next.length > 0 ? `write next: ${next.join(', ')}` : '';
}

function printMission(mission: Mission): void {
  const { progress, ready } = boardOf(mission);
  const count = `${progress.mergeReady} of ${progress.total} approved or done`;
  print(`Spec Kitty mission: ${overviewOf(mission).name}`);
  print(`  ${bar(progress.weightedPercent)}  ${count}`);
  printTable(
    columnsOf(mission.workPackages, COLUMNS).flatMap(({ name, workPackages }) =>
      workPackages.map((wp, index) => {
        const lane = LANE_NAMES[wp.lane];
        const remarks = [lane !== name.toLowerCase() && lane, remarkOn(mission, wp, ready)];
        return [index === 0 ? name : '', wp.id, wp.title, remarks.filter(Boolean).join(', ')];
      }),
    ),
  );
  print(`  Next: ${describeNextStep(mission)}`);
  for (const diagnostic of mission.diagnostics) print(`! ${describeDiagnostic(diagnostic)}`);
}

async function printProject(root: string): Promise<void> {
  const { missions, diagnostics } = orExit(await readProject(root));
  print(`Spec Kitty missions (${missions.length})`);
  printTable(
    missions.map(overviewOf).map(({ folder, progress, lifecycle, diagnosticCount }) => {
      const count = `${progress.mergeReady}/${progress.total}`;
      const warnings = diagnosticCount > 0 ? `, warnings: ${diagnosticCount}` : '';
      return [folder, bar(progress.weightedPercent), count, lifecycle + warnings];
    }),
  );
  for (const { message } of diagnostics) print(`! ${message}`);
  if (diagnostics.length > 0) process.exitCode = 1;
}

async function printChanges(root: string): Promise<void> {
  const { changes, diagnostics } = orExit(await readOpenSpecBoard(root));
  print(`OpenSpec changes (${changes.filter(({ archived }) => archived).length} archived)`);
  const rows: string[][] = [];
  for (const [column, name] of Object.entries(PHASE_COLUMNS)) {
    const cards = changes.filter((change) => change.column === column);
    for (const [index, { id, tasks, completionPercent }] of cards.entries()) {
      const count = `${tasks.completed}/${tasks.total}`;
      const remark = remarkOnChange(orExit(await readChange(root, id)));
      rows.push([index === 0 ? name : '', id, bar(completionPercent), count, remark]);
    }
  }
  printTable(rows);
  for (const { message } of [...diagnostics, ...changes.flatMap((change) => change.diagnostics)])
    print(`! ${message}`);
}

const target = await targetOf(pathArgument(SAMPLE));
if (target.kind === 'mission') printMission(orExit(target.mission));
else {
  const { root, hasChanges, hasMissions } = target;
  if (hasChanges) await printChanges(root);
  if (hasChanges && hasMissions) print('');
  if (root === SAMPLE)
    printMission(orExit(await readMission(join(root, 'kitty-specs/001-garden-shed'))));
  else if (hasMissions) await printProject(root);
}
