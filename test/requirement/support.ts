import { err, ok } from 'neverthrow';
import { specFinder } from '../../src/requirement/capabilities.js';
import { changeSpecsOf } from '../../src/requirement/change-specs.js';

export const PURPOSE = 'Says how the lamp in the hall is switched on and off.';

export const block = (name, scenarios = ['A']) =>
  `### Requirement: ${name}\nIt SHALL go.\n${scenarios.map((one) => `#### Scenario: ${one}\n- ok\n`).join('')}`;

export const mainSpec = (...blocks) =>
  `## Purpose\n${PURPOSE}\n## Requirements\n${blocks.join('')}`;

export const added = (...blocks) => `## ADDED Requirements\n${blocks.join('')}`;
export const modified = (...blocks) => `## MODIFIED Requirements\n${blocks.join('')}`;
export const removed = (...names) =>
  `## REMOVED Requirements\n${names.map((name) => `### Requirement: ${name}\n`).join('')}`;
export const renamed = (from, to) =>
  `## RENAMED Requirements\n- FROM: \`### Requirement: ${from}\`\n- TO: \`### Requirement: ${to}\`\n`;

export const brief = (problems) =>
  problems.map(({ severity, code, line }) => `${severity} ${code} ${line}`);

export const UNREADABLE = Symbol('unreadable');
export const LINK = Symbol('link');

/** A project in memory, which lists the paths that are read in `reads`. */
export function projectOf(files) {
  const reads = [];
  const nameOf = (path) => `/p/${path}`;
  const refuse = (path) => err({ code: 'file-unreadable', file: nameOf(path), message: 'No.' });
  const list = (folder) => {
    if (files[folder] === UNREADABLE) return refuse(folder);
    const below = Object.keys(files).filter((path) => path.startsWith(`${folder}/`));
    const names = new Set(below.map((path) => path.slice(folder.length + 1).split('/')[0]));
    return ok(
      [...names].map((name) => ({
        name,
        isFile: () => name.includes('.') && `${folder}/${name}` in files,
        isSymbolicLink: () => files[`${folder}/${name}`] === LINK,
      })),
    );
  };
  const text = (path) => {
    reads.push(path);
    return files[path] === UNREADABLE ? refuse(path) : ok(files[path] ?? null);
  };
  return { nameOf, list, text, reads };
}

export const MAIN = 'openspec/specs/lamp/spec.md';
export const SPECS = 'openspec/changes/c/specs';
export const DELTA = `${SPECS}/lamp/spec.md`;

export function changeOf(files, facts = {}) {
  const project = projectOf(files);
  return changeSpecsOf(project, 'openspec/changes/c', {
    isArchived: false,
    skipSpecs: false,
    retireCapabilities: false,
    isMetadataValid: true,
    findSpec: specFinder(project),
    ...facts,
  });
}
