import * as jsYaml from 'js-yaml';
import { err, ok, type Result } from 'neverthrow';
import { messageOf, quote, type Problem } from '../problem/problem.js';
import { isMapping, type Mapping } from '../schema/mapping.js';
import { conflictIn } from './conflict.js';
import { readText } from './file-text.js';
import { DATA_LIMIT, MAX_DEPTH, TOO_DEEP, tooLarge, type InputCode } from './limits.js';

/** A format's own codes for the ways in which its YAML can be wrong. */
export interface YamlCodes<Code extends string> {
  readonly syntax: Code;
  readonly duplicateKey?: Code;
  readonly shape?: Code;
}

// js-yaml exports its built-in types, but its typings leave them out.
const { types } = jsYaml as unknown as { types: Record<'null' | 'merge', jsYaml.Type> };

const taggedText = (name: string) =>
  new jsYaml.Type(`tag:yaml.org,2002:${name}`, { kind: 'scalar' });

/** Every scalar but null stays as written, so `1.10` and `2026-04-09` lose nothing. */
const TEXT_SCHEMA = jsYaml.FAILSAFE_SCHEMA.extend({
  implicit: [types.null, types.merge],
  explicit: ['bool', 'int', 'float', 'timestamp', 'binary'].map(taggedText),
});

/** Spec Kitty reads an unquoted `1_000` as a number. js-yaml quotes whatever its schema could take for a type. */
const WRITING_SCHEMA = jsYaml.DEFAULT_SCHEMA.extend({
  implicit: [
    new jsYaml.Type('!grouped-digits', {
      kind: 'scalar',
      resolve: (text: string) => text.includes('_') && /^[-+]?[\d._][\w.:+-]*$/.test(text),
    }),
  ],
});

function repeatedKey({ buffer, position }: jsYaml.Mark): string {
  return /^\s*["']?([^:"'\n]*)/.exec(buffer.slice(position, position + 200))?.[1]?.trim() ?? '';
}

/** Walks a value as if its aliases were written out, and stops at the first limit it passes. */
function checkExpansion(root: unknown): Problem<InputCode> | undefined {
  let size = 0;
  const visit = (value: unknown, depth: number): Problem<InputCode> | undefined => {
    size += typeof value === 'string' ? value.length + 1 : 1;
    if (size > DATA_LIMIT.bytes)
      return tooLarge({ ...DATA_LIMIT, subject: 'YAML with its aliases expanded' });
    if (typeof value !== 'object' || value === null) return undefined;
    if (depth > MAX_DEPTH) return TOO_DEEP;
    for (const child of Array.isArray(value)
      ? (value as unknown[])
      : Object.entries(value).flat()) {
      const problem = visit(child, depth + 1);
      if (problem) return problem;
    }
    return undefined;
  };
  return visit(root, 1);
}

function explain<Code extends string>(
  error: unknown,
  codes: YamlCodes<Code>,
): Problem<Code> | Problem<InputCode> {
  const { reason = messageOf(error), mark } = error as Partial<jsYaml.YAMLException>;
  if (reason.startsWith('nesting exceeded')) return TOO_DEEP;
  const place = mark && { line: mark.line + 1 };
  const field = mark && reason === 'duplicated mapping key' ? repeatedKey(mark) : undefined;
  return field !== undefined
    ? {
        code: codes.duplicateKey ?? codes.syntax,
        field,
        message: `The key ${quote(field)} is repeated. Keep one.`,
        ...place,
      }
    : {
        code: codes.syntax,
        message: `Not valid YAML: ${reason}. Indent with spaces, and quote text that holds ": ".`,
        ...place,
      };
}

/** Reads one YAML mapping. An empty document is an empty mapping. */
export function parseYamlMapping<Code extends string>(
  input: unknown,
  codes: YamlCodes<Code>,
): Result<Mapping, Problem<Code> | Problem<InputCode>> {
  return readText(input, DATA_LIMIT).andThen(
    (text): Result<Mapping, Problem<Code> | Problem<InputCode>> => {
      const conflict = conflictIn(text, codes.syntax);
      if (conflict) return err(conflict);
      let value: unknown;
      try {
        value = jsYaml.load(text, { schema: TEXT_SCHEMA }) ?? {};
      } catch (error) {
        return err(explain(error, codes));
      }
      const mayHaveAliases = text.includes('&') && text.includes('*');
      const excess = mayHaveAliases ? checkExpansion(value) : undefined;
      if (excess) return err(excess);
      return isMapping(value)
        ? ok(value)
        : err({ code: codes.shape ?? codes.syntax, message: 'Expected "key: value" lines.' });
    },
  );
}

/** Writes YAML as Spec Kitty lays it out. Text that looks like anything else is quoted. */
export function renderYaml(value: Mapping): string {
  return jsYaml.dump(value, {
    schema: WRITING_SCHEMA,
    lineWidth: -1,
    noArrayIndent: true,
    noRefs: true,
  });
}
