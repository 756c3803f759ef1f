// Prints the board of an OpenSpec project, of a Spec Kitty project, or of one mission.
// Usage: npm run board -- [path]
import { basename, dirname, join } from 'node:path';
import { boardOf, columnsOf, Lane, nextStep, unmetDependencies } from 'worklanes';
import type { Mission, Problem, WorkPackage } from 'worklanes';
import { readChange, readMission, readOpenSpecBoard, readProject } from 'worklanes/node';
import type { ChangeDetail } from 'worklanes/openspec';
import { formatsIn, orExit, pathArgument, printable, SAMPLE } from './support.js';

const COLUMNS = {
  [Lane.Genesis]: 'No lane yet',
  [Lane.Uninitialized]: 'No lane yet',
  [Lane.Planned]: 'Planned',
  [Lane.Claimed]: 'In progress',
  [Lane.InProgress]: 'In progress',
  [Lane.ForReview]: 'Review',
  [Lane.InReview]: 'Review',
  [Lane.Approved]: 'Approved',
  [Lane.Done]: 'Done',
  [Lane.Blocked]: 'Blocked',
  [Lane.Canceled]: 'Canceled',
};

const PHASE_COLUMNS = { todo: 'To do', 'in-progress': 'In progress', done: 'Done' };

const fit = (text: string, width: number) =>
  text.length > width ? `${text.slice(0, width - 1)}…` : text.padEnd(width);

function bar(percent: number): string {
  const filled = Math.round(percent / 10);
  return `${'█'.repeat(filled)}${'░'.repeat(10 - filled)} ${percent.toFixed(0).padStart(3)}%`;
}

function remarkOn(mission: Mission, wp: WorkPackage, ready: readonly WorkPackage[]): string {
  if (ready.includes(wp)) return 'ready';
  const unmet = unmetDependencies(mission, wp);
  if (wp.lane === Lane.Planned && unmet.length > 0) return `waits for ${unmet.join(', ')}`;
  return wp.state.isRunAffecting && !wp.state.isMergeReady
    ? `${wp.lane}, ${wp.status?.actor ?? 'no actor'}`
    : '';
}

function remarkOnChange({ change, applyState, archiveBlockers: [blocker] }: ChangeDetail): string {
  if (change.question) return `asks: ${change.question.question}`;
  if (blocker) return `cannot be archived: ${blocker.code}`;
  if (change.column === 'done') return 'can be archived';
  const next = change.artifacts.filter(({ status }) => status === 'ready').map(({ id }) => id);
  return applyState === 'blocked' && next.length > 0 ? `write next: ${next.join(', ')}` : '';
}

function printProblems(problems: readonly Problem[]): void {
  for (const { code, message } of problems) console.log(printable(`! ${code}: ${message}`));
}

function printMission(mission: Mission): void {
  const { progress, ready } = boardOf(mission);
  console.log(printable(`${mission.friendlyName ?? mission.slug} (${mission.folder})`));
  console.log(
    `${bar(progress.weightedPercent)} weighted, ${progress.mergeReady}/${progress.total} merge-ready, ${progress.done} done`,
  );
  for (const { name, workPackages } of columnsOf(mission.workPackages, COLUMNS)) {
    if (workPackages.length > 0) console.log(`\n${name} (${workPackages.length})`);
    for (const wp of workPackages)
      console.log(
        printable(`  ${wp.id}  ${fit(wp.title, 40)}  ${remarkOn(mission, wp, ready)}`).trimEnd(),
      );
  }
  const step = nextStep(mission);
  console.log(`\n${printable(`Next: ${step.kind}. ${step.message}`)}`);
  printProblems(mission.diagnostics);
}

async function printProject(root: string): Promise<void> {
  const { missions, diagnostics } = orExit(await readProject(root));
  for (const mission of missions) {
    const { progress } = boardOf(mission);
    const count = `${progress.mergeReady}/${progress.total}`.padStart(5);
    const problems =
      mission.diagnostics.length > 0 ? `  (diagnostics: ${mission.diagnostics.length})` : '';
    console.log(
      printable(
        `${fit(mission.folder, 44)} ${bar(progress.weightedPercent)} ${count}  ${nextStep(mission).kind}${problems}`,
      ),
    );
  }
  console.log(
    `\n${missions.length} missions, ${missions.flatMap(({ workPackages }) => workPackages).length} work packages`,
  );
  printProblems(diagnostics);
  if (diagnostics.length > 0) process.exitCode = 1;
}

async function printChanges(root: string): Promise<void> {
  const { changes, diagnostics } = orExit(await readOpenSpecBoard(root));
  console.log(`OpenSpec changes (${changes.filter(({ archived }) => archived).length} archived)`);
  for (const [column, name] of Object.entries(PHASE_COLUMNS)) {
    const cards = changes.filter((change) => change.column === column);
    if (cards.length > 0) console.log(`\n${name} (${cards.length})`);
    for (const { id, tasks, completionPercent } of cards) {
      const count = `${tasks.completed}/${tasks.total}`.padStart(7);
      const remark = remarkOnChange(orExit(await readChange(root, id)));
      console.log(
        printable(`  ${fit(id, 36)} ${bar(completionPercent)} ${count}  ${remark}`).trimEnd(),
      );
    }
  }
  printProblems([...diagnostics, ...changes.flatMap((change) => change.diagnostics)]);
}

const path = pathArgument(SAMPLE);
const root = ['kitty-specs', 'openspec'].includes(basename(path)) ? dirname(path) : path;
const { hasMissions, hasChanges } = formatsIn(root);
if (hasChanges) await printChanges(root);
if (hasChanges && hasMissions) console.log();
if (path === SAMPLE)
  printMission(orExit(await readMission(join(root, 'kitty-specs/001-garden-shed'))));
else if (hasMissions) await printProject(root);
else if (!hasChanges) printMission(orExit(await readMission(path)));
