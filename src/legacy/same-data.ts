/** What distinguishes the built-in kinds that keep their content out of their keys. */
function hiddenContentOf(value: object): unknown {
  if (value instanceof Date) return value.getTime();
  if (value instanceof Error || value instanceof RegExp || value instanceof URL)
    return String(value);
  return Symbol.iterator in value && !Array.isArray(value) && 'size' in value
    ? [...(value as Iterable<unknown>)]
    : undefined;
}

/** Structural equality. The order of keys does not matter; that of maps and sets does. */
export function isSameData(
  a: unknown,
  b: unknown,
  comparing = new Map<object, Set<object>>(),
): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (Object.prototype.toString.call(a) !== Object.prototype.toString.call(b)) return false;
  const partners = comparing.get(a) ?? new Set();
  if (partners.has(b)) return true;
  comparing.set(a, partners.add(b));
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every(
      (key) =>
        Object.hasOwn(b, key) && isSameData(Reflect.get(a, key), Reflect.get(b, key), comparing),
    ) &&
    isSameData(hiddenContentOf(a), hiddenContentOf(b), comparing)
  );
}
