import { err, ok, type ResultAsync } from 'neverthrow';
import type { Problem } from '../../problem/problem.js';
import { planCreation } from '../../retrospective/creation.js';
import type { RetrospectiveOutcome } from '../../retrospective/outcome.js';
import type { RecordAuthor } from '../../retrospective/record.js';
import { findRetrospective, retrospectiveOf } from '../read/retrospective.js';
import { withRepository, type Repository } from '../repository/repository.js';
import { append } from './append.js';
import type { TransactionError, WriteOptions } from './transaction.js';

/** Who creates the record, and how it is written. */
export interface CreateRetrospectiveOptions extends WriteOptions {
  /** An agent called `agent`, by default. */
  readonly author?: RecordAuthor | undefined;
}

/** Decides again under the lock, since another process may have got there first. */
function create(repository: Repository, path: string, options: CreateRetrospectiveOptions) {
  const { author = { kind: 'agent', id: 'agent' } } = options;
  return append(repository, path, options, (mission, stamps, locked) =>
    retrospectiveOf(locked.repository, locked.home, () => ok(mission)).andThen((outcome) =>
      planCreation(mission, outcome, author, stamps),
    ),
  ).map(({ planned }) => planned.outcome);
}

/**
 * Creates the minimal record when {@link readRetrospective} would say `missing`, and otherwise
 * gives that function's outcome. It never overwrites a record.
 */
export function createRetrospective(
  root: string,
  handle: string,
  options?: CreateRetrospectiveOptions,
): ResultAsync<RetrospectiveOutcome, TransactionError | Problem<'invalid-request'>> {
  return withRepository(root, (repository) =>
    findRetrospective(repository, handle).andThen(({ outcome, path }) => {
      if (path === undefined || (outcome.kind !== 'missing' && outcome.kind !== 'found'))
        return ok(outcome);
      // An interrupted call may have left the record uncommitted. Where nothing can be written, none did.
      return create(repository, path, { ...options }).orElse((error) =>
        outcome.kind === 'found' && error.code !== 'commit-failed' ? ok(outcome) : err(error),
      );
    }),
  );
}
