import type { ResultAsync } from 'neverthrow';
import type { Checkout } from './directory.js';
import { linesOf, query, withPaths, type GitError } from './run.js';

interface InCheckout {
  readonly checkout: Checkout;
}

export interface Commit {
  readonly id: string;
  readonly parent: string | undefined;
  readonly subject: string;
  /** Every file that it changes, from the top of the checkout. */
  readonly paths: readonly string[];
}

const LOG =
  '-c log.follow=false log -z --first-parent --root --name-only --no-renames --no-show-signature --ignore-missing --max-count=50 --format=%x00%x00%H%x20%P%n%s HEAD';

function parseCommit(record: string): Commit {
  const [header = '', ...names] = record.replace(/^\0/, '').split(/\0\n?/);
  const [ids = '', subject = ''] = header.split('\n');
  const [id = '', parent] = ids.split(' ');
  return { id, parent: parent || undefined, subject, paths: names.filter(Boolean) };
}

/** The last 50 first-parent commits after `since` that git can read, oldest first. `paths` narrows them. */
export function commitsSince({ checkout }: InCheckout, since: string | null, paths: string[] = []) {
  const args = withPaths([...LOG.split(' '), ...(since === null ? [] : [`^${since}`])], paths);
  return query(checkout.path, args)
    .map(({ stdout }) => stdout.toString().split('\0\0').slice(1).map(parseCommit).reverse())
    .unwrapOr<Commit[]>([]);
}

/** A file's text, by a name such as `HEAD:<path>`. Null when git cannot give it, as in a blobless clone. */
export function committedText({ checkout }: InCheckout, name: string): Promise<string | null> {
  const blob = query(checkout.path, ['cat-file', 'blob', name]);
  return blob.map(({ stdout }) => stdout.toString()).unwrapOr(null);
}

/** Whether `HEAD` has these files exactly as git would store them now. */
export async function isInHead({ checkout }: InCheckout, paths: string[]): Promise<boolean> {
  const ask = (args: string[]) => query(checkout.path, args).map(linesOf).unwrapOr([]);
  const onDisk = await ask(['hash-object', '--', ...paths]);
  const committed = await ask(['rev-parse', ...paths.map((path) => `HEAD:${path}`)]);
  return onDisk.length > 0 && onDisk.join() === committed.join();
}

/** When a ref last got a commit that is no merge, and that none of the other revisions has. */
export function lastCommitTime(
  cwd: string,
  ref: string,
  others: readonly string[],
): ResultAsync<number | null, GitError> {
  const command = 'rev-list --max-count=1 --no-merges --timestamp --ignore-missing'.split(' ');
  return query(cwd, [...command, ref, ...others.map((other) => `^${other}`), '--']).map(
    ({ stdout }) => Number.parseInt(stdout.toString()) * 1000 || null,
  );
}
