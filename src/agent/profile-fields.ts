import * as z from 'zod/mini';
import type { ShapeOf } from '../schema/branded-schema.js';
import { integer, nonEmptyText } from '../schema/fields.js';
import { isMapping, type Mapping } from '../schema/mapping.js';
import { once } from '../schema/once.js';
import type { AgentProfile } from './profile.js';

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

/** What a profile's file can set. The rest of a profile follows from these. */
export type ProfileFields = Omit<AgentProfile, 'roles' | 'role' | 'unknownKeys' | 'defaulted'> & {
  readonly roles: readonly string[];
};

function buildSections() {
  const text = z.string();
  const [prose, list] = [z.exactOptional(text), z.exactOptional(z.array(text))];
  return {
    specialization: {
      primaryFocus: text,
      secondaryAwareness: prose,
      avoidanceBoundary: prose,
      successDefinition: prose,
    },
    specializationContext: {
      languages: list,
      frameworks: list,
      filePatterns: list,
      domainKeywords: list,
      writingStyle: list,
      complexityPreference: list,
    },
    collaboration: {
      handoffTo: list,
      handoffFrom: list,
      worksWith: list,
      outputArtifacts: list,
      operatingProcedures: list,
      canonicalVerbs: list,
    },
    contextSources: {
      doctrineLayers: list,
      directives: list,
      tactics: list,
      toolguides: list,
      styleguides: list,
      additional: list,
    },
    modeDefaults: { mode: text, description: text, useCase: text },
  };
}

/** The shapes inside a profile whose keys have more than one spelling. */
export const profileSections = /* @__PURE__ */ once(buildSections);

export const profileFields = /* @__PURE__ */ once(() => {
  const sections = profileSections();
  const text = z.string();
  const [textOrNull, texts] = [z.nullable(text), z.array(text)];
  const references = z.array(z.looseObject({ id: text, rationale: text }));
  const whole = (min: number, max: number | undefined) => {
    const range = `a whole number from ${min}${max === undefined ? '' : ` to ${max}`}`;
    return z.int(range).check(z.gte(min, range), z.lte(max ?? Number.MAX_SAFE_INTEGER, range));
  };
  return z.object({
    profileId: nonEmptyText(),
    name: text,
    roles: texts,
    purpose: text,
    description: text,
    avatarImage: textOrNull,
    specializesFrom: textOrNull,
    schemaVersion: z.enum(['1.0', '2']),
    routingPriority: whole(0, 100),
    maxConcurrentTasks: whole(1, undefined),
    sentinel: z.boolean(),
    model: textOrNull,
    effort: textOrNull,
    initializationDeclaration: text,
    capabilities: texts,
    appliesToLanguages: texts,
    specialization: z.looseObject(sections.specialization),
    specializationContext: z.nullable(z.looseObject(sections.specializationContext)),
    collaboration: z.looseObject(sections.collaboration),
    contextSources: z.looseObject(sections.contextSources),
    modeDefaults: z.array(z.looseObject(sections.modeDefaults)),
    directiveReferences: z.array(z.looseObject({ code: text, name: text, rationale: text })),
    tacticReferences: references,
    toolguideReferences: references,
    styleguideReferences: references,
    selfReviewProtocol: z.nullable(
      z.looseObject({
        steps: z.array(
          z.looseObject({ name: text, gate: text, command: z.exactOptional(textOrNull) }),
        ),
      }),
    ),
    excluding: z.nullable(
      z.union([texts, z.record(text, texts)], 'a list of keys, or a mapping from key to a list'),
    ),
  } satisfies ShapeOf<ProfileFields>);
});

/** Fills in the defaults. YAML gives numbers and flags as text, and a key with no value as null. */
export function withDefaults(set: Mapping): Mapping {
  const fields: Record<string, unknown> = { ...DEFAULTS, ...set };
  for (const [name, fallback] of Object.entries(DEFAULTS)) {
    const value = fields[name];
    if (typeof fallback === 'number') fields[name] = wholeNumber().safeParse(value).data ?? value;
    else if (typeof fallback === 'boolean') fields[name] = flag().safeParse(value).data ?? value;
    else if (value === null && name !== 'schemaVersion') fields[name] = structuredClone(fallback);
  }
  for (const [name, shape] of Object.entries(profileSections())) {
    const section = fields[name];
    if (!isMapping(section)) continue;
    const blank = Object.keys(shape).filter(
      (key) => section[key] === null && key !== 'primaryFocus',
    );
    fields[name] = {
      ...section,
      ...Object.fromEntries(blank.map((key) => [key, name === 'specialization' ? '' : []])),
    };
  }
  return fields;
}

const wholeNumber = /* @__PURE__ */ once(integer);
const flag = /* @__PURE__ */ once(() => z.stringbool());
