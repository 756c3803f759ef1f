import { ok, ResultAsync, safeTry } from 'neverthrow';
import { readRowLine, splitLines } from '../../log/lines.js';
import { LOG_FILE, MISSIONS_FOLDER } from '../../mission/layout.js';
import type { FileCode, Problem } from '../../problem/problem.js';
import { textInCommit } from '../git/commits.js';
import { query, type GitError } from '../git/run.js';
import type { Revision } from '../mission/folder.js';
import { treePath, type Survey } from '../mission/survey.js';
import { foldersInCommit } from '../project/listing.js';

/** The text of each log in a commit, by its mission's path within `kitty-specs`. */
export function readEarlierLogs(
  survey: Survey,
  revision: Revision,
): ResultAsync<Map<string, string>, GitError | Problem<FileCode>> {
  const list = foldersInCommit(survey, revision);
  return safeTry<Map<string, string>, GitError | Problem<FileCode>>(async function* () {
    const top = yield* list('');
    const logsAt = (paths: readonly string[]) =>
      ResultAsync.combine(
        paths.map((path) =>
          textInCommit(
            survey.read,
            revision.commit,
            `${treePath(survey.site, path)}/${LOG_FILE}`,
          ).map((text) => ({ path, text })),
        ),
      );
    const logs = yield* logsAt(top);
    const below = yield* ResultAsync.combine(
      logs
        .filter(({ text }) => text === null)
        .map(({ path }) => list(path).map((names) => names.map((name) => `${path}/${name}`))),
    );
    const all = [...logs, ...(yield* logsAt(below.flat()))];
    return ok(new Map(all.flatMap(({ path, text }) => (text === null ? [] : [[path, text]]))));
  });
}

/** The logs that a sparse checkout leaves off the disk, by their paths within `kitty-specs`. */
export function logsLeftOut({ site }: Survey): ResultAsync<Set<string>, GitError> {
  const skipped = `S ${MISSIONS_FOLDER}/`;
  const logs = `:(glob)${MISSIONS_FOLDER}/**/${LOG_FILE}`;
  return query(site.root, ['ls-files', '-z', '-t', '--', logs]).map(
    ({ stdout }) =>
      new Set(
        stdout
          .toString()
          .split('\0')
          .filter((entry) => entry.startsWith(skipped))
          .map((entry) => entry.slice(skipped.length)),
      ),
  );
}

const idsIn = (log: string) =>
  splitLines(log).flatMap((text, index) => readRowLine(text, index + 1)?.id ?? []);

/**
 * Gives each present log its earlier text. A log that is new at its path follows on from any whose
 * path has gone and which shares a row with it, so a renamed or archived mission has lost nothing.
 */
export function pairLogs(
  earlier: ReadonlyMap<string, string>,
  present: ReadonlyMap<string, string | undefined>,
) {
  const vanished = [...earlier].filter(([path]) => present.get(path) === undefined);
  const owners = new Map(vanished.flatMap(([path, text]) => idsIn(text).map((id) => [id, path])));
  const left = new Map(earlier);
  const take = (path: string | undefined) => {
    const text = left.get(path ?? '');
    left.delete(path ?? '');
    return text;
  };
  const paired = new Map<string, string | undefined>();
  for (const [path, text] of present) {
    const isNew = text !== undefined && !earlier.has(path) && owners.size > 0;
    if (isNew) paired.set(path, take(owners.get(idsIn(text).find((id) => owners.has(id)) ?? '')));
  }
  for (const path of present.keys()) paired.set(path, paired.get(path) ?? take(path) ?? '');
  return { paired, unpaired: left };
}
