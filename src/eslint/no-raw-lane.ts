import type { Rule } from 'eslint';
import { findAround, findInKeys, lanesOf, mentionOf, type RawLaneUse } from './findings.js';
import { importerFor, type Importer } from './imports.js';
import { aliasIn, toMembers, toStateTest } from './remedies.js';
import { memberOf, stateTestFor } from './replacement.js';
import { is, type Node } from './syntax.js';

function report(context: Rule.RuleContext, bindingFor: Importer, finding: RawLaneUse): void {
  const { node, mentions } = finding;
  const lanes = lanesOf(mentions);
  const members = [...lanes].map((lane) => `Lane.${memberOf(lane)}`).join(', ');
  const test = is(node, 'ObjectExpression', 'TSUnionType') ? undefined : stateTestFor(lanes);
  const alias = aliasIn(finding);
  const remedies = [
    test === undefined ? undefined : toStateTest(context, bindingFor, finding, test),
    toMembers(context, bindingFor, finding),
  ].filter((remedy) => remedy !== undefined);
  // Swapping in members would silence the advice to use the property that covers them.
  const automatic = test ? undefined : remedies.find(({ needsReview }) => !needsReview);
  context.report({
    node,
    messageId: test ? 'state' : alias ? 'alias' : 'member',
    data: { members, test: test ?? '', alias: alias?.text ?? '' },
    fix: automatic?.fix ?? null,
    suggest: automatic
      ? null
      : remedies.map(({ replacement, fix }) => ({ messageId: 'use', data: { replacement }, fix })),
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
      state:
        'One property covers these lanes. Use wpStateFor(lane).{{test}}, on a Lane from parseLane.',
      alias:
        "'{{alias}}' is an alias that no log stores. Read the value with parseLane, and use {{members}}. Check the callers first: the alias and its lane then count as one.",
      use: 'Use {{replacement}}.',
    },
  },
  create(context) {
    const bindingFor = importerFor(context);
    const reported = new Set<Node>();
    const collections = new Set<Node>();
    const reportOnce = (finding: RawLaneUse | undefined) => {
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
