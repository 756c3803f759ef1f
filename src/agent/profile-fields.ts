import * as z from 'zod/mini';
import { isMapping, type Mapping } from '../input/json.js';
import { once } from '../input/once.js';
import { integer, nonEmptyText } from '../input/schema.js';
import type { AgentProfile } from './profile.js';

export const CONTEXT_SOURCE_KEYS = [
  'doctrine-layers',
  'directives',
  'tactics',
  'toolguides',
  'styleguides',
  'additional',
];

const ROUTING_KEYS = [
  'languages',
  'frameworks',
  'file-patterns',
  'domain-keywords',
  'writing-style',
  'complexity-preference',
];
const COLLABORATION_KEYS = [
  'handoff-to',
  'handoff-from',
  'works-with',
  'output-artifacts',
  'operating-procedures',
  'canonical-verbs',
];
const FOCUS_KEYS = ['secondary-awareness', 'avoidance-boundary', 'success-definition'];

export const DEFAULTS = {
  description: '',
  avatarImage: null,
  specializesFrom: null,
  schemaVersion: '1.0',
  routingPriority: 50,
  maxConcurrentTasks: 5,
  sentinel: false,
  model: null,
  effort: null,
  initializationDeclaration: '',
  capabilities: [],
  appliesToLanguages: [],
  specializationContext: null,
  collaboration: {},
  contextSources: {},
  modeDefaults: [],
  directiveReferences: [],
  tacticReferences: [],
  toolguideReferences: [],
  styleguideReferences: [],
  selfReviewProtocol: null,
  excluding: null,
} as const satisfies Partial<AgentProfile>;

/** A profile as its file spells it, with only the keys that the file sets. */
export const profileFields = /* @__PURE__ */ once(() => {
  const text = z.string();
  const textOrNull = z.nullish(text);
  const orEmpty = (schema: z.ZodMiniType, empty: () => unknown) =>
    z.optional(
      z.pipe(
        z.transform((value) => value ?? empty()),
        schema,
      ),
    );
  const listOf = (item: z.ZodMiniType) => orEmpty(z.array(item), () => []);
  const texts = listOf(text);
  const prose = orEmpty(text, () => '');
  const all = (keys: readonly string[], schema: z.ZodMiniType) =>
    Object.fromEntries(keys.map((key) => [key, schema]));
  const entries = (...keys: string[]) => listOf(z.looseObject(all(keys, text)));
  const references = entries('id', 'rationale');
  return z.object({
    'profile-id': nonEmptyText(),
    name: text,
    roles: z.array(text),
    purpose: text,
    description: prose,
    'avatar-image': textOrNull,
    'specializes-from': textOrNull,
    'schema-version': z.optional(z.enum(['1.0', '2'])),
    'routing-priority': z.optional(integer(0, 100)),
    'max-concurrent-tasks': z.optional(integer(1)),
    sentinel: z.optional(z.union([z.boolean(), z.stringbool()], 'true or false')),
    model: textOrNull,
    effort: textOrNull,
    'initialization-declaration': prose,
    capabilities: texts,
    applies_to_languages: texts,
    specialization: z.looseObject({ 'primary-focus': text, ...all(FOCUS_KEYS, prose) }),
    'specialization-context': z.nullish(z.looseObject(all(ROUTING_KEYS, texts))),
    collaboration: orEmpty(z.looseObject(all(COLLABORATION_KEYS, texts)), () => ({})),
    'context-sources': orEmpty(z.looseObject(all(CONTEXT_SOURCE_KEYS, texts)), () => ({})),
    'mode-defaults': entries('mode', 'description', 'use-case'),
    'directive-references': entries('code', 'name', 'rationale'),
    'tactic-references': references,
    'toolguide-references': references,
    'styleguide-references': references,
    'self-review-protocol': z.nullish(
      z.looseObject({
        steps: z.array(z.looseObject({ name: text, gate: text, command: textOrNull })),
      }),
    ),
    excluding: z.nullish(
      z.union(
        [z.array(text), z.record(text, z.array(text))],
        'a list of keys, or a mapping from key to a list',
      ),
    ),
  });
});

/** Each key of the file by its other spellings, and each field's name by its key. */
const spellings = /* @__PURE__ */ once(() => {
  const nested = [
    ...CONTEXT_SOURCE_KEYS,
    ...ROUTING_KEYS,
    ...COLLABORATION_KEYS,
    ...FOCUS_KEYS,
    'primary-focus',
    'use-case',
  ];
  const keys = [...Object.keys(profileFields().shape), ...nested];
  const camel = (key: string) =>
    key.replace(/[-_](.)/g, (_, letter: string) => letter.toUpperCase());
  return {
    keys: new Map(
      keys.flatMap((key) =>
        [camel(key), key.replaceAll('-', '_'), key.replaceAll('_', '-')].map((other) => [
          other,
          key,
        ]),
      ),
    ),
    fields: new Map(keys.map((key) => [key, camel(key)])),
  };
});

function rename(value: unknown, names: ReadonlyMap<string, string>): unknown {
  if (Array.isArray(value)) return value.map((item) => rename(item, names));
  if (!isMapping(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => {
      const name = names.get(key);
      const isOpaque = name === undefined || name === 'excluding';
      // Where two spellings of a key meet, the usual one counts and the other is reported as unknown.
      return [
        name !== undefined && !Object.hasOwn(value, name) ? name : key,
        isOpaque ? child : rename(child, names),
      ];
    }),
  );
}

export const fileKeyOf = (name: string): string => spellings().keys.get(name) ?? name;

export const toFileKeys = (mapping: Mapping) => rename(mapping, spellings().keys) as Mapping;

export const toFieldNames = (mapping: Mapping) => rename(mapping, spellings().fields) as Mapping;
