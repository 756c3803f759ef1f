// A git merge driver for logs. It stops when one side has removed a row, and leaves that to repairMission.
// The manual's "Checks and repairs" sets it up.
// Usage: merge-driver.ts <base> <ours> <theirs>
import { readFileSync, writeFileSync } from 'node:fs';
import { mergeEventLogs } from 'worklanes';
import { orExit } from './support.js';

const [base = '', ours = '', theirs = ''] = process.argv.slice(2);
const utf8 = new TextDecoder('utf-8', { fatal: true });
const read = (file: string) => utf8.decode(readFileSync(file));
writeFileSync(ours, orExit(mergeEventLogs([ours, theirs].map(read), { base: read(base) })));
