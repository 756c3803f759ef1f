type Compare = (a: unknown, b: unknown) => boolean;

/** What distinguishes the built-in kinds that keep their content out of their keys. */
function hiddenContentOf(value: object): unknown {
  if (value instanceof Date) return value.getTime();
  if (value instanceof Error || value instanceof RegExp || value instanceof URL)
    return String(value);
  return Symbol.iterator in value && !Array.isArray(value) && 'size' in value
    ? [...(value as Iterable<unknown>)]
    : undefined;
}

/** Pairs each entry with one of the other's: that of the same key if there is one, else any that is equal. */
function hasSameEntries(a: Map<unknown, unknown> | Set<unknown>, b: typeof a, isSame: Compare) {
  const left = new Map(b.entries());
  const unpaired = [...a.entries()].filter(
    ([key, value]) => !(left.has(key) && isSame(value, left.get(key)) && left.delete(key)),
  );
  const takeEqual = (entry: unknown) => {
    for (const other of left) if (isSame(entry, other)) return left.delete(other[0]);
    return false;
  };
  return a.size === b.size && unpaired.every(takeEqual);
}

function hasSameContent(a: object, b: object, isSame: Compare): boolean {
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every(
      (key) => Object.hasOwn(b, key) && isSame(Reflect.get(a, key), Reflect.get(b, key)),
    ) &&
    (a instanceof Map || a instanceof Set
      ? hasSameEntries(a, b as typeof a, isSame)
      : isSame(hiddenContentOf(a), hiddenContentOf(b)))
  );
}

/** Structural equality. The order of keys, and of a map's or a set's entries, does not matter. */
export function isSameData(first: unknown, second: unknown): boolean {
  // A pair counts as equal while it is being compared, which ends a cycle.
  const verdicts = new Map<object, Map<object, boolean>>();
  const isSame: Compare = (a, b) => {
    if (Object.is(a, b)) return true;
    if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
    if (Object.prototype.toString.call(a) !== Object.prototype.toString.call(b)) return false;
    const known = verdicts.get(a) ?? new Map<object, boolean>();
    if (!known.has(b)) {
      verdicts.set(a, known.set(b, true));
      known.set(b, hasSameContent(a, b, isSame));
    }
    return known.get(b) === true;
  };
  return isSame(first, second);
}
