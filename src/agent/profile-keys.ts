import { isMapping, type Mapping } from '../schema/mapping.js';
import { once } from '../schema/once.js';
import { profileFields, profileSections } from './profile-fields.js';

// A profile's file spells `routingPriority` as `routing-priority`, and people also write `routing_priority`.

const spellings = /* @__PURE__ */ once(() => {
  const shapes = [profileFields().shape, ...Object.values(profileSections())];
  const fields = shapes.flatMap((shape) => Object.keys(shape));
  const joined = (field: string, joint: string) =>
    field.replace(/[A-Z]/g, (letter) => joint + letter.toLowerCase());
  const keyOf = (field: string) => joined(field, field === 'appliesToLanguages' ? '_' : '-');
  return {
    /** The file's key, by each spelling of it. */
    keys: new Map(
      fields.flatMap((field) =>
        [field, joined(field, '-'), joined(field, '_')].map((other) => [other, keyOf(field)]),
      ),
    ),
    fields: new Map(fields.map((field) => [keyOf(field), field])),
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

/** Whether a key, in the file's spelling, is one of a shape's. */
export function isKeyOf(shape: object, key: string): boolean {
  return Object.hasOwn(shape, spellings().fields.get(key) ?? '');
}
