import type { SourceCode } from 'eslint';
import { is, nameOf, outermost, type Node } from './syntax.js';

const SENDS_AS_TEXT =
  /^(?:evaluate\w*|\$+eval|addInitScript|waitForFunction|execute(?:\w*Script|Async)?|String)$/;
const RUNS_BEFORE_IMPORTS = /^(?:mock|hoisted)$/;

function leavesTheFile(use: Node): boolean {
  const { parent } = outermost(use);
  if (is(parent, 'Property')) return leavesTheFile(parent.parent);
  if (is(parent, 'MemberExpression')) return nameOf(parent) === 'toString';
  if (is(parent, 'BinaryExpression')) return parent.operator === '+';
  if (!is(parent, 'CallExpression')) return is(parent, 'TemplateLiteral');
  const callee = parent.callee === use ? '' : (nameOf(parent.callee) ?? '');
  return SENDS_AS_TEXT.test(callee) || RUNS_BEFORE_IMPORTS.test(callee);
}

function usesOf(source: SourceCode, code: Node): Node[] {
  const { parent } = outermost(code);
  const declaration = is(parent, 'VariableDeclarator') ? parent : code;
  const references = source
    .getDeclaredVariables(declaration as never)
    .filter(({ defs }) => defs[0]?.type !== 'Parameter')
    .flatMap((variable) => variable.references);
  return [code, ...references.map(({ identifier }) => identifier as Node)];
}

/**
 * Whether the code runs without the file's imports: in a function that is turned into text, as
 * browser drivers do, or in a mock's factory, which test runners move above the imports.
 */
export function isBeyondImports(source: SourceCode, node: Node): boolean {
  return (source.getAncestors(node as never) as Node[]).some(
    (ancestor) =>
      /Function(?:Declaration|Expression)$|^Class(?:Declaration|Expression)$/.test(ancestor.type) &&
      usesOf(source, ancestor).some(leavesTheFile),
  );
}
