// The published rules of this kind pass over `import type`, and a circle of types is as hard to read.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';

const sourceOf = (file, specifier) => resolve(dirname(file), specifier.replace(/\.js$/, '.ts'));

function importsOf(file) {
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  return Array.from(text.matchAll(/ from '(\.[^']+)';$/gm), ([, path]) => sourceOf(file, path));
}

/** The files on a way from `file` to `goal`, if there is one. */
function wayTo(goal, file, seen) {
  if (file === goal) return [goal];
  if (seen.has(file)) return undefined;
  seen.add(file);
  for (const next of importsOf(file)) {
    const way = wayTo(goal, next, seen);
    if (way) return [file, ...way];
  }
  return undefined;
}

export const noImportCycle = {
  meta: { type: 'problem', messages: { cycle: 'This import leads back here: {{way}}.' } },
  create(context) {
    const seen = new Set();
    return {
      'ImportDeclaration, ExportNamedDeclaration[source]'(node) {
        if (!node.source.value.startsWith('.')) return;
        const way = wayTo(context.filename, sourceOf(context.filename, node.source.value), seen);
        const data = { way: way?.map((file) => basename(file)).join(' > ') };
        if (way) context.report({ node, messageId: 'cycle', data });
      },
    };
  },
};
