const SLICE_MS = 10;

/** Gives a function to await between pieces of synchronous work, so that the event loop can run. */
export function pacer(): () => Promise<void> | undefined {
  let deadline = Date.now() + SLICE_MS;
  const pause = async () => {
    await new Promise((resume) => setImmediate(resume));
    deadline = Date.now() + SLICE_MS;
  };
  return () => (Date.now() > deadline ? pause() : undefined);
}

export async function mapInSlices<T, U>(items: readonly T[], work: (item: T) => U): Promise<U[]> {
  const pause = pacer();
  const results: U[] = [];
  for (const item of items) {
    await pause();
    results.push(work(item));
  }
  return results;
}
