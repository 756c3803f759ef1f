import { err, fromThrowable, type Result } from 'neverthrow';
import type picomatch from 'picomatch';
import * as z from 'zod/mini';
import type { InputCode } from '../format/limits.js';
import { parseYamlMapping } from '../format/yaml.js';
import { listSome, quote, type Problem } from '../problem/problem.js';
import { nonEmptyText, parseFields } from '../schema/fields.js';
import { once } from '../schema/once.js';

export const DEFAULT_SCHEMA = 'spec-driven';
export const TASKS_FILE = 'tasks.md';

/** Some files of a change. */
export interface Pattern {
  /** As the schema has it. */
  readonly glob: string;
  /** The one file that it names or, with `matches`, the folder that holds every match. */
  readonly path: string;
  readonly matches?: (path: string) => boolean;
}

/** Which documents a change needs, and in which order. */
export interface Schema {
  /** Each after those that it requires. */
  readonly artifacts: readonly {
    readonly id: string;
    readonly generates: Pattern;
    readonly requires: readonly string[];
  }[];
  /** The artifacts that must exist before the work starts. */
  readonly applyRequires: readonly string[];
  /** The files whose boxes tell whether the work is done. */
  readonly tracks: Pattern | null;
  /** The files whose boxes `openspec list` counts. */
  readonly counted: Pattern | null;
}

const schemaFields = /* @__PURE__ */ once(() => {
  const inside = /^(?![/\\]|[A-Za-z]:|(?:.*[/\\])?\.\.(?:[/\\]|$))[^\0]+$/;
  const path = z.string().check(z.regex(inside, 'a path inside the folder'));
  const artifact = z.object({
    id: nonEmptyText(),
    generates: path,
    description: z.string(),
    template: path,
    requires: z.optional(z.array(z.string())),
  });
  return z.object({
    name: nonEmptyText(),
    version: z.string().check(z.regex(/^[1-9]\d*(?:\.0+)?$/, 'a whole number from 1')),
    artifacts: z.array(artifact).check(z.minLength(1), z.maxLength(1000)),
    apply: z.optional(
      z.object({ requires: z.array(z.string()).check(z.minLength(1)), tracks: z.nullish(path) }),
    ),
  });
});

type Declared = z.output<ReturnType<typeof schemaFields>>;

const file = (path: string): Pattern => ({ glob: path, path });

const SPECS: Pattern = {
  glob: 'specs/**/*.md',
  path: 'specs',
  matches: (path) => path.endsWith('.md') && !path.includes('/.'),
};

export const BUILT_IN: Schema = {
  artifacts: [
    { id: 'proposal', generates: file('proposal.md'), requires: [] },
    { id: 'specs', generates: SPECS, requires: ['proposal'] },
    { id: 'design', generates: file('design.md'), requires: ['proposal'] },
    { id: 'tasks', generates: file(TASKS_FILE), requires: ['specs', 'design'] },
  ],
  applyRequires: ['tasks'],
  tracks: file(TASKS_FILE),
  counted: file(TASKS_FILE),
};

type SchemaError = Problem<'schema-invalid' | InputCode>;

const invalid = (message: string) => err({ code: 'schema-invalid', message } as const);

/** OpenSpec takes a pattern with no wildcard as a plain path, whatever else it holds. */
function patternOf(glob: string, matcher: typeof picomatch): Pattern {
  const path = glob.replaceAll('\\', '/').replace(/(?<=^|\/)(?:\.?\/)+/g, '');
  if (!/[*?[]|[!+@]\(.*\)|\{.*(?:,|\.\.).*\}/.test(path)) return { glob, path };
  const isMatch = matcher(path, { posix: true });
  return { glob, path: matcher.scan(path).base, matches: (name) => isMatch(name) };
}

function buildSchema(
  { artifacts: declared, apply }: Declared,
  matcher: typeof picomatch,
): Result<Schema, SchemaError> {
  const ids = new Set(declared.map(({ id }) => id));
  if (ids.size < declared.length) return invalid('Two artifacts have one id. Rename one.');
  const named = [...declared.flatMap(({ requires = [] }) => requires), ...(apply?.requires ?? [])];
  const unknown = named.find((id) => !ids.has(id));
  if (unknown !== undefined) return invalid(`There is no artifact ${quote(unknown)} to require.`);
  const ordered: Declared['artifacts'][number][] = [];
  while (ids.size > 0) {
    const next = declared.find(
      ({ id, requires = [] }) => ids.has(id) && !requires.some((one) => ids.has(one)),
    );
    if (!next)
      return invalid(`These artifacts require each other in a circle: ${listSome([...ids])}.`);
    ids.delete(next.id);
    ordered.push(next);
  }
  const build = (): Schema => {
    const artifacts = ordered.map(({ id, generates, requires = [] }) => {
      return { id, generates: patternOf(generates, matcher), requires };
    });
    const tracks = apply?.tracks;
    const counted = artifacts.find(({ id, generates }) =>
      tracks ? generates.glob === tracks : id === 'tasks',
    );
    return {
      artifacts,
      applyRequires: apply?.requires ?? declared.map(({ id }) => id),
      tracks: tracks ? patternOf(tracks, matcher) : null,
      counted: counted?.generates ?? null,
    };
  };
  return fromThrowable(build)().orElse(() => invalid('A pattern in it is no glob. Correct it.'));
}

export function parseSchema(text: string, matcher: typeof picomatch): Result<Schema, SchemaError> {
  return parseYamlMapping(text, { syntax: 'schema-invalid' })
    .andThen((data) => parseFields(schemaFields(), data, { invalid: 'schema-invalid' }))
    .andThen((declared) => buildSchema(declared, matcher));
}
