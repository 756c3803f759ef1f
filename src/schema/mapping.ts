/** A JSON object or YAML mapping that no schema has checked yet. */
export type Mapping = Readonly<Record<string, unknown>>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value at a path of keys, such as `agents`, `auto_commit`. */
export function valueAt(value: unknown, ...keys: readonly string[]): unknown {
  return keys.reduce((section, key) => (isMapping(section) ? section[key] : undefined), value);
}
