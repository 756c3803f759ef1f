// Keeps the manual true: type-checks and runs every snippet and example against the built package,
// and compares the diagram with the transition table. With --write, redraws the diagram.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TRANSITIONS } from 'worklanes';
import { git, scratchRepository } from './support/scratch.js';
import { PROJECT, run } from './support/tarball.js';

const bin = (name: string) => join(PROJECT, 'node_modules', '.bin', name);
const runBuilt = (cwd: string, file: string) =>
  run(cwd, bin('tsx'), '--tsconfig', join(PROJECT, 'tsconfig.built.json'), file);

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

/** Each snippet runs in a fresh repository that holds the sample project. */
function sampleRepository(): string {
  const root = scratchRepository({});
  cpSync(join(PROJECT, 'examples', 'sample'), root, { recursive: true });
  git(root, 'add', '--all');
  git(root, 'commit', '--quiet', '--message=Sample');
  return root;
}

function checkSnippets(): number {
  const folder = join(PROJECT, '.cache', 'snippets');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const pages = ['README.md', ...readdirSync(join(PROJECT, 'docs')).map((name) => `docs/${name}`)];
  const snippets = pages.flatMap((page) =>
    [...readFileSync(join(PROJECT, page), 'utf8').matchAll(/^```ts\n([^]*?)^```/gm)].map(
      ([, code = ''], index) => ({
        file: join(folder, `${page.replace(/\W/g, '-')}-${index + 1}.ts`),
        code,
      }),
    ),
  );
  for (const { file, code } of snippets) writeFileSync(file, code);
  writeFileSync(
    join(folder, 'tsconfig.json'),
    JSON.stringify({ extends: '../../tsconfig.built.json', include: ['*.ts'] }),
  );
  run(folder, bin('tsc'));
  for (const { file, code } of snippets) {
    // A comment after console.log states what it prints.
    const printed = runBuilt(sampleRepository(), file).split('\n');
    for (const [, promised = ''] of code.matchAll(/console\.log\(.*; \/\/ (.*)/g)) {
      assert.ok(
        printed.includes(promised),
        `${file} does not print "${promised}", but:\n${printed.join('\n')}`,
      );
    }
  }
  return snippets.length;
}

function checkExamples(): number {
  const programs = readdirSync(join(PROJECT, 'examples')).filter(
    (name) => name.endsWith('.ts') && name !== 'support.ts',
  );
  return [...programs, 'migration/shadow.ts'].map((name) =>
    assert.notEqual(runBuilt(PROJECT, join('examples', name)), ''),
  ).length;
}

checkDiagram();
console.log(`${checkSnippets()} snippets and ${checkExamples()} examples ran.`);
