import type { SourceCode } from 'eslint';
import { laneNamed, type Lane } from '../lane/lane.js';
import {
  collectsLanes,
  holdsLane,
  isKeyedByLane,
  isOtherVocabulary,
  isSoughtAmongLanes,
  namesALane,
} from './evidence.js';
import { stateTestFor } from './replacement.js';
import { is, keyOf, nameOf, outermost, receiverOf, textOf, unwrap, type Node } from './syntax.js';
import { comparesWithMembers, expectedWordsAt } from './value-types.js';

/** A lane's name in the source. */
export interface Mention {
  readonly node: Node;
  readonly text: string;
  readonly lane: Lane;
}

/** Raw lane names that belong together. */
export interface RawLaneUse {
  readonly node: Node;
  readonly mentions: readonly Mention[];
  /** Whether `Lane` members in their place could change a type that TypeScript infers or narrows. */
  readonly affectsTypes: boolean;
  /** For a chain of strict comparisons: the value compared, and whether it must be none of the lanes. */
  readonly comparison?: { readonly subject: Node; readonly isNegated: boolean };
}

export function mentionOf(node: Node | null, text = textOf(node)): Mention | undefined {
  const lane = laneNamed(text);
  return node && text !== undefined && lane ? { node, text, lane } : undefined;
}

export const lanesOf = (mentions: readonly Mention[]) => new Set(mentions.map(({ lane }) => lane));

function readComparison(node: Node | undefined) {
  if (!is(node, 'BinaryExpression') || !/^[=!]==?$/.test(node.operator)) return undefined;
  const onRight = mentionOf(unwrap(node.right));
  const mention = onRight ?? mentionOf(unwrap(node.left));
  return (
    mention && {
      mention,
      subject: onRight ? node.left : node.right,
      isNegated: node.operator.startsWith('!'),
      isStrict: node.operator.length === 3,
    }
  );
}

function operandsOf(node: Node, operator: string): Node[] {
  const operands: Node[] = [];
  for (const pending = [node]; pending.length > 0;) {
    const next = pending.pop() as Node;
    if (is(next, 'LogicalExpression') && next.operator === operator)
      pending.push(next.right, next.left);
    else operands.push(next);
  }
  return operands;
}

/** `a === x || a === y` is one finding when one property of the state says the same. */
function inComparison(source: SourceCode, node: Node): RawLaneUse | undefined {
  const own = readComparison(node);
  if (!own || !holdsLane(source, own.subject)) return undefined;
  const operator = own.isNegated ? '&&' : '||';
  let chain = node;
  while (is(chain.parent, 'LogicalExpression') && chain.parent.operator === operator)
    chain = chain.parent;
  const operands = operandsOf(chain, operator);
  const subject = source.getText(own.subject as never);
  const mentions = operands.flatMap((operand) => {
    const other = readComparison(operand);
    return other?.isNegated === own.isNegated && source.getText(other.subject as never) === subject
      ? [other.mention]
      : [];
  });
  const affectsTypes = !comparesWithMembers(source, own.subject);
  if (!stateTestFor(lanesOf(mentions)))
    return { node: own.mention.node, mentions: [own.mention], affectsTypes };
  const isWhole =
    mentions.length === operands.length &&
    operands.every((operand) => readComparison(operand)?.isStrict);
  return { node: chain, mentions, affectsTypes, ...(isWhole && { comparison: own }) };
}

function inCollection(
  source: SourceCode,
  node: Node,
  members: readonly (Mention | undefined)[],
): RawLaneUse | undefined {
  const mentions = members.filter((member) => member !== undefined);
  const isLanes =
    !isOtherVocabulary(members.map((member) => member?.text)) &&
    collectsLanes(source, node, lanesOf(mentions));
  return isLanes ? { node, mentions, affectsTypes: true } : undefined;
}

function inUnion(source: SourceCode, literalType: Node): RawLaneUse | undefined {
  const union = is(literalType.parent, 'TSUnionType') ? literalType.parent : undefined;
  const literals = (union?.types ?? [literalType]).flatMap((member) =>
    is(member, 'TSLiteralType') ? [member.literal] : [],
  );
  return inCollection(
    source,
    union ?? literalType,
    literals.map((literal) => mentionOf(literal)),
  );
}

/** Whether the value is stored as a lane, or stands in for one. */
function standsForLane(source: SourceCode, value: Node): boolean {
  const node = outermost(value);
  const { parent } = node;
  if (is(parent, 'LogicalExpression') && parent.right === node)
    return (
      (parent.operator !== '&&' && holdsLane(source, parent.left)) || standsForLane(source, parent)
    );
  if (is(parent, 'ConditionalExpression') && parent.test !== node) {
    return (
      holdsLane(source, parent.consequent === node ? parent.alternate : parent.consequent) ||
      standsForLane(source, parent)
    );
  }
  return is(parent, 'AssignmentExpression') && parent.operator !== '+='
    ? holdsLane(source, parent.left)
    : namesALane(receiverOf(node));
}

/** What a string that spells a lane is part of, if it is a lane at all. Each list is judged once. */
export function findAround(
  source: SourceCode,
  mention: Mention,
  seenCollections: Set<Node>,
): RawLaneUse | undefined {
  const node = outermost(mention.node);
  const { parent } = node;
  const alone = (affectsTypes: boolean) => ({
    node: mention.node,
    mentions: [mention],
    affectsTypes: affectsTypes || node !== mention.node,
  });
  if (is(parent, 'BinaryExpression')) return inComparison(source, parent);
  if (is(parent, 'TSLiteralType')) return inUnion(source, parent);
  if (isOtherVocabulary(expectedWordsAt(source, mention.node))) return undefined;
  if (isSoughtAmongLanes(node)) return alone(false);
  if (is(parent, 'ArrayExpression') && seenCollections.size === seenCollections.add(parent).size)
    return undefined;
  if (is(parent, 'ArrayExpression'))
    return inCollection(
      source,
      parent,
      parent.elements.map((element) => mentionOf(element && unwrap(element))),
    );
  if (is(parent, 'SwitchCase') && is(parent.parent, 'SwitchStatement')) {
    // Members do not count towards the exhaustiveness of a switch over a union of strings.
    const { discriminant } = parent.parent;
    return holdsLane(source, discriminant)
      ? alone(!comparesWithMembers(source, discriminant))
      : undefined;
  }
  return standsForLane(source, node)
    ? alone(!is(parent, 'AssignmentExpression', 'LogicalExpression'))
    : undefined;
}

/** An object whose keys are lanes. */
export function findInKeys(source: SourceCode, node: Node): RawLaneUse | undefined {
  const mentionIn = (property: Node | undefined) =>
    is(property, 'Property') && !property.computed
      ? mentionOf(property.key, keyOf(property.key, false))
      : undefined;
  if (
    !is(node, 'ObjectExpression') ||
    node.properties.length < 2 ||
    !node.properties.some(mentionIn)
  )
    return undefined;
  return inCollection(source, node, node.properties.map(mentionIn));
}

/** The lanes' names that are read as keys, as in `lanes.doing` or `const { doing } = lanes`. */
export function findKeysRead(node: Node): Mention[] {
  const isOfLanes = (object: Node | null) => object && isKeyedByLane(nameOf(unwrap(object)));
  if (is(node, 'MemberExpression')) {
    const mention = mentionOf(node.property, nameOf(node));
    const isCalled = is(node.parent, 'CallExpression') && node.parent.callee === node;
    return mention && !isCalled && isOfLanes(node.object) ? [mention] : [];
  }
  const { parent } = node;
  if (!is(node, 'ObjectPattern') || !is(parent, 'VariableDeclarator') || !isOfLanes(parent.init))
    return [];
  return node.properties.flatMap((property) =>
    is(property, 'Property')
      ? (mentionOf(property.key, keyOf(property.key, property.computed)) ?? [])
      : [],
  );
}
