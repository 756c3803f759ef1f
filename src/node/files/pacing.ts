const SLICE_MS = 10;

/** Maps with synchronous work, and lets the event loop run between slices of it. */
export async function mapInSlices<T, U>(items: readonly T[], work: (item: T) => U): Promise<U[]> {
  const results: U[] = [];
  let deadline = Date.now() + SLICE_MS;
  for (const item of items) {
    if (Date.now() > deadline) {
      await new Promise((resume) => setImmediate(resume));
      deadline = Date.now() + SLICE_MS;
    }
    results.push(work(item));
  }
  return results;
}
