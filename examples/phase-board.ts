// Prints the phase board of an OpenSpec project.
// Usage: npx tsx examples/phase-board.ts [path]
import { readOpenSpecBoard } from 'worklanes/node';
import { COLUMN_ACTIONS } from 'worklanes/openspec';
import { orExit, pathArgument, printable, SAMPLE } from './support.js';

const { changes, diagnostics } = orExit(await readOpenSpecBoard(pathArgument(SAMPLE)));

for (const [column, actions] of Object.entries(COLUMN_ACTIONS)) {
  console.log(`${column.toUpperCase()}${actions.map((action) => `  [${action}]`).join('')}`);
  for (const { id, tasks, phase, question } of changes.filter(
    (change) => change.column === column,
  )) {
    const count = `${tasks.completed}/${tasks.total}`.padStart(7);
    console.log(
      printable(
        `  ${id.padEnd(44)} ${count}  ${phase ?? ''}  ${question?.question ?? ''}`,
      ).trimEnd(),
    );
  }
}
console.log(`\nArchived: ${changes.filter(({ archived }) => archived).length}`);
for (const { message } of [...diagnostics, ...changes.flatMap((change) => change.diagnostics)])
  console.log(printable(`! ${message}`));
