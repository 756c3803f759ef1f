import type { Rule } from 'eslint';
import {
  findAround,
  findInKeys,
  lanesOf,
  mentionOf,
  type Finding,
  type Mention,
} from './findings.js';
import { bindingFor, type Binding } from './imports.js';
import { memberOf, stateTestFor } from './replacement.js';
import { is, type Node } from './syntax.js';

function withMember({ node, text, lane }: Mention, enumName: string): string {
  const member = `${enumName}.${memberOf(lane)}`;
  const { parent } = node;
  if (!is(parent, 'Property') || parent.key.range[0] !== node.range[0] || parent.computed)
    return member;
  return parent.shorthand ? `[${member}]: ${text}` : `[${member}]`;
}

function toMembers({ mentions }: Finding, binding: Binding): Rule.ReportFixer {
  return (fixer) => [
    ...binding.addImport(fixer),
    ...mentions.map((mention) => {
      // `case'done'` needs a space once the quotes are gone.
      const isTight =
        is(mention.node.parent, 'SwitchCase') &&
        mention.node.range[0] === mention.node.parent.range[0] + 4;
      return fixer.replaceTextRange(
        mention.node.range,
        (isTight ? ' ' : '') + withMember(mention, binding.name),
      );
    }),
  ];
}

function toStateTest(
  context: Rule.RuleContext,
  { node, comparison }: Finding,
  test: string,
): Rule.SuggestionReportDescriptor[] {
  const binding = comparison && bindingFor(context, node, 'wpStateFor');
  if (!comparison || !binding) return [];
  const asked = `${binding.name}(${context.sourceCode.getText(comparison.subject as never)}).${test}`;
  const negated = test.includes('===') ? asked.replace(/===(?= '\w+'$)/, '!==') : `!${asked}`;
  const replacement = comparison.isNegated ? negated : asked;
  return [
    {
      messageId: 'use',
      data: { replacement },
      fix: (fixer) => [
        ...binding.addImport(fixer),
        fixer.replaceTextRange(node.range, replacement),
      ],
    },
  ];
}

function report(context: Rule.RuleContext, finding: Finding): void {
  const { node, mentions, affectsTypes } = finding;
  const lanes = lanesOf(mentions);
  const members = [...lanes].map((lane) => `Lane.${memberOf(lane)}`).join(', ');
  const test = is(node, 'ObjectExpression', 'TSUnionType') ? undefined : stateTestFor(lanes);
  const alias = mentions.find(({ text, lane }) => text !== (lane as string));
  const binding = bindingFor(context, node, 'Lane');
  const fix = binding && toMembers(finding, binding);
  const isTypeScript =
    /\.[cm]?tsx?$/.test(context.filename) ||
    'esTreeNodeToTSNodeMap' in ((context.sourceCode.parserServices ?? {}) as object);
  // A member is the same string at run time. A state test is not the same for a name that is no lane.
  const isSafe = binding?.isPlain === true && !alias && !test && !(affectsTypes && isTypeScript);
  context.report({
    node,
    messageId: test ? 'state' : alias ? 'alias' : 'member',
    data: { members, test: test ?? '', alias: alias?.text ?? '' },
    fix: isSafe ? (fix ?? null) : null,
    suggest: isSafe
      ? null
      : [
          ...(test ? toStateTest(context, finding, test) : []),
          ...(fix ? [{ messageId: 'use', data: { replacement: members }, fix }] : []),
        ],
  });
}

export const noRawLane: Rule.RuleModule = {
  meta: {
    type: 'problem',
    docs: { description: 'Use Lane and WPState instead of raw lane strings', recommended: true },
    fixable: 'code',
    hasSuggestions: true,
    schema: [],
    messages: {
      member: 'Raw lane name. Use {{members}}.',
      state: 'These lanes have a name. Use wpStateFor(lane).{{test}}.',
      alias:
        "'{{alias}}' is an alias that no log stores. Read the value with parseLane, and use {{members}}.",
      use: 'Use {{replacement}}.',
    },
  },
  create(context) {
    const reported = new Set<Node>();
    const reportOnce = (finding: Finding | undefined) => {
      if (!finding) return;
      for (const { node } of finding.mentions) reported.add(node);
      report(context, finding);
    };
    const checkText = (node: unknown) => {
      const mention = mentionOf(node as Node);
      if (mention && !reported.has(mention.node))
        reportOnce(findAround(context.sourceCode, mention));
    };
    return {
      Literal: checkText,
      TemplateLiteral: checkText,
      ObjectExpression: (node) => {
        reportOnce(findInKeys(context.sourceCode, node as Node));
      },
    };
  },
};
