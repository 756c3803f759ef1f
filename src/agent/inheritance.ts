import { isMapping, type Mapping } from '../schema/mapping.js';
import { fileKeyOf } from './profile-keys.js';

const ADDITIVE_KEYS = [
  'capabilities',
  'directive-references',
  'tactic-references',
  'mode-defaults',
];

function identityOf(item: unknown): unknown {
  return isMapping(item)
    ? (item.code ?? item.id ?? JSON.stringify(Object.entries(item).sort()))
    : item;
}

function merge(
  base: Mapping,
  top: Mapping,
  combine: (key: string, below: unknown, above: unknown) => unknown,
): Mapping {
  const merged = Object.entries(top).map(
    ([key, value]) =>
      [key, Object.hasOwn(base, key) ? combine(key, base[key], value) : value] as const,
  );
  return { ...base, ...Object.fromEntries(merged) };
}

/** A higher layer's partial file on top of a built-in profile. Lists are replaced. */
export function override(builtIn: Mapping, partial: Mapping): Mapping {
  return merge(builtIn, partial, (_, below, above) =>
    isMapping(below) && isMapping(above) ? override(below, above) : above,
  );
}

/** A child's keys on top of everything that its ancestors set. */
export function inherit(parent: Mapping, child: Mapping): Mapping {
  return merge(parent, child, (key, below, above) => {
    if (isMapping(below) && isMapping(above)) return { ...below, ...above };
    if (!ADDITIVE_KEYS.includes(key) || !Array.isArray(below)) return above;
    const inherited = new Set(below.map(identityOf));
    return below.concat(
      Array.isArray(above) ? above.filter((item) => !inherited.has(identityOf(item))) : [],
    ) as unknown[];
  });
}

/** Applies a profile's own `excluding`: a list drops whole keys, a mapping drops items of lists. */
export function exclude(keys: Mapping, excluding: unknown): Mapping {
  if (Array.isArray(excluding)) {
    const dropped = new Set(excluding.map((key) => fileKeyOf(String(key))));
    return Object.fromEntries(Object.entries(keys).filter(([key]) => !dropped.has(key)));
  }
  if (!isMapping(excluding)) return keys;
  const trimmed = Object.entries(excluding).flatMap(([name, values]) => {
    const key = fileKeyOf(name);
    const list = keys[key];
    const dropped = new Set([values].flat());
    return Array.isArray(list)
      ? [[key, list.filter((item) => !dropped.has(identityOf(item)))] as const]
      : [];
  });
  return { ...keys, ...Object.fromEntries(trimmed) };
}
