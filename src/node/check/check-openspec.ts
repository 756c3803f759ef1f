import type { ResultAsync } from 'neverthrow';
import { checkerOf, type OpenSpecFinding } from '../../openspec/check.js';
import { listChanges } from '../../openspec/listing.js';
import { mapInSlices } from '../files/pacing.js';
import { openProject, type OpenSpecError } from '../read/openspec.js';
import { withRepository } from '../repository/repository.js';

/**
 * Checks the open changes and the main specs under `<root>/openspec`, errors first. It writes nothing.
 *
 * @example
 * ```ts
 * import { checkOpenSpec } from 'worklanes/node';
 *
 * const checked = await checkOpenSpec('.');
 * if (checked.isErr()) throw new Error(checked.error.message);
 * console.log(checked.value.findings.some(({ severity }) => severity === 'error')); // false
 * ```
 */
export function checkOpenSpec(
  root: string,
): ResultAsync<{ readonly findings: readonly OpenSpecFinding[] }, OpenSpecError> {
  return withRepository(root, openProject).andThen(({ project, settings }) =>
    listChanges(project).asyncMap(async (entries) => {
      const checker = checkerOf(project, settings);
      const open = entries.filter(({ archived }) => !archived);
      await mapInSlices(open, (entry) => checker.judge(entry));
      return { findings: checker.finish() };
    }),
  );
}
