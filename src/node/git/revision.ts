import { errAsync, type ResultAsync } from 'neverthrow';
import { quote, type Problem } from '../../problem/problem.js';
import type { Revision } from '../mission/folder.js';
import { repositoryOf, type Site } from '../project/site.js';
import { linesOf, query, type GitError } from './run.js';

/** The revision that was asked for cannot be read. */
export type RevisionError = GitError | Problem<'not-a-git-repository' | 'revision-not-found'>;

export function resolveRevision(
  site: Site,
  revision: unknown,
): ResultAsync<Revision, RevisionError> {
  const notFound = (cause: string): RevisionError => ({
    code: 'revision-not-found',
    field: 'revision',
    message: `The revision ${quote(revision)} ${cause}`,
  });
  if (typeof revision !== 'string' || !/^[^-\p{Cc}]\P{Cc}*$/u.test(revision))
    return errAsync(notFound('must be a commit, a branch or a tag, and cannot start with "-".'));
  return repositoryOf(site).asyncAndThen(() =>
    query(site.root, ['rev-parse', '--verify', '--quiet', `${revision}^{commit}`])
      .map((output) => ({ commit: linesOf(output)[0] ?? '', label: revision }))
      .mapErr((error) =>
        error.code === 'git-failed'
          ? notFound('is no commit here. Check its name; a shallow clone may have to fetch it.')
          : error,
      ),
  );
}
