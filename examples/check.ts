// Checks a Spec Kitty or OpenSpec project, and exits with 1 on an error. Under GitHub Actions it prints annotations.
// Usage: npx tsx examples/check.ts [path] [--base <revision>] [--github]
import { relative, resolve, sep } from 'node:path';
import { parseArgs } from 'node:util';
import { changesBetween, type BoardChange } from 'worklanes';
import { checkOpenSpec, checkProject, readProject, type ProjectFinding } from 'worklanes/node';
import type { OpenSpecFinding } from 'worklanes/openspec';
import { formatsIn, orExit, printable, SAMPLE } from './support.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    base: { type: 'string' },
    github: { type: 'boolean', default: process.env.GITHUB_ACTIONS === 'true' },
  },
});
const root = resolve(positionals[0] ?? SAMPLE);

type Finding = ProjectFinding | OpenSpecFinding;

const remedyOf = (finding: Finding) => ('remedy' in finding ? [finding.remedy] : []);
const shorten = (text: string) => text.replaceAll(root + sep, '');

/** A runner takes `::` at the start of a line, and `##[` anywhere in one, as a command. */
const inert = (text: string) => printable(text).replaceAll('##[', '## [');
const asData = (text: string) => inert(text).replaceAll('%', '%25');
const asProperty = (text: string) => asData(text).replaceAll(':', '%3A').replaceAll(',', '%2C');

function asAnnotation(finding: Finding): string {
  const { severity, code, file = root, line, message } = finding;
  const path = relative(process.env.GITHUB_WORKSPACE ?? '.', file).replaceAll(sep, '/');
  const place = `file=${asProperty(path)}${line === undefined ? '' : `,line=${line}`}`;
  return `::${severity} ${place},title=${code}::${asData([shorten(message), ...remedyOf(finding)].join(' '))}`;
}

function asText(finding: Finding): string {
  const lines = [
    `${finding.severity} ${finding.code}: ${shorten(finding.message)}`,
    ...remedyOf(finding),
  ];
  return lines.map(inert).join('\n  - ');
}

function describe(change: BoardChange): string | [] {
  if (change.kind === 'wp-updated' || change.kind === 'mission-updated') return [];
  const subject = 'wpId' in change ? `${change.mission} ${change.wpId}` : change.mission;
  const lanes = `${'from' in change ? ` from ${change.from}` : ''}${'to' in change ? ` to ${change.to}` : ''}`;
  return inert(`- ${subject}: ${change.kind}${lanes}`);
}

const { hasMissions, hasChanges } = formatsIn(root);
// A project with no missions is checked too, since the base may have had some.
const missions = await checkProject(root, { since: values.base });
const isOpenSpecOnly = hasChanges && missions.isErr() && missions.error.code === 'folder-not-found';
const findings = [
  ...(hasChanges ? orExit(await checkOpenSpec(root)).findings : []),
  ...(isOpenSpecOnly ? [] : orExit(missions).findings),
];
for (const finding of findings)
  console.log(values.github ? asAnnotation(finding) : asText(finding));

if (hasMissions && values.base !== undefined) {
  const before = orExit(await readProject(root, { from: { revision: values.base } }));
  const after = orExit(await readProject(root, { from: 'files' }));
  const lines = changesBetween(before, after).flatMap(describe);
  console.log([`Lane changes: ${lines.length}`, ...lines].join('\n'));
}

const errors = findings.filter(({ severity }) => severity === 'error').length;
console.log(`Errors: ${errors}. Warnings: ${findings.length - errors}.`);
process.exitCode = errors > 0 ? 1 : 0;
