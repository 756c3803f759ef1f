import type { Rule } from 'eslint';
import { is, nameOf, textOf, type Node } from './syntax.js';

const ALWAYS_EVALUATED = [
  'AssignmentExpression',
  'CallExpression',
  'ExpressionStatement',
  'MemberExpression',
  'TSAsExpression',
  'VariableDeclaration',
  'VariableDeclarator',
] as const;

function runsOnLoad({ parent }: Node): boolean {
  return is(parent, 'Program') || (is(parent, ...ALWAYS_EVALUATED) && runsOnLoad(parent));
}

/** A script that also serves pages guards these names, and AMD's `require` takes a list. */
function needsCommonJs(global: Node): boolean {
  const { parent } = global;
  const isUsed =
    nameOf(global) === 'require'
      ? is(parent, 'CallExpression') && textOf(parent.arguments[0]) !== undefined
      : ['module', 'exports'].includes(nameOf(global) ?? '') && is(parent, 'MemberExpression');
  return isUsed && runsOnLoad(global);
}

/** The uses of names that the file does not declare. */
export function globalsOf({ sourceCode }: Rule.RuleContext): Node[] {
  const { variables = [], through = [] } = sourceCode.scopeManager.globalScope ?? {};
  const builtIn = variables.filter(({ defs }) => defs.length === 0);
  return [...builtIn.flatMap(({ references }) => references), ...through].map(
    ({ identifier }) => identifier as Node,
  );
}

/**
 * Undefined when the file may be a classic script, which an import would break. The config's
 * `sourceType` proves nothing, because by default it calls every `.js` file a module.
 */
export function moduleKindOf(context: Rule.RuleContext): 'module' | 'commonjs' | undefined {
  const { sourceCode, filename } = context;
  const hasModuleSyntax = sourceCode.ast.body.some(({ type }) => /^(?:Import|Export)/.test(type));
  if (hasModuleSyntax || /\.m[jt]s$/.test(filename)) return 'module';
  if (filename.endsWith('.cjs') || globalsOf(context).some(needsCommonJs)) return 'commonjs';
  return /\.tsx?$/.test(filename) && context.languageOptions.sourceType === 'module'
    ? 'module'
    : undefined;
}
