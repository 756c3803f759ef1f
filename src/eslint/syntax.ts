import type { TSESTree } from '@typescript-eslint/types';

/** ESTree with TypeScript's nodes. Under another parser those never occur. */
export type Node = TSESTree.Node;

/** Narrows by the `type` string, so that the parser's enum is not needed at run time. */
export function is<Type extends `${Node['type']}`>(
  node: Node | null | undefined,
  ...types: Type[]
): node is Extract<Node, { type: Type }> {
  return node !== null && node !== undefined && types.includes(node.type as Type);
}

const WRAPPERS = [
  'ChainExpression',
  'TSAsExpression',
  'TSNonNullExpression',
  'TSSatisfiesExpression',
  'TSTypeAssertion',
] as const;

/** The expression inside casts and the like. */
export function unwrap(node: Node): Node {
  return is(node, ...WRAPPERS) ? unwrap(node.expression) : node;
}

/** The expression with the casts and the like around it. */
export function outermost(node: Node): Node {
  return is(node.parent, ...WRAPPERS) ? outermost(node.parent) : node;
}

/** The value of a string literal, or of a template without substitutions. */
export function textOf(node: Node | null | undefined): string | undefined {
  if (is(node, 'Literal')) return typeof node.value === 'string' ? node.value : undefined;
  return is(node, 'TemplateLiteral') && node.expressions.length === 0
    ? (node.quasis[0]?.value.cooked ?? undefined)
    : undefined;
}

/** The name of a property, however it is written. */
export function keyOf(key: Node, isComputed: boolean): string | undefined {
  return !isComputed && is(key, 'Identifier', 'PrivateIdentifier') ? key.name : textOf(key);
}

/** The last name of a variable or a property access. */
export function nameOf(node: Node): string | undefined {
  if (is(node, 'MemberExpression')) return keyOf(node.property, node.computed);
  return is(node, 'Identifier') ? node.name : undefined;
}

function functionNameAround(node: Node | undefined): string | undefined {
  if (is(node, 'FunctionDeclaration')) return node.id?.name;
  if (is(node, 'FunctionExpression', 'ArrowFunctionExpression')) return receiverOf(node);
  return node?.parent ? functionNameAround(node.parent) : undefined;
}

/** The name of the variable, property, type or function that receives or returns a value. */
export function receiverOf(value: Node): string | undefined {
  const node = outermost(value);
  const { parent } = node;
  if (is(parent, 'VariableDeclarator', 'TSTypeAliasDeclaration')) return nameOf(parent.id);
  if (is(parent, 'Property', 'PropertyDefinition') && parent.value === node)
    return keyOf(parent.key, parent.computed);
  if (is(parent, 'AssignmentExpression') && parent.operator !== '+=')
    return nameOf(unwrap(parent.left));
  if (is(parent, 'JSXAttribute'))
    return is(parent.name, 'JSXIdentifier') ? parent.name.name : undefined;
  if (is(parent, 'JSXExpressionContainer')) return receiverOf(parent);
  if (
    is(parent, 'ReturnStatement') ||
    (is(parent, 'ArrowFunctionExpression') && parent.body === node)
  )
    return functionNameAround(parent);
  if (is(parent, 'AssignmentPattern'))
    return (is(parent.parent, 'Property') ? receiverOf(parent) : undefined) ?? nameOf(parent.left);
  if (is(parent, 'TSTypeAnnotation')) {
    return is(parent.parent, 'TSPropertySignature')
      ? keyOf(parent.parent.key, parent.parent.computed)
      : nameOf(parent.parent);
  }
  return undefined;
}
