import { cpSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildMission, parseEventLog } from 'worklanes';
import { must } from '../../scripts/support/results.js';
import { eventId, logText, missionFiles } from '../../scripts/support/rows.js';
import { scratch } from '../../scripts/support/scratch.js';
import { OVERRIDES } from './overrides.js';

export * from '../../scripts/support/results.js';
export * from '../../scripts/support/rows.js';
export * from '../../scripts/support/scratch.js';

const pathOf = (relative) => fileURLToPath(new URL(`../${relative}`, import.meta.url));

export const read = (file) => readFileSync(file, 'utf8');

export const vectorFile = (name) => JSON.parse(read(pathOf(`vectors/${name}.json`)));

/** A file's vectors, each with `name` and with the right result as `expected`. */
export function vectors(file) {
  const key = { arbiter: 'true_for', recovery: 'cases' }[file] ?? 'expected';
  const lines = read(pathOf(`vectors/${file}.jsonl`))
    .trim()
    .split('\n');
  return lines.map((line, index) => {
    const vector = JSON.parse(line);
    const name = vector.name ?? vector.id ?? String(index + 1);
    return {
      ...vector,
      recorded: vector.corrected ?? vector[key],
      name,
      expected: overridden(file, name, vector.corrected ?? vector[key]),
    };
  });
}

export function overridden(file, name, expected) {
  const overrides = (OVERRIDES[file] ?? []).filter(([names]) => names.split(' ').includes(name));
  return overrides.reduce((result, [, , correct]) => correct(result, name), expected);
}

/** A copy of a bug report's files, outside any repository. */
export function copyCase(name) {
  const root = scratch();
  cpSync(pathOf(`cases/${name}`), root, { recursive: true });
  return root;
}

export const errorOf = (result) => result._unsafeUnwrapErr();

export const logOf = (rows) => must(parseEventLog(logText(rows)));

export const missionFrom = (files) =>
  must(buildMission({ directory: 'kitty-specs/001-demo', files }));

export const missionOf = (wps, files = {}) => missionFrom({ ...missionFiles(wps), ...files });

export const idsOf = (items) => items.map(({ id }) => id);

export const codesOf = (problems) => problems.map(({ code }) => code);

export function stamps(now = '2027-01-01T00:00:00Z') {
  let index = 900_000;
  return { now, nextId: () => eventId(index++) };
}

export const camel = (key) => key.replace(/[-_](\w)/g, (_, letter) => letter.toUpperCase());

/** Converts keys at any depth, except inside the values of the `opaque` keys. */
export function camelKeys(value, opaque = []) {
  if (Array.isArray(value)) return value.map((item) => camelKeys(item, opaque));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [
      camel(key),
      opaque.includes(key) ? child : camelKeys(child, opaque),
    ]),
  );
}

/** An error as the vectors spell it. */
export const refusal = ({ code, field }) =>
  field === undefined ? { error: code } : { error: code, field };
