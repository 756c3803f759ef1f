import type { Rule } from 'eslint';
import { parseLane } from '../lane/lane.js';
import { findAround, findInKeys, findKeysRead, lanesOf, mentionOf } from './findings.js';
import type { Mention, RawLaneUse } from './findings.js';
import { importerFor, type Importer } from './imports.js';
import { laneMeantBy } from './near-miss.js';
import { aliasIn, toMembers, toStateTest } from './remedies.js';
import { memberOf, stateTestFor } from './replacement.js';
import { is, textOf, type Node } from './syntax.js';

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

/** The suggestion changes what the program does, so it is never applied unasked. */
function reportNearMiss(
  context: Rule.RuleContext,
  bindingFor: Importer,
  { node, text, lane }: Mention,
) {
  const mentions = [{ node, text: lane, lane }];
  const remedy = toMembers(context, bindingFor, { node, mentions, affectsTypes: true });
  const replacement = remedy?.replacement ?? `'${lane}'`;
  const fix: Rule.ReportFixer =
    remedy?.fix ?? ((fixer) => fixer.replaceTextRange(node.range, replacement));
  context.report({
    node,
    messageId: 'nearMiss',
    data: { text, members: `Lane.${memberOf(lane)}` },
    // Raw input may really be spelled so, and then needs parseLane rather than a member.
    suggest: parseLane(text).isOk() ? [] : [{ messageId: 'use', data: { replacement }, fix }],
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
      nearMiss: "'{{text}}' is no lane, so no lane ever matches it. Did you mean {{members}}?",
      key: 'Raw lane name as a key. Use [{{members}}], here and where the object is made.',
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
      const [literal, text] = [node as Node, textOf(node as Node)];
      if (text === undefined || reported.has(literal)) return;
      const mention = mentionOf(literal, text);
      if (mention) reportOnce(findAround(context.sourceCode, mention, collections));
      const lane = laneMeantBy(context.sourceCode, literal, text);
      if (lane) reportNearMiss(context, bindingFor, { node: literal, text, lane });
    };
    const checkKeys = (node: unknown) => {
      for (const { node: key, lane } of findKeysRead(node as Node)) {
        reported.add(key);
        context.report({
          node: key,
          messageId: 'key',
          data: { members: `Lane.${memberOf(lane)}` },
        });
      }
    };
    return {
      Literal: checkText,
      TemplateLiteral: checkText,
      MemberExpression: checkKeys,
      ObjectPattern: checkKeys,
      ObjectExpression: (node) => {
        reportOnce(findInKeys(context.sourceCode, node as Node));
      },
    };
  },
};
