import type { Rule, Scope, SourceCode } from 'eslint';
import { variableOf } from './evidence.js';
import { is, nameOf, textOf, type Node } from './syntax.js';

const PACKAGE = 'worklanes';

/** How a fix can refer to one of the library's exports. */
export interface Binding {
  readonly name: string;
  /** False when the usual name is taken, which a person should look at. */
  readonly isPlain: boolean;
  readonly addImport: (fixer: Rule.RuleFixer) => Rule.Fix[];
}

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

function isGlobalInUse({ scopeManager: { globalScope } }: SourceCode, name: string): boolean {
  const isUnresolved = globalScope?.through.some(({ identifier }) => identifier.name === name);
  return isUnresolved === true || Boolean(globalScope?.set.get(name)?.references.length);
}

/** A flat config calls every `.js` file a module, so what the file does counts for more. */
function moduleStyleOf({
  sourceCode,
  languageOptions,
  filename,
}: Rule.RuleContext): 'import' | 'require' | undefined {
  if (sourceCode.ast.body.some(({ type }) => /^(?:Import|Export)/.test(type))) return 'import';
  const usesCommonJs = ['require', 'module', 'exports'].some((name) =>
    isGlobalInUse(sourceCode, name),
  );
  if (usesCommonJs || filename.endsWith('.cjs') || languageOptions.sourceType === 'commonjs')
    return 'require';
  return languageOptions.sourceType === 'script' ? undefined : 'import';
}

/** Undefined when the file cannot import anything. */
export function bindingFor(
  context: Rule.RuleContext,
  node: Node,
  exported: string,
): Binding | undefined {
  const source = context.sourceCode;
  const names = [exported, `Work${exported.replace(/^./, (letter) => letter.toUpperCase())}`];
  const existing = names.find((name) =>
    bindsExport(variableOf(source, node, name), exported, node),
  );
  if (existing) return { name: existing, isPlain: true, addImport: () => [] };
  const style = moduleStyleOf(context);
  const name = names.find(
    (candidate) => !variableOf(source, node, candidate) && !isGlobalInUse(source, candidate),
  );
  if (!style || !name) return undefined;

  const specifier =
    name === exported ? name : `${exported}${style === 'import' ? ' as' : ':'} ${name}`;
  const statements = source.ast.body as Node[];
  const sibling = statements
    .flatMap((statement) =>
      is(statement, 'ImportDeclaration') &&
      statement.source.value === PACKAGE &&
      statement.importKind !== 'type'
        ? statement.specifiers
        : [],
    )
    .find((other) => is(other, 'ImportSpecifier'));
  const lastImport = statements.findLast(
    (statement) => is(statement, 'ImportDeclaration') && statement.range[1] < node.range[0],
  );
  const first =
    statements.find((statement) => !('directive' in statement && statement.directive)) ?? node;
  // A comment on the line above a statement may be a directive or its documentation.
  const anchor = source
    .getCommentsBefore(first as never)
    .reduceRight<Pick<Node, 'loc' | 'range'>>((below, comment) => {
      const isAttached =
        comment.loc?.end.line === below.loc.start.line - 1 &&
        !/^(?:#!|\/\/\/|\/\/\s*@ts-(?:no)?check)/.test(source.getText(comment as never));
      return isAttached ? (comment as Pick<Node, 'loc' | 'range'>) : below;
    }, first);
  const line =
    style === 'import'
      ? `import { ${specifier} } from '${PACKAGE}';`
      : `const { ${specifier} } = require('${PACKAGE}');`;
  const lineEnd = source.text.includes('\r\n') ? '\r\n' : '\n';
  const addImport = (fixer: Rule.RuleFixer) => {
    if (sibling) return [fixer.insertTextBeforeRange(sibling.range, `${specifier}, `)];
    return [
      lastImport
        ? fixer.insertTextAfterRange(lastImport.range, lineEnd + line)
        : fixer.insertTextBeforeRange(anchor.range, line + lineEnd),
    ];
  };
  return { name, isPlain: name === exported, addImport };
}
