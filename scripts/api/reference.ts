// Renders docs/api/, one page for each entry point, from the declarations and doc comments in dist.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { PROJECT } from '../support/tarball.js';

interface Export {
  readonly name: string;
  readonly section: (typeof SECTIONS)[number];
  readonly comment: string;
  readonly declaration: string;
}

const SECTIONS = ['Functions', 'Values', 'Types'] as const;

const declarationsOf = (entry: string) => join(PROJECT, 'dist', `${entry}.d.ts`);
const importOf = (entry: string) => (entry === 'index' ? 'worklanes' : `worklanes/${entry}`);

/** The text of the first doc comment in some source. */
function commentIn(source: string): string {
  const [, text = ''] = /\/\*\*([^]*?)\*\//.exec(source) ?? [];
  return text
    .replace(/^ *\* ?/gm, '')
    .replace('@packageDocumentation', '')
    .replace(/@example\s*/g, '')
    .trim();
}

function describe(name: string, { flags, declarations = [] }: ts.Symbol): Export {
  const [, dependency] =
    /node_modules\/([^/]+)/.exec(
      declarations[0]?.getSourceFile().fileName.slice(PROJECT.length) ?? '',
    ) ?? [];
  if (dependency) {
    const declaration = `export type { ${name} } from '${dependency}';`;
    return {
      name,
      section: 'Types',
      comment: `The type of that name in ${dependency}.`,
      declaration,
    };
  }
  const nodes = declarations.map((node) =>
    ts.isVariableDeclaration(node) ? node.parent.parent : node,
  );
  const comments = nodes.map((node) =>
    commentIn(ts.getJSDocCommentsAndTags(node).at(-1)?.getText() ?? ''),
  );
  const isValue = flags & (ts.SymbolFlags.Variable | ts.SymbolFlags.Enum);
  return {
    name,
    section: flags & ts.SymbolFlags.Function ? 'Functions' : isValue ? 'Values' : 'Types',
    comment: [...new Set(comments)].join('\n\n'),
    declaration: nodes
      .map((node) => node.getText().replace(/^declare /, ''))
      .join('\n')
      // The bundler tells apart equal names with a suffix.
      .replace(/(?<=\w)\$\d+/g, '')
      .replace(/\{@link (\w+)\}/g, '`$1`')
      .replace(/^(?: {4})+/gm, (indent) => indent.slice(indent.length / 2)),
  };
}

function exportsOf(program: ts.Program, entry: string): Export[] {
  const checker = program.getTypeChecker();
  const file = program.getSourceFile(declarationsOf(entry));
  const module = file && checker.getSymbolAtLocation(file);
  if (!module) throw new Error(`${entry} is not built. Run: npm run build`);
  return checker
    .getExportsOfModule(module)
    .map((symbol) => describe(symbol.name, checker.getAliasedSymbol(symbol)))
    .sort((a, b) => a.name.localeCompare(b.name, 'en'));
}

function pageOf(entry: string, exports: readonly Export[]): string {
  const ordered = SECTIONS.flatMap((title) => exports.filter(({ section }) => section === title));
  const names = ordered.map(({ name }) => name);
  const link = (name: string) => {
    const anchor = name.toLowerCase();
    // `transition` and `Transition` share an anchor, and Markdown numbers the second.
    const rank = names.filter((other) => other.toLowerCase() === anchor).indexOf(name);
    return rank === -1 ? `\`${name}\`` : `[\`${name}\`](#${anchor}${rank > 0 ? `-${rank}` : ''})`;
  };
  const sections = SECTIONS.map((title) => ({
    title,
    members: exports.filter(({ section }) => section === title),
  })).filter(({ members }) => members.length > 0);
  const source = join(PROJECT, 'src', entry === 'index' ? '' : entry, 'index.ts');
  const blocks = [
    '<!-- Generated from the doc comments by: npm run api -- --write -->',
    `# \`${importOf(entry)}\``,
    commentIn(readFileSync(source, 'utf8')),
    ...sections.map(
      ({ title, members }) => `**${title}:** ${members.map(({ name }) => link(name)).join(', ')}`,
    ),
    ...sections.flatMap(({ title, members }) => [
      `## ${title}`,
      ...members.flatMap(({ name, comment, declaration }) => [
        `### ${name}`,
        // Not "ts", which marks a snippet that `npm run docs` runs.
        `\`\`\`typescript\n${declaration}\n\`\`\``,
        comment.replace(/\{@link (\w+)\}/g, (_, target: string) => link(target)),
      ]),
    ]),
  ];
  return `${blocks.join('\n\n')}\n`;
}

/** The text of each entry point's page, by its path in the project. */
export function referencePages(entries: readonly string[]): Map<string, string> {
  const program = ts.createProgram(entries.map(declarationsOf), {
    module: ts.ModuleKind.NodeNext,
    noLib: true,
    types: [],
  });
  return new Map(
    entries.map((entry) => [`docs/api/${entry}.md`, pageOf(entry, exportsOf(program, entry))]),
  );
}
