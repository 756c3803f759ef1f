import type { Rule, SourceCode } from 'eslint';
import {
  findAround,
  findInKeys,
  lanesOf,
  mentionOf,
  type Finding,
  type Mention,
} from './findings.js';
import { importerFor, type Binding, type Importer } from './imports.js';
import { memberOf, stateTestFor } from './replacement.js';
import { is, nameOf, type Node } from './syntax.js';

function withMember({ node, text, lane }: Mention, enumName: string): string {
  const member = `${enumName}.${memberOf(lane)}`;
  const { parent } = node;
  if (is(parent, 'JSXAttribute')) return `{${member}}`;
  if (!is(parent, 'Property') || parent.key.range[0] !== node.range[0] || parent.computed)
    return member;
  return parent.shorthand ? `[${member}]: ${text}` : `[${member}]`;
}

function toMembers(
  { text }: SourceCode,
  { mentions }: Finding,
  binding: Binding,
): Rule.ReportFixer {
  // `case'done'` needs a space once the quotes are gone.
  const gapAt = (index: number) => (/\w/.test(text[index] ?? '') ? ' ' : '');
  return (fixer) => [
    ...binding.addImport(fixer),
    ...mentions.map((mention) => {
      const { range } = mention.node;
      return fixer.replaceTextRange(
        range,
        gapAt(range[0] - 1) + withMember(mention, binding.name) + gapAt(range[1]),
      );
    }),
  ];
}

/** Browser drivers send such a function to the page as text, where no import reaches it. */
function runsElsewhere(source: SourceCode, node: Node): boolean {
  return (source.getAncestors(node as never) as Node[]).some(
    (ancestor) =>
      is(ancestor, 'CallExpression') &&
      /^(?:evaluate\w*|\$+eval|addInitScript|waitForFunction|execute\w*Script)$/.test(
        nameOf(ancestor.callee) ?? '',
      ),
  );
}

function isTypeChecked({ filename, sourceCode }: Rule.RuleContext): boolean {
  const hasTypeScriptParser =
    'esTreeNodeToTSNodeMap' in ((sourceCode.parserServices ?? {}) as object);
  return (
    hasTypeScriptParser ||
    /\.[cm]?tsx?$/.test(filename) ||
    sourceCode.text.slice(0, 2000).includes('@ts-check')
  );
}

function toStateTest(
  context: Rule.RuleContext,
  bindingFor: Importer,
  { node, comparison }: Finding,
  test: string,
): Rule.SuggestionReportDescriptor[] {
  const binding = comparison && bindingFor(node, 'wpStateFor');
  if (!comparison || !binding) return [];
  const asked = `${binding.name}(${context.sourceCode.getText(comparison.subject as never)}).${test}`;
  const negated = test.includes('===') ? asked.replace(/===(?= '\w+'$)/, '!==') : `!${asked}`;
  const replacement = comparison.isNegated ? negated : asked;
  return [
    {
      messageId: 'useState',
      data: { replacement },
      fix: (fixer) => [
        ...binding.addImport(fixer),
        fixer.replaceTextRange(node.range, replacement),
      ],
    },
  ];
}

function report(context: Rule.RuleContext, bindingFor: Importer, finding: Finding): void {
  const { node, mentions, affectsTypes } = finding;
  const lanes = lanesOf(mentions);
  const members = [...lanes].map((lane) => `Lane.${memberOf(lane)}`).join(', ');
  const test = is(node, 'ObjectExpression', 'TSUnionType') ? undefined : stateTestFor(lanes);
  const alias = mentions.find(({ text, lane }) => text !== (lane as string));
  const binding = bindingFor(node, 'Lane');
  const fix = binding && toMembers(context.sourceCode, finding, binding);
  // A member is the same string at run time. A state test is not the same for a name that is no lane.
  const isSafe =
    binding?.isPlain === true &&
    !alias &&
    !test &&
    !(affectsTypes && isTypeChecked(context)) &&
    !runsElsewhere(context.sourceCode, node);
  context.report({
    node,
    messageId: test ? 'state' : alias ? 'alias' : 'member',
    data: { members, test: test ?? '', alias: alias?.text ?? '' },
    fix: isSafe ? (fix ?? null) : null,
    suggest: isSafe
      ? null
      : [
          ...(test ? toStateTest(context, bindingFor, finding, test) : []),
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
      useState: 'Use {{replacement}}, if the value is a Lane. Get one from parseLane.',
    },
  },
  create(context) {
    const bindingFor = importerFor(context);
    const reported = new Set<Node>();
    const collections = new Set<Node>();
    const reportOnce = (finding: Finding | undefined) => {
      if (!finding) return;
      for (const { node } of finding.mentions) reported.add(node);
      report(context, bindingFor, finding);
    };
    const checkText = (node: unknown) => {
      const mention = mentionOf(node as Node);
      if (mention && !reported.has(mention.node))
        reportOnce(findAround(context.sourceCode, mention, collections));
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
