/** Builds a value on first use, so that a program pays only for the formats it reads. */
export function once<T extends object>(build: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= build());
}
