import type { Rule, Scope, SourceCode } from 'eslint';
import { once } from '../schema/once.js';
import { variableOf } from './evidence.js';
import { is, nameOf, textOf, type Node } from './syntax.js';

const PACKAGE = 'worklanes';

/** How a fix can refer to one of the library's exports. */
export interface Binding {
  readonly name: string;
  /** False when a person should look first: the usual name is taken, or the file may be a page's script. */
  readonly isPlain: boolean;
  readonly addImport: (fixer: Rule.RuleFixer) => Rule.Fix[];
}

/** Gives undefined when the file cannot import anything. */
export type Importer = (use: Node, exported: string) => Binding | undefined;

/** The module that a `require` call or a dynamic import names. */
export function requiredModule(node: Node | null | undefined): string | undefined {
  if (is(node, 'ImportExpression')) return textOf(node.source);
  return is(node, 'CallExpression') &&
    is(node.callee, 'Identifier') &&
    node.callee.name === 'require'
    ? textOf(node.arguments[0])
    : undefined;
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
    declarator.range[1] < use.range[0]
  );
}

function globalsOf({ scopeManager: { globalScope } }: SourceCode): Set<string> {
  const declared = globalScope?.variables.filter(({ references }) => references.length > 0) ?? [];
  const unresolved = globalScope?.through.map(({ identifier }) => identifier) ?? [];
  return new Set([...declared, ...unresolved].map(({ name }) => name));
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

/** A flat config calls every `.js` file a module, so what the file does counts for more. */
function surveyFile({
  sourceCode: source,
  languageOptions: { sourceType },
  filename,
}: Rule.RuleContext) {
  const statements = source.ast.body as Node[];
  const globals = globalsOf(source);
  const uses = (...names: string[]) => names.some((name) => globals.has(name));
  const isModule = statements.some(({ type }) => /^(?:Import|Export)/.test(type));
  const isCommonJs =
    !isModule &&
    (uses('require', 'module', 'exports') ||
      filename.endsWith('.cjs') ||
      sourceType === 'commonjs');
  const imports = statements.filter((statement) => is(statement, 'ImportDeclaration'));
  return {
    globals,
    isCommonJs,
    canImport: isCommonJs || sourceType !== 'script',
    mayBePageScript: !isModule && !isCommonJs && uses('window', 'document'),
    sibling: imports
      .filter(({ source: from, importKind }) => from.value === PACKAGE && importKind !== 'type')
      .flatMap(({ specifiers }) => specifiers)
      .find((specifier) => is(specifier, 'ImportSpecifier')),
    lastImport: imports.findLast((statement, index) => statements[index] === statement),
    top: topOf(source, statements),
    lineEnd: source.text.includes('\r\n') ? '\r\n' : '\n',
  };
}

/** Looks at the file once, on its first finding. */
export function importerFor(context: Rule.RuleContext): Importer {
  const survey = once(() => surveyFile(context));
  return (use, exported) => {
    const names = [exported, `Work${exported.replace(/^./, (letter) => letter.toUpperCase())}`];
    const variableNamed = (name: string) => variableOf(context.sourceCode, use, name);
    const existing = names.find((name) => bindsExport(variableNamed(name), exported, use));
    if (existing) return { name: existing, isPlain: true, addImport: () => [] };
    const { globals, isCommonJs, canImport, mayBePageScript, sibling, lastImport, top, lineEnd } =
      survey();
    const name = names.find((candidate) => !variableNamed(candidate) && !globals.has(candidate));
    if (!canImport || !name) return undefined;

    const specifier = name === exported ? name : `${exported}${isCommonJs ? ':' : ' as'} ${name}`;
    const line = isCommonJs
      ? `const { ${specifier} } = require('${PACKAGE}');`
      : `import { ${specifier} } from '${PACKAGE}';`;
    const addImport = (fixer: Rule.RuleFixer) => {
      if (sibling) return [fixer.insertTextBeforeRange(sibling.range, `${specifier}, `)];
      return [
        lastImport
          ? fixer.insertTextAfterRange(lastImport.range, lineEnd + line)
          : fixer.insertTextBeforeRange(top, line + lineEnd),
      ];
    };
    return { name, isPlain: name === exported && !mayBePageScript, addImport };
  };
}
