/**
 * Builds a list's index on first use, and keeps it for as long as the list lives. A caller can then
 * ask about each work package in turn without a pass over the whole list each time.
 */
export function indexed<T, Index>(build: (items: readonly T[]) => Index) {
  const known = new WeakMap<readonly T[], { length: number; index: Index }>();
  return (items: readonly T[]): Index => {
    const kept = known.get(items);
    // JavaScript callers can push to a list that is typed as readonly.
    if (kept?.length === items.length) return kept.index;
    const index = build(items);
    known.set(items, { length: items.length, index });
    return index;
  };
}
