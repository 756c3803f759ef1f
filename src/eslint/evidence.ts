import type { Scope, SourceCode } from 'eslint';
import { Lane, laneNamed } from '../lane/lane.js';
import { is, keyOf, nameOf, outermost, receiverOf, textOf, unwrap, type Node } from './syntax.js';
import { declaredWordsOf, typeServicesOf } from './value-types.js';

// Neither a lane's name nor a property called `lane` proves anything alone: subtasks are `done`,
// and other products have lanes. The rule needs both, or several names that only occur together.

const wordsOf = (name = '') =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .split(/[_$]+/)
    .filter(Boolean);

/** `lane`, `to_lane`, `currentLane`, `targetLaneId`, `laneOf`; not `plane` or `laneWidth`. */
export const namesALane = (name: string | undefined) =>
  /(?:^| )lane(?: of| for| name| id)?$/.test(wordsOf(name).join(' '));

/** `lanes`, `ACTIVE_LANES`, `mappedLaneIds`. */
const namesLanes = (name: string | undefined) =>
  /(?:^| )(?:lanes|lane ids)$/.test(wordsOf(name).join(' '));

/** `lanes`, `cardsByLane`, `laneCounts`. */
export const isKeyedByLane = (name: string | undefined) =>
  /(?:^| )(?:lanes|by lane|lane (?:counts|totals))$/.test(wordsOf(name).join(' '));

const mentionsLanes = (name: string | undefined) =>
  wordsOf(name).some((word) => word === 'lane' || word === 'lanes');

export function variableOf(
  source: SourceCode,
  node: Node,
  name: string,
): Scope.Variable | undefined {
  let scope: Scope.Scope | null = source.getScope(node as never);
  while (scope && !scope.set.has(name)) scope = scope.upper;
  return scope?.set.get(name);
}

/** Undefined when the file is linted without type information. */
function typeNameOf(source: SourceCode, node: Node): string | undefined {
  const services = typeServicesOf(source);
  return services?.program.getTypeChecker().typeToString(services.getTypeAtLocation(node));
}

/** A word that is no lane shows another vocabulary, unless the lanes are many and unmistakable. */
export function isOtherVocabulary(words: readonly (string | undefined)[]): boolean {
  const lanes = words.map(laneNamed).filter((lane) => lane !== undefined);
  const outweighs = lanes.length * 2 > words.length && lanes.includes(Lane.ForReview);
  return lanes.length < words.length && !outweighs;
}

/** Follows `const { lane: column } = wp` and `const column = wp.lane`. */
function isBoundToLane(source: SourceCode, node: Node, depth: number): boolean {
  const definition = is(node, 'Identifier')
    ? variableOf(source, node, node.name)?.defs[0]
    : undefined;
  const name = definition?.name as Node | undefined;
  const holder = is(name?.parent, 'AssignmentPattern') ? name.parent.parent : name?.parent;
  if (is(holder, 'Property')) return namesALane(keyOf(holder.key, holder.computed));
  return (
    is(holder, 'VariableDeclarator') &&
    holder.init !== null &&
    holdsLane(source, holder.init, depth + 1)
  );
}

/** Whether an expression is a lane, by its name, its origin or its type. */
export function holdsLane(source: SourceCode, expression: Node, depth = 0): boolean {
  if (depth > 8 || isOtherVocabulary(declaredWordsOf(source, expression))) return false;
  const node = unwrap(expression);
  if (namesALane(nameOf(node)) || isBoundToLane(source, node, depth)) return true;
  if (is(node, 'LogicalExpression') && node.operator !== '&&')
    return holdsLane(source, node.left, depth + 1);
  if (is(node, 'MemberExpression') && node.computed && namesLanes(nameOf(node.object))) return true;
  if (is(node, 'CallExpression')) {
    const callee = unwrap(node.callee);
    const [argument] = node.arguments;
    if (argument && nameOf(callee) === 'String') return holdsLane(source, argument, depth + 1);
    const isTidying =
      is(callee, 'MemberExpression') && ['trim', 'toLowerCase'].includes(nameOf(callee) ?? '');
    if (isTidying ? holdsLane(source, callee.object, depth + 1) : namesALane(nameOf(callee)))
      return true;
  }
  return /^(?:Display)?Lane\b/.test(typeNameOf(source, node) ?? '');
}

const PROBES = ['has', 'includes', 'indexOf'];

/** Whether a value is looked up among lanes, as in `mappedLaneIds.includes(value)`. */
export function isSoughtAmongLanes(value: Node): boolean {
  const { parent } = value;
  if (!is(parent, 'CallExpression') || parent.arguments[0] !== value) return false;
  const callee = unwrap(parent.callee);
  return (
    is(callee, 'MemberExpression') &&
    PROBES.includes(nameOf(callee) ?? '') &&
    namesLanes(nameOf(unwrap(callee.object)))
  );
}

/** Whether a collection is asked about a lane, as in `.has(wp.lane)` or `[wp.lane]`. */
export function isProbedWithLane(source: SourceCode, collection: Node): boolean {
  const access = outermost(collection).parent;
  if (!is(access, 'MemberExpression')) return false;
  if (access.computed && textOf(access.property) === undefined)
    return holdsLane(source, access.property);
  const call = outermost(access).parent;
  const argument =
    is(call, 'CallExpression') && PROBES.includes(nameOf(access) ?? '')
      ? call.arguments[0]
      : undefined;
  return argument !== undefined && holdsLane(source, argument);
}

/** Whether a list, a union or the keys of an object, all of them lane names, really are lanes. */
export function collectsLanes(
  source: SourceCode,
  literal: Node,
  lanes: ReadonlySet<Lane>,
): boolean {
  if (
    (lanes.has(Lane.ForReview) && lanes.size >= 2) ||
    (lanes.has(Lane.Claimed) && lanes.size >= 3) ||
    lanes.size >= 5
  )
    return true;
  const { parent } = outermost(literal);
  const isWrapped =
    is(parent, 'NewExpression', 'CallExpression') &&
    ['Set', 'freeze'].includes(nameOf(parent.callee) ?? '');
  const collection = isWrapped ? parent : literal;
  const receiver = receiverOf(collection);
  if (mentionsLanes(receiver) || isProbedWithLane(source, collection)) return true;
  const isVariable =
    receiver !== undefined && is(outermost(collection).parent, 'VariableDeclarator');
  const uses = isVariable ? (variableOf(source, collection, receiver)?.references ?? []) : [];
  return uses.some(({ identifier }) => isProbedWithLane(source, identifier as Node));
}
