// Prints the milliseconds of one read, the first of its process.
// Usage: first-call.ts <project> [stored cache]
import { readFileSync } from 'node:fs';
import { readOverviews } from 'worklanes/node';
import { usualScript } from './usual-script.js';

const [root = '', file] = process.argv.slice(2);
const start = performance.now();
if (file === undefined) usualScript(root);
else {
  const read = await readOverviews(root, { cache: JSON.parse(readFileSync(file, 'utf8')) });
  if (read.isErr()) throw new Error(read.error.message);
}
const took = performance.now() - start;
console.log(took);
