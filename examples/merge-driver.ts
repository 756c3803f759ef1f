// A git merge driver that keeps every row of both sides of a log. The manual's "Checks and repairs" sets it up.
// Usage: merge-driver.ts <base> <ours> <theirs>
import { readFileSync, writeFileSync } from 'node:fs';
import { mergeEventLogs } from 'worklanes';
import { orExit } from './support.js';

const [base = '', ours = '', theirs = ''] = process.argv.slice(2);
const utf8 = new TextDecoder('utf-8', { fatal: true });
const texts = [base, ours, theirs].map((file) => utf8.decode(readFileSync(file)));
writeFileSync(ours, orExit(mergeEventLogs(texts)));
