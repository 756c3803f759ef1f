import { err, ok, Result } from 'neverthrow';
import * as z from 'zod/mini';
import { nestsTooDeep, TOO_DEEP, type InputCode } from '../format/limits.js';
import { parseYamlMapping, renderYaml } from '../format/yaml.js';
import { quote, type Problem } from '../problem/problem.js';
import type { Unbranded } from '../schema/brand.js';
import { brandedSchema, objectForms, type ShapeOf } from '../schema/branded-schema.js';
import { parseFields } from '../schema/fields.js';
import { isMapping, type Mapping } from '../schema/mapping.js';
import { DEFAULTS, profileFields, profileSections, withDefaults } from './profile-fields.js';
import { fileKeyOf, isKeyOf, toFieldNames, toFileKeys } from './profile-keys.js';
import type { AgentProfile } from './profile.js';
import { parseRole, roleSchema } from './role.js';

/** Why a profile is refused. */
export type ProfileCode =
  | InputCode
  | 'profile-invalid-yaml'
  | 'profile-roles-missing'
  | 'profile-role-conflict'
  | 'profile-field-missing'
  | 'profile-field-invalid'
  | 'profile-relation-key'
  | 'role-empty';

/** Something to change in a profile that still works. */
export type ProfileDiagnostic =
  | Problem<'profile-field-unknown' | 'profile-lineage-key', { readonly profileId: string | null }>
  /** `replacement` is the text to write instead. */
  | Problem<
      'profile-scalar-role',
      { readonly profileId: string | null; readonly replacement: string }
    >;

/** A profile's file with its keys in their usual spelling. It may be only part of a profile. */
export interface ProfileDocument {
  readonly keys: Mapping;
  readonly diagnostics: readonly ProfileDiagnostic[];
}

type Parsed<T> = Result<T, Problem<ProfileCode>>;

const isUnknownKey = (key: string) => !isKeyOf(profileFields().shape, key);

const nameOf = (profileId: string | null) =>
  profileId === null ? 'The profile' : `Profile ${profileId}`;

function unknownKeyDiagnostics(keys: Mapping, profileId: string | null): ProfileDiagnostic[] {
  const sources = isMapping(keys['context-sources']) ? Object.keys(keys['context-sources']) : [];
  return [
    ...Object.keys(keys).filter(isUnknownKey),
    ...sources
      .filter((key) => !isKeyOf(profileSections().contextSources, key))
      .map((key) => `context-sources.${key}`),
  ].map((field) => ({
    code: 'profile-field-unknown',
    profileId,
    field,
    message: `${nameOf(profileId)} has the unknown key ${quote(field)}. Check its spelling.`,
  }));
}

function scalarRoleDiagnostic(role: string, profileId: string | null): ProfileDiagnostic {
  const name = role.toLowerCase();
  const replacement = `roles: [${/^(?!null$)\w[\w -]*(?<! )$/.test(name) ? name : JSON.stringify(name)}]`;
  const message = `${nameOf(profileId)} uses the deprecated "role:" key. Replace it with: ${replacement}`;
  return { code: 'profile-scalar-role', profileId, field: 'role', replacement, message };
}

function normalise(mapping: Mapping): Parsed<ProfileDocument> {
  const { role, ...rest } = toFileKeys(mapping);
  const profileId = typeof rest['profile-id'] === 'string' ? rest['profile-id'] : null;
  const field = ['enhances', 'overrides'].find((key) => key in rest);
  if (field) {
    return err({
      code: 'profile-relation-key',
      field,
      message: `"${field}" is not supported. Use specializes-from, or reuse the id in a higher layer.`,
    });
  }
  if (role !== undefined && 'roles' in rest) {
    return err({
      code: 'profile-role-conflict',
      field: 'role',
      message: 'Both "role" and "roles" are set. Keep only "roles".',
    });
  }
  if (role !== undefined && typeof role !== 'string') {
    return err({
      code: 'profile-field-invalid',
      field: 'roles',
      message: '"role" must be one name. Write a list as roles: [first, second].',
    });
  }
  const keys = role === undefined ? rest : { ...rest, roles: [role] };
  const deprecations = role === undefined ? [] : [scalarRoleDiagnostic(role, profileId)];
  return ok({ keys, diagnostics: [...deprecations, ...unknownKeyDiagnostics(keys, profileId)] });
}

export function parseProfileDocument(text: unknown): Parsed<ProfileDocument> {
  return parseYamlMapping(text, { syntax: 'profile-invalid-yaml' }).andThen(normalise);
}

const NO_ROLES = {
  code: 'profile-roles-missing',
  field: 'roles',
  message: 'A profile needs a role. Add, for example, roles: [implementer].',
} as const;

export function toProfile(keys: Mapping): Parsed<AgentProfile> {
  const entries = Object.entries(keys);
  const set = toFieldNames(Object.fromEntries(entries.filter(([key]) => !isUnknownKey(key))));
  if (set.roles === undefined || (Array.isArray(set.roles) && set.roles.length === 0))
    return err(NO_ROLES);
  const codes = { missing: 'profile-field-missing', invalid: 'profile-field-invalid' } as const;
  return parseFields(profileFields(), withDefaults(set), codes, fileKeyOf).andThen((fields) =>
    Result.combine(fields.roles.map(parseRole))
      .mapErr((problem) => ({ ...problem, field: 'roles' }))
      .andThen(([role, ...others]) => {
        if (!role) return err(NO_ROLES);
        const profile: Unbranded<AgentProfile> = {
          ...fields,
          roles: [role, ...others],
          role,
          unknownKeys: Object.fromEntries(entries.filter(([key]) => isUnknownKey(key))),
          defaulted: Object.keys(DEFAULTS).filter((field) => !(field in set)),
        };
        return ok(profile as AgentProfile);
      }),
  );
}

/** The keys that a profile's file sets. A defaulted field that was changed since counts as set. */
function toKeys(profile: Mapping): Mapping {
  const { unknownKeys, defaulted, ...fields } = profile;
  const defaults: Mapping = DEFAULTS;
  const isSet = ([field, value]: [string, unknown]) => {
    if (value === undefined || (field === 'role' && 'roles' in fields)) return false;
    const isDefaulted = Array.isArray(defaulted) && defaulted.includes(field);
    return !isDefaulted || JSON.stringify(value) !== JSON.stringify(defaults[field]);
  };
  return {
    ...toFileKeys(Object.fromEntries(Object.entries(fields).filter(isSet))),
    ...(isMapping(unknownKeys) && unknownKeys),
  };
}

/** Copied through JSON, so that the profile shares nothing with its input and holds only data. */
function fromFields(fields: Mapping): Parsed<ProfileDocument> {
  if (nestsTooDeep(fields)) return err(TOO_DEEP);
  const copy = Result.fromThrowable(
    () => JSON.parse(JSON.stringify({ ...fields })) as Mapping,
    () => ({ code: 'profile-field-invalid', message: 'A profile holds only JSON data.' }) as const,
  );
  return copy().map(toKeys).andThen(normalise);
}

/** Reads the text of an `*.agent.yaml`, or a profile's own fields as an object. */
export function parseAgentProfile(
  input: unknown,
): Result<
  { readonly profile: AgentProfile; readonly diagnostics: readonly ProfileDiagnostic[] },
  Problem<ProfileCode>
> {
  const document = isMapping(input) ? fromFields(input) : parseProfileDocument(input);
  return document.andThen(({ keys, diagnostics }) =>
    toProfile(keys).map((profile) => ({ profile, diagnostics })),
  );
}

/** {@link parseAgentProfile} as a zod schema, without the diagnostics. */
export const agentProfileSchema: z.ZodMiniType<AgentProfile> = /* @__PURE__ */ brandedSchema(
  (input) => parseAgentProfile(input).map(({ profile }) => profile),
  () =>
    objectForms({
      ...profileFields().shape,
      roles: z.tuple([roleSchema], roleSchema),
      role: roleSchema,
      unknownKeys: z.record(z.string(), z.unknown()),
      defaulted: z.array(z.string()),
    } satisfies ShapeOf<AgentProfile>),
);

/** The text of a profile's file. It leaves out defaulted fields, so that they are still inherited. */
export function renderAgentProfile(profile: AgentProfile): {
  readonly text: string;
  readonly diagnostics: readonly ProfileDiagnostic[];
} {
  const { profileId, specializesFrom } = profile;
  const message = `Spec Kitty 3.2 skips a file with specializes-from. To use ${profileId} there, put the parent in the profile graph.`;
  return {
    text: renderYaml({
      'profile-id': profileId,
      name: profile.name,
      roles: profile.roles,
      ...toKeys({ ...profile }),
    }),
    diagnostics:
      specializesFrom === null
        ? []
        : [{ code: 'profile-lineage-key', profileId, field: 'specializes-from', message }],
  };
}
