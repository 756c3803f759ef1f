import { err, ok, type Result } from 'neverthrow';
import { quote, type Problem } from '../problem/problem.js';
import { compareText } from '../text/text.js';

/** A file whose name makes it a review cycle. */
export interface CycleFile {
  readonly name: string;
  /** Null for a name such as `review-cycle-final.md`. */
  readonly cycleNumber: number | null;
}

/** The cycle files among the names, the latest last. */
export function cycleFilesOf(names: readonly string[]): CycleFile[] {
  return names
    .flatMap((name) => {
      const label = /^review-cycle-(.*)\.md$/is.exec(name)?.[1];
      return label === undefined
        ? []
        : [{ name, cycleNumber: /^\d{1,14}$/.test(label) ? Number(label) : null }];
    })
    .sort((a, b) => (a.cycleNumber ?? 0) - (b.cycleNumber ?? 0) || compareText(a.name, b.name));
}

/** The highest number among a work package's files, plus one. Gaps stay, so nothing is overwritten. */
export function nextCycleNumber(
  fileNames: readonly string[],
): Result<number, Problem<'review-number-unclear'>> {
  const files = cycleFilesOf(fileNames);
  const unclear = files.find(({ cycleNumber }) => cycleNumber === null);
  return unclear
    ? err({
        code: 'review-number-unclear',
        message: `${quote(unclear.name)} has no number, so the next cycle's is unclear. Rename it.`,
      })
    : ok((files.at(-1)?.cycleNumber ?? 0) + 1);
}
