import type { Rule } from 'eslint';
import { requiredModule } from './imports.js';
import { is, textOf, type Node } from './syntax.js';

function moduleOf(node: Node): string | undefined {
  if (
    is(node, 'ImportDeclaration', 'ExportAllDeclaration', 'ExportNamedDeclaration', 'TSImportType')
  )
    return textOf(node.source);
  return is(node, 'TSExternalModuleReference') ? textOf(node.expression) : requiredModule(node);
}

export const noLegacyImport: Rule.RuleModule = {
  meta: {
    type: 'problem',
    docs: { description: 'Keep migrated code off worklanes/legacy' },
    schema: [],
    messages: {
      legacy:
        "This code is migrated. Import from 'worklanes'; each legacy function's comment names its replacement.",
    },
  },
  create(context) {
    const check = (node: Rule.Node) => {
      if (moduleOf(node as Node) === 'worklanes/legacy')
        context.report({ node, messageId: 'legacy' });
    };
    return {
      ImportDeclaration: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
      ImportExpression: check,
      CallExpression: check,
      TSExternalModuleReference: check,
      TSImportType: check,
    };
  },
};
