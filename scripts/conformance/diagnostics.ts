import { join } from 'node:path';
import { reviewAlertsOf, type Problem } from 'worklanes';
import { readOpenSpecBoard, readProject } from 'worklanes/node';
import { must } from '../support/results.js';
import type { Tally } from './tally.js';

/** Prints every problem under its code, for a person to judge. */
export function printByCode(title: string, problems: readonly Problem[], corpus: string): void {
  console.log(`\n${title}: ${problems.length}`);
  for (const code of [...new Set(problems.map((problem) => problem.code))].sort()) {
    const same = problems.filter((problem) => problem.code === code);
    console.log(`  ${code}: ${same.length}`);
    for (const { message } of same) console.log(`    ${message.replaceAll(`${corpus}/`, '')}`);
  }
}

export async function printDiagnostics({ corpus }: Tally): Promise<void> {
  const projects = await Promise.all(
    ['spec-kitty', 'spec-kitty-4'].map(async (name) => must(await readProject(join(corpus, name)))),
  );
  const missions = projects.flatMap((project) => project.missions);
  const board = must(await readOpenSpecBoard(join(corpus, 'openspec')));
  const alerts = missions.flatMap((mission) =>
    reviewAlertsOf(mission, { now: new Date() }).map((alert) => ({
      ...alert,
      message: `${mission.folder}: ${alert.message}`,
    })),
  );
  const sources = [...projects, ...missions, board, ...board.changes];
  printByCode(
    'Diagnostics and alerts',
    [...sources.flatMap(({ diagnostics }): readonly Problem[] => diagnostics), ...alerts],
    corpus,
  );
}
