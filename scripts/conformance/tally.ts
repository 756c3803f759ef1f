import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect, isDeepStrictEqual } from 'node:util';

/** Compares what the library reads with a corpus's `expected` folder, and counts. */
export class Tally {
  failed = 0;
  passed = 0;

  constructor(readonly corpus: string) {}

  text(path: string): string {
    return readFileSync(join(this.corpus, path), 'utf8');
  }

  /** The entries of a file in `expected`. */
  expected<T>(name: string): [string, T][] {
    return Object.entries(JSON.parse(this.text(`expected/${name}.json`)) as Record<string, T>);
  }

  /** A check with no cases fails. */
  check(
    label: string,
    cases: readonly (readonly [name: string, actual: unknown, expected: unknown])[],
  ): void {
    const wrong = cases.filter(([, actual, expected]) => !isDeepStrictEqual(actual, expected));
    for (const [name, actual, expected] of wrong.slice(0, 5)) {
      console.error(
        `${label}: ${name}\n  got  ${inspect(actual, { depth: 5 })}\n  want ${inspect(expected, { depth: 5 })}`,
      );
    }
    console.log(`${`${cases.length - wrong.length}/${cases.length}`.padStart(11)}  ${label}`);
    this.passed += cases.length - wrong.length;
    this.failed += cases.length === 0 ? 1 : wrong.length;
  }
}
