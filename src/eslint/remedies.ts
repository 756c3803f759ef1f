import type { Rule, SourceCode } from 'eslint';
import type { RawLaneUse, Mention } from './findings.js';
import type { Importer } from './imports.js';
import { isBeyondImports } from './reach.js';
import { memberOf } from './replacement.js';
import { is, unwrap, type Node } from './syntax.js';
import { isTypeChecked, isTypedAsLane, mayHaveOwnLanes } from './value-types.js';

/** An edit after which the program does the same for every value, lane or not. */
export interface Remedy {
  readonly replacement: string;
  readonly fix: Rule.ReportFixer;
  /** True when a person should look first, because a type may change or the usual name is taken. */
  readonly needsReview: boolean;
}

/** `case'done'` needs a space once the quotes are gone. */
function replace(fixer: Rule.RuleFixer, { text }: SourceCode, { range }: Node, code: string) {
  const gapAt = (index: number) => (/\w/.test(text[index] ?? '') ? ' ' : '');
  return fixer.replaceTextRange(range, gapAt(range[0] - 1) + code + gapAt(range[1]));
}

function withMember({ node, text, lane }: Mention, enumName: string): string {
  const member = `${enumName}.${memberOf(lane)}`;
  const { parent } = node;
  if (is(parent, 'JSXAttribute')) return `{${member}}`;
  if (!is(parent, 'Property') || parent.key.range[0] !== node.range[0] || parent.computed)
    return member;
  return parent.shorthand ? `[${member}]: ${text}` : `[${member}]`;
}

/** No member spells an alias, and `parseLane` accepts more strings than the alias does. */
export const aliasIn = ({ mentions }: RawLaneUse) =>
  mentions.find(({ text, lane }) => text !== (lane as string));

const canRewrite = (source: SourceCode, finding: RawLaneUse) =>
  !aliasIn(finding) && !isBeyondImports(source, finding.node);

/** Swaps each string for the `Lane` member that is the same string at run time. */
export function toMembers(
  context: Rule.RuleContext,
  bindingFor: Importer,
  finding: RawLaneUse,
): Remedy | undefined {
  const { sourceCode: source } = context;
  const { node, mentions, affectsTypes } = finding;
  const binding = canRewrite(source, finding) ? bindingFor(node, ['Lane']) : undefined;
  if (!binding) return undefined;
  const { Lane: enumName } = binding.names;
  const mayChangeTypes = isTypeChecked(context) && (affectsTypes || mayHaveOwnLanes(source));
  return {
    replacement: [...new Set(mentions.map(({ lane }) => `Lane.${memberOf(lane)}`))].join(', '),
    needsReview: !binding.isPlain || mayChangeTypes,
    fix: (fixer) => [
      ...binding.addImport(fixer),
      ...mentions.map((mention) =>
        replace(fixer, source, mention.node, withMember(mention, enumName)),
      ),
    ],
  };
}

/** Whether evaluating it more or less often makes no difference. */
function isPlainRead(expression: Node): boolean {
  const node = unwrap(expression);
  return is(node, 'MemberExpression')
    ? isPlainRead(node.object) && isPlainRead(node.property)
    : is(node, 'Identifier', 'PrivateIdentifier', 'ThisExpression', 'Literal');
}

/** Swaps a chain of comparisons for a question to the state, asked only of a value that is a lane. */
export function toStateTest(
  context: Rule.RuleContext,
  bindingFor: Importer,
  finding: RawLaneUse,
  test: string,
): Remedy | undefined {
  const { sourceCode: source } = context;
  const { node, comparison } = finding;
  if (!comparison || !isPlainRead(comparison.subject) || !canRewrite(source, finding))
    return undefined;
  const compiles = !isTypeChecked(context) || isTypedAsLane(source, comparison.subject);
  const dropsComments = source.getCommentsInside(node as never).length > 0;
  const binding = bindingFor(node, ['LANES', 'wpStateFor']);
  if (!compiles || dropsComments || !binding) return undefined;

  const subject = source.getText(comparison.subject as never);
  const { LANES, wpStateFor } = binding.names;
  const asked = `${LANES}.includes(${subject}) && ${wpStateFor}(${subject}).${test}`;
  const replacement = comparison.isNegated ? `!(${asked})` : asked;
  return {
    replacement,
    needsReview: true,
    fix: (fixer) => [...binding.addImport(fixer), replace(fixer, source, node, replacement)],
  };
}
