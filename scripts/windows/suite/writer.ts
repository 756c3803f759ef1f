// A writer in a process of its own. Takes a JSON command a line, and answers each with the code.
import { createInterface } from 'node:readline';
import { advanceChange, annotateWorkPackage, startImplementation } from 'worklanes/node';
import { codeOf } from '../../support/results.js';

const COMMANDS = { advanceChange, annotateWorkPackage, startImplementation };

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...args] = JSON.parse(line) as [keyof typeof COMMANDS, never, never, never];
  const command: (...given: typeof args) => ReturnType<(typeof COMMANDS)[typeof name]> =
    COMMANDS[name];
  console.log(codeOf(await command(...args)));
}
