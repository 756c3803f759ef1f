const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** Whether two values say the same as JSON, whatever the order of their keys. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) || Array.isArray(b)) {
    const isComparable = Array.isArray(a) && Array.isArray(b) && a.length === b.length;
    return isComparable && a.every((item, index) => isSameJson(item, b[index]));
  }
  if (!isObject(a) || !isObject(b)) return Object.is(a, b);
  for (const key in a)
    if (!isSameJson(a[key], Object.hasOwn(b, key) ? b[key] : undefined)) return false;
  for (const key in b) if (!Object.hasOwn(a, key) && b[key] !== undefined) return false;
  return true;
}

/** The keys that only one map has, or whose values are not the same. */
export function differingKeys<T>(
  before: ReadonlyMap<string, T> | undefined,
  now: ReadonlyMap<string, T> | undefined,
  isSame: (a: T | undefined, b: T | undefined) => boolean = Object.is,
): string[] {
  const keys = new Set([...(now?.keys() ?? []), ...(before?.keys() ?? [])]);
  return [...keys].filter((key) => !isSame(before?.get(key), now?.get(key)));
}
