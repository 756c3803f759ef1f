import { join } from 'node:path';
import { err, ok, ResultAsync } from 'neverthrow';
import { LOG_LIMIT } from '../../format/limits.js';
import { missingRows } from '../../log/lines.js';
import { LOG_FILE } from '../../mission/layout.js';
import { query, type GitError } from '../git/run.js';
import type { Session } from '../write/session.js';
import { pathIn } from '../write/workbench.js';

/** One side of a file that git has in conflict. */
interface Side {
  readonly blob: string;
  readonly path: string;
}

/** The sides of every conflict in the checkout. After a `git stash pop`, nothing else tells of one. */
export function unmergedIn({ bench, options }: Session): ResultAsync<Side[], GitError> {
  return query(bench.checkout.path, ['ls-files', '--unmerged', '-z'])
    .map(({ stdout }) =>
      Array.from(
        stdout.toString().matchAll(/\d+ (\w+) \d\t([^\0]+)/g),
        ([, blob = '', path = '']) => ({ blob, path }),
      ),
    )
    .orElse((error) =>
      error.code === 'git-not-found' && options.commit === false ? ok([]) : err(error),
    );
}

/**
 * The lines of the rows that a side of the log has and `text` lacks. When a merge driver fails, git
 * leaves one side in the file, with no markers.
 */
export function rowsOnlyInSides(
  { bench, open, survey }: Session,
  unmerged: readonly Side[],
  text: string,
): ResultAsync<string, GitError> {
  const file = join(open.home.log.directory, LOG_FILE);
  const log = pathIn(bench, survey.files.locate(file).unwrapOr({ path: file }).path);
  const sides = unmerged.filter(({ path }) => path === log);
  return ResultAsync.combine(sides.map(({ blob }) => bench.read(blob, LOG_LIMIT))).map((blobs) =>
    missingRows(blobs.map((blob) => blob?.content?.toString().trim()).join('\n'), text)
      .map((row) => `${row.text}\n`)
      .join(''),
  );
}
