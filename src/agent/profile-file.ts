import { err, ok, Result } from 'neverthrow';
import type * as z from 'zod/mini';
import { isMapping, type Mapping } from '../input/json.js';
import { nestsTooDeep, TOO_DEEP, type InputCode } from '../input/limits.js';
import { quote, type Problem } from '../input/problem.js';
import { parseFields, schemaFrom } from '../input/schema.js';
import { parseYamlMapping, renderYaml } from '../input/yaml.js';
import {
  CONTEXT_SOURCE_KEYS,
  DEFAULTS,
  profileFields,
  toFieldNames,
  toFileKeys,
} from './profile-fields.js';
import type { AgentProfile } from './profile.js';
import { parseRole } from './role.js';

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
export interface ProfileWarning extends Problem<
  'profile-scalar-role' | 'profile-field-unknown' | 'profile-lineage-key'
> {
  readonly profileId: string;
  /** The text to write instead. */
  readonly replacement?: string;
}

/** A profile's file with its keys in their usual spelling. It may be only part of a profile. */
export interface ProfileDocument {
  readonly keys: Mapping;
  readonly warnings: readonly ProfileWarning[];
}

type Parsed<T> = Result<T, Problem<ProfileCode>>;

const isUnknownKey = (key: string) => !Object.hasOwn(profileFields().shape, key);

function unknownKeyWarnings(keys: Mapping, profileId: string): ProfileWarning[] {
  const sources = isMapping(keys['context-sources']) ? Object.keys(keys['context-sources']) : [];
  return [
    ...Object.keys(keys).filter(isUnknownKey),
    ...sources
      .filter((key) => !CONTEXT_SOURCE_KEYS.includes(key))
      .map((key) => `context-sources.${key}`),
  ].map((field) => ({
    code: 'profile-field-unknown',
    profileId,
    field,
    message: `Profile ${profileId} has the unknown key ${quote(field)}. Check its spelling.`,
  }));
}

function scalarRoleWarning(role: string, profileId: string): ProfileWarning {
  const name = role.toLowerCase();
  const replacement = `roles: [${/^(?!null$)\w[\w -]*(?<! )$/.test(name) ? name : JSON.stringify(name)}]`;
  const message = `Profile ${profileId} uses the deprecated "role:" key. Replace it with: ${replacement}`;
  return { code: 'profile-scalar-role', profileId, field: 'role', replacement, message };
}

function normalise(mapping: Mapping): Parsed<ProfileDocument> {
  const { role, ...rest } = toFileKeys(mapping);
  const profileId = typeof rest['profile-id'] === 'string' ? rest['profile-id'] : '';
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
  const deprecations = role === undefined ? [] : [scalarRoleWarning(role, profileId)];
  return ok({ keys, warnings: [...deprecations, ...unknownKeyWarnings(keys, profileId)] });
}

export function parseProfileDocument(text: unknown): Parsed<ProfileDocument> {
  return parseYamlMapping(text, { syntax: 'profile-invalid-yaml' }).andThen(normalise);
}

export function toProfile(keys: Mapping): Parsed<AgentProfile> {
  if (keys.roles === undefined || (Array.isArray(keys.roles) && keys.roles.length === 0)) {
    return err({
      code: 'profile-roles-missing',
      field: 'roles',
      message: 'A profile needs a role. Add, for example, roles: [implementer].',
    });
  }
  return parseFields(profileFields(), keys, {
    missing: 'profile-field-missing',
    invalid: 'profile-field-invalid',
  }).andThen((fields) =>
    Result.combine(fields.roles.map(parseRole))
      .mapErr((problem) => ({ ...problem, field: 'roles' }))
      .map((roles) => {
        const set = toFieldNames(fields);
        const unknownKeys = Object.fromEntries(
          Object.entries(keys).filter(([key]) => isUnknownKey(key)),
        );
        const defaulted = Object.keys(DEFAULTS).filter((field) => !(field in set));
        // Assigned rather than spread, which would give each profile a hidden class of its own.
        return Object.assign({}, DEFAULTS, set, {
          roles,
          role: roles[0],
          unknownKeys,
          defaulted,
        }) as unknown as AgentProfile;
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
  { readonly profile: AgentProfile; readonly warnings: readonly ProfileWarning[] },
  Problem<ProfileCode>
> {
  const document = isMapping(input) ? fromFields(input) : parseProfileDocument(input);
  return document.andThen(({ keys, warnings }) =>
    toProfile(keys).map((profile) => ({ profile, warnings })),
  );
}

/** {@link parseAgentProfile} as a zod schema, without the warnings. */
export const agentProfileSchema: z.ZodMiniType<AgentProfile> = /* @__PURE__ */ schemaFrom((input) =>
  parseAgentProfile(input).map(({ profile }) => profile),
);

/** The text of a profile's file. It leaves out defaulted fields, so that they are still inherited. */
export function renderAgentProfile(profile: AgentProfile): {
  readonly text: string;
  readonly warnings: readonly ProfileWarning[];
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
    warnings:
      specializesFrom === null
        ? []
        : [{ code: 'profile-lineage-key', profileId, field: 'specializes-from', message }],
  };
}
