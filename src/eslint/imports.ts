import type { Rule, Scope, SourceCode } from 'eslint';
import { once } from '../schema/once.js';
import { variableOf } from './evidence.js';
import { globalsOf, moduleKindOf } from './module-kind.js';
import { is, nameOf, textOf, type Node } from './syntax.js';

const PACKAGE = 'worklanes';

/** The name under which each export is imported when the file already uses its own. */
const SPARE_NAMES = { Lane: 'WorkLane', LANES: 'WORK_LANES', wpStateFor: 'workStateFor' };

type Export = keyof typeof SPARE_NAMES;

/** How a fix can refer to some of the library's exports. */
export interface Binding<Name extends Export = Export> {
  readonly names: Readonly<Record<Name, string>>;
  /** False when an export would be imported under a spare name. */
  readonly isPlain: boolean;
  readonly addImport: (fixer: Rule.RuleFixer) => Rule.Fix[];
}

/** Gives undefined when the file cannot import them. */
export type Importer = <Name extends Export>(
  use: Node,
  exports: readonly Name[],
) => Binding<Name> | undefined;

/** The module that a `require` call or a dynamic import names. */
export function requiredModule(node: Node | null | undefined): string | undefined {
  if (is(node, 'ImportExpression')) return textOf(node.source);
  return is(node, 'CallExpression') &&
    is(node.callee, 'Identifier') &&
    node.callee.name === 'require'
    ? textOf(node.arguments[0])
    : undefined;
}

const onlyRequires = (statement: Node) =>
  is(statement, 'VariableDeclaration')
    ? statement.declarations.every(({ init }) => requiredModule(init) !== undefined)
    : is(statement, 'ExpressionStatement') && statement.directive !== undefined;

const isHoisted = (node: Node): boolean =>
  !is(node, 'Program') && (is(node, 'FunctionDeclaration') || isHoisted(node.parent));

/** A function declared below a constant can still be called by a statement above it. */
function isSetBefore(declaration: Node | undefined, use: Node): boolean {
  if (!is(declaration, 'VariableDeclaration') || declaration.kind !== 'const') return false;
  const { parent, range } = declaration;
  if (!is(parent, 'Program', 'BlockStatement') || range[1] > use.range[0]) return false;
  const above = (parent.body as Node[]).filter((statement) => statement.range[0] < range[0]);
  return !isHoisted(use) || above.every(onlyRequires);
}

function bindsExport(variable: Scope.Variable | undefined, exported: string, use: Node): boolean {
  const site = (variable?.defs[0]?.name as Node | undefined)?.parent;
  if (is(site, 'ImportSpecifier') && is(site.parent, 'ImportDeclaration')) {
    const isValue = site.importKind !== 'type' && site.parent.importKind !== 'type';
    return isValue && site.parent.source.value === PACKAGE && nameOf(site.imported) === exported;
  }
  const declarator = site?.parent?.parent;
  return (
    is(site, 'Property') &&
    nameOf(site.key) === exported &&
    is(declarator, 'VariableDeclarator') &&
    is(declarator.init, 'CallExpression') &&
    requiredModule(declarator.init) === PACKAGE &&
    isSetBefore(declarator.parent, use)
  );
}

/** Comments that speak for the whole file, and must stay at its top. */
const FILE_COMMENT =
  /^(?:#!|\/\/\/|\/\*!)|@(?:ts-check|ts-nocheck|jsx|jest-|vitest-|flow|license|file)|eslint(?:-disable)?\s/;

/** The start of the first statement, with the comments that belong to it. */
function topOf(source: SourceCode, statements: readonly Node[]): [number, number] {
  const first = statements.find(
    (statement) => !('directive' in statement && statement.directive),
  ) as Node;
  return source
    .getCommentsBefore(first as never)
    .reduceRight<Pick<Node, 'loc' | 'range'>>((below, comment) => {
      const isAttached =
        comment.loc?.end.line === below.loc.start.line - 1 &&
        !FILE_COMMENT.test(source.getText(comment as never));
      return isAttached ? (comment as Pick<Node, 'loc' | 'range'>) : below;
    }, first).range;
}

function surveyFile(context: Rule.RuleContext) {
  const { sourceCode: source } = context;
  const statements = source.ast.body as Node[];
  return {
    globals: new Set(globalsOf(context).map(nameOf)),
    kind: moduleKindOf(context),
    sibling: statements
      .filter((statement) => is(statement, 'ImportDeclaration'))
      .filter(({ source: from, importKind }) => from.value === PACKAGE && importKind !== 'type')
      .flatMap(({ specifiers }) => specifiers)
      .find((specifier) => is(specifier, 'ImportSpecifier')),
    top: topOf(source, statements),
    lineEnd: source.text.includes('\r\n') ? '\r\n' : '\n',
  };
}

/** A new import goes first, because an import above it could call back into this file. */
function insertImport(
  fixer: Rule.RuleFixer,
  { kind, sibling, top, lineEnd }: ReturnType<typeof surveyFile>,
  missing: readonly (readonly [exported: string, name: string])[],
): Rule.Fix {
  const rename = kind === 'commonjs' ? ': ' : ' as ';
  const specifiers = missing
    .map(([exported, name]) => (name === exported ? name : exported + rename + name))
    .join(', ');
  if (sibling) return fixer.insertTextBeforeRange(sibling.range, `${specifiers}, `);
  const line =
    kind === 'commonjs'
      ? `const { ${specifiers} } = require('${PACKAGE}');`
      : `import { ${specifiers} } from '${PACKAGE}';`;
  return fixer.insertTextBeforeRange(top, line + lineEnd);
}

/** Looks at the file once, on its first finding. */
export function importerFor(context: Rule.RuleContext): Importer {
  const survey = once(() => surveyFile(context));
  return <Name extends Export>(use: Node, exports: readonly Name[]) => {
    const file = survey();
    const variableNamed = (name: string) => variableOf(context.sourceCode, use, name);
    const names = {} as Record<Name, string>;
    const missing: [Name, string][] = [];
    for (const exported of exports) {
      const candidates = [exported, SPARE_NAMES[exported]];
      const existing = candidates.find((name) => bindsExport(variableNamed(name), exported, use));
      const free = candidates.find((name) => !variableNamed(name) && !file.globals.has(name));
      const name = existing ?? (file.kind && free);
      if (!name) return undefined;
      names[exported] = name;
      if (!existing) missing.push([exported, name]);
    }
    return {
      names,
      isPlain: missing.every(([exported, name]) => name === exported),
      addImport: (fixer) => (missing.length > 0 ? [insertImport(fixer, file, missing)] : []),
    };
  };
}
