export type Work = () => unknown;

export const median = (values: number[]) =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

/**
 * The median milliseconds of each piece of work. They take turns, so that a drift in the machine's
 * speed hits all alike. The first third of the rounds warms up and is dropped.
 */
export async function measure(works: readonly Work[], budgetMs = 1500): Promise<number[]> {
  const samples = works.map((): number[] => []);
  const deadline = performance.now() + budgetMs;
  for (let round = 0; round < 5 || performance.now() < deadline; round++) {
    for (const [index, work] of works.entries()) {
      const start = performance.now();
      const result = await work();
      samples[index]?.push(performance.now() - start);
      if (typeof result === 'object' && result && 'error' in result && result.error) {
        throw new Error(`The measured work failed: ${JSON.stringify(result.error)}`);
      }
    }
  }
  return samples.map((times) => median(times.slice(Math.ceil(times.length / 3))));
}

export function duration(ms: number): string {
  const [value, unit] =
    ms >= 1000
      ? [ms / 1000, 's']
      : ms >= 1
        ? [ms, 'ms']
        : ms >= 1e-3
          ? [ms * 1e3, 'µs']
          : [ms * 1e6, 'ns'];
  return `${value >= 100 ? value.toFixed(0) : value.toPrecision(2 + Number(value >= 10))} ${unit}`;
}

export const row = (...cells: string[]) => console.log(`| ${cells.join(' | ')} |`);

export function table(title: string, ...columns: string[]): void {
  console.log(`\n## ${title}\n`);
  row(...columns);
  row(...columns.map(() => '---'));
}

export type Target = { readonly atMost: number } | { readonly timesFaster: number };

/** Prints one row of the table of targets. A miss is printed, and fails nothing: timing is not a test. */
export function verdict(
  label: string,
  peerName: string,
  [ours = NaN, peer = NaN]: readonly number[],
  target: Target,
): void {
  const [ratio, goal, isMet] =
    'atMost' in target
      ? [
          `${(ours / peer).toFixed(2)}× its time`,
          `at most ${target.atMost}×`,
          ours / peer <= target.atMost,
        ]
      : [
          `${(peer / ours).toPrecision(3)}× faster`,
          target.timesFaster === 1 ? 'faster' : `${target.timesFaster}× faster`,
          peer / ours >= target.timesFaster,
        ];
  row(
    label,
    duration(ours),
    `${peerName}, ${duration(peer)}`,
    ratio,
    `${goal}: ${isMet ? 'met' : 'missed'}`,
  );
}

export const share = (percent: number, limit: number) => [
  `${percent.toFixed(2)}%`,
  `under ${limit}%: ${percent < limit ? 'met' : 'missed'}`,
];
