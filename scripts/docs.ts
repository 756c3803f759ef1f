// Keeps the manual true: follows its links, compares its diagram with the transition table, and
// type-checks and runs every snippet and example against the built package. The snippets include each
// `@example`, by way of docs/api. With --write, redraws the diagram.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TRANSITIONS } from 'worklanes';
import { checkLinks } from './docs/links.js';
import { checkReleasedManuals } from './docs/released.js';
import { checkSnippets, runBuilt, snippetsOf } from './docs/snippets.js';
import { PROJECT } from './support/tarball.js';

/** The first is no program. The second needs git's arguments, and test/node/repair.test.ts runs it. */
const NOT_RUN = ['support.ts', 'merge-driver.ts'];

const read = (...path: string[]) => readFileSync(join(PROJECT, ...path), 'utf8');

const filesIn = (folder: string) =>
  readdirSync(join(PROJECT, folder), { recursive: true, encoding: 'utf8' }).filter((path) =>
    statSync(join(PROJECT, folder, path)).isFile(),
  );

function checkDiagram(): void {
  const file = join(PROJECT, 'docs', 'lanes.md');
  const edges = TRANSITIONS.map(
    ({ from, to, guard }) => `  ${from} --> ${to}${guard === 'none' ? '' : `: ${guard}`}\n`,
  );
  const page = readFileSync(file, 'utf8');
  const redrawn = page.replace(
    /```mermaid\n[^`]*```/,
    `\`\`\`mermaid\nstateDiagram-v2\n${edges.join('')}\`\`\``,
  );
  if (process.argv.includes('--write')) writeFileSync(file, redrawn);
  else assert.equal(page, redrawn, 'The diagram is stale. Run: npm run docs -- --write');
}

function checkPages(pages: readonly string[]): number {
  const snippets = pages.flatMap((page) => snippetsOf(page, read(page)));
  const unsafe = snippets.filter(({ code }) => code.includes('_unsafe')).map(({ name }) => name);
  assert.deepEqual(unsafe, [], 'A snippet must handle its Result as a user would.');
  const sample = filesIn('examples/sample').map(
    (path) => [path, read('examples/sample', path)] as const,
  );
  checkSnippets('snippets', snippets, Object.fromEntries(sample));
  return snippets.length;
}

function checkExamples(): number {
  const board = runBuilt(PROJECT, 'examples/board.ts').trim();
  assert.ok(read('README.md').includes(board), `The README's board is stale. It is now:\n${board}`);
  const programs = readdirSync(join(PROJECT, 'examples')).filter(
    (name) => name.endsWith('.ts') && !NOT_RUN.includes(name),
  );
  return [...programs, 'migration/shadow.ts'].map((name) =>
    assert.notEqual(runBuilt(PROJECT, join('examples', name)), ''),
  ).length;
}

const pages = [
  'README.md',
  'CHANGELOG.md',
  ...filesIn('docs').flatMap((path) => (path.endsWith('.md') ? `docs/${path}` : [])),
];
checkDiagram();
console.log(`${checkLinks(pages)} links resolve.`);
console.log(checkReleasedManuals());
console.log(`${checkPages(pages)} snippets and ${checkExamples()} examples ran.`);
