import type { Rule, SourceCode } from 'eslint';
import { LANES } from '../lane/lane.js';
import { unwrap, type Node } from './syntax.js';

// The parts of TypeScript's API in use, spelled out so that the plugin does not depend on it.

interface Type {
  readonly value?: unknown;
  readonly symbol?: { readonly name: string };
  readonly types: readonly Type[];
  isUnion(): boolean;
}

interface Checker {
  typeToString(type: Type): string;
  getBaseTypeOfLiteralType(type: Type): Type;
  getContextualType(node: unknown): Type | undefined;
  getTypeOfSymbol(symbol: unknown): Type;
}

interface Services {
  readonly program: { getTypeChecker(): Checker };
  readonly esTreeNodeToTSNodeMap: { get(node: Node): unknown };
  getTypeAtLocation(node: Node): Type;
  getSymbolAtLocation(node: Node): unknown;
}

/** Undefined when the file is linted without type information. */
export function typeServicesOf(source: SourceCode): Services | undefined {
  const services = source.parserServices as Partial<Services> | undefined;
  return services?.program && services.getTypeAtLocation ? (services as Services) : undefined;
}

/** Whether a compiler checks the file, even if the linter has no type information. */
export function isTypeChecked({ filename, sourceCode }: Rule.RuleContext): boolean {
  if (/\.[cm]?jsx?$/.test(filename)) return sourceCode.text.slice(0, 2000).includes('@ts-check');
  const hasTypeScriptParser =
    'esTreeNodeToTSNodeMap' in ((sourceCode.parserServices ?? {}) as object);
  return hasTypeScriptParser || /\.[cm]?tsx?$/.test(filename);
}

const alternativesOf = (type: Type) => (type.isUnion() ? type.types : [type]);

const wordsIn = (type: Type | undefined) =>
  (type ? alternativesOf(type) : [])
    .map(({ value }) => value)
    .filter((value) => typeof value === 'string');

/** The strings that an expression's declared type lists, before any narrowing. */
export function declaredWordsOf(source: SourceCode, expression: Node): string[] {
  const services = typeServicesOf(source);
  if (!services) return [];
  const node = unwrap(expression);
  const symbol = services.getSymbolAtLocation(node);
  const checker = services.program.getTypeChecker();
  return wordsIn(symbol ? checker.getTypeOfSymbol(symbol) : services.getTypeAtLocation(node));
}

/** The strings that the type of the variable, property or parameter receiving a value lists. */
export function expectedWordsAt(source: SourceCode, value: Node): string[] {
  const services = typeServicesOf(source);
  return wordsIn(
    services?.program.getTypeChecker().getContextualType(services.esTreeNodeToTSNodeMap.get(value)),
  );
}

function isLaneMember(checker: Checker, type: Type): boolean {
  const owner = checker.getBaseTypeOfLiteralType(type);
  return owner.symbol?.name === 'Lane' && wordsIn(owner).sort().join() === LANES.toSorted().join();
}

function isAlways(source: SourceCode, node: Node, test: (checker: Checker, type: Type) => boolean) {
  const services = typeServicesOf(source);
  if (!services) return false;
  const checker = services.program.getTypeChecker();
  return alternativesOf(services.getTypeAtLocation(node)).every((type) => test(checker, type));
}

/** Whether the type is this library's `Lane`. False without type information. */
export const isTypedAsLane = (source: SourceCode, node: Node) =>
  isAlways(source, node, isLaneMember);

/** Whether a `Lane` member compares with the value as a string does. False without type information. */
export const comparesWithMembers = (source: SourceCode, node: Node) =>
  isAlways(
    source,
    node,
    (checker, type) =>
      /^(?:string|any|unknown|null|undefined)$/.test(checker.typeToString(type)) ||
      isLaneMember(checker, type),
  );

const OWN_LANE_TYPE = /\b(?!(?:Display|Next|Work)Lane\b)[A-Z]\w*Lane(?:Id)?\b/;
const UNION_OF_WORDS = /(?<!\|)\|\s*['"]|['"]\s*\|(?!\|)/;

/** Without type information, whether the file shows a type of its own that a string could belong to. */
export function mayHaveOwnLanes(source: SourceCode): boolean {
  return (
    !typeServicesOf(source) && (OWN_LANE_TYPE.test(source.text) || UNION_OF_WORDS.test(source.text))
  );
}
