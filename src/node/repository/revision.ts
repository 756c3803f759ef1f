import { err, errAsync, ok, type ResultAsync } from 'neverthrow';
import { DATA_LIMIT } from '../../format/limits.js';
import { quote, type Problem } from '../../problem/problem.js';
import type { GitError } from '../git/run.js';
import { gitOf, type Repository } from './repository.js';
import type { Revision } from './settings.js';

/** The revision that was asked for cannot be read. */
export type RevisionError = GitError | Problem<'not-a-git-repository' | 'revision-not-found'>;

export function resolveRevision(
  repository: Repository,
  label: unknown,
): ResultAsync<Revision, RevisionError> {
  const notFound = (cause: string): RevisionError => ({
    code: 'revision-not-found',
    field: 'revision',
    message: `The revision ${quote(label)} ${cause}`,
  });
  if (typeof label !== 'string' || !/^[^-\p{Cc}]\P{Cc}*$/u.test(label))
    return errAsync(notFound('must be a commit, a branch or a tag, and cannot start with "-".'));
  return gitOf(repository)
    .asyncAndThen(() => repository.objects(`${label}^{commit}`, DATA_LIMIT))
    .andThen((commit) =>
      commit
        ? ok({ commit: commit.id, label })
        : err(notFound('is no commit here. Check its name; a shallow clone may have to fetch it.')),
    );
}
