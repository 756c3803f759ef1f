import { join } from 'node:path';
import type { ResultAsync } from 'neverthrow';
import { relativePath } from '../files/paths.js';
import type { Checkout } from './directory.js';
import { commitsSince } from './history.js';
import { operationIn, type GitOperation } from './operation.js';
import { query, withPaths, type GitError } from './run.js';

/** How a file differs from `HEAD`. */
export type FileStatus =
  /** A `new` file is one that `HEAD` lacks. */
  | { readonly kind: 'new' | 'ignored' | 'changed' }
  /** The index has it as it is on disk, as this blob. */
  | { readonly kind: 'staged'; readonly blob: string }
  /** The blobs of the base and of the sides, where they have the file. */
  | { readonly kind: 'unmerged'; readonly base: string | null; readonly sides: readonly string[] };

/** What `git status` says of one folder in a checkout. */
export interface Status {
  readonly checkout: Checkout;
  readonly folder: string;
  readonly branch: string | null;
  /** Null before the first commit. */
  readonly head: string | null;
  readonly operation: GitOperation | null;
  /** By path from the top of the checkout. A file that is as `HEAD` has it is left out. */
  readonly files: ReadonlyMap<string, FileStatus>;
}

/** A file of the folder as git spells it, from the top of the checkout. */
export const pathIn = ({ checkout, folder }: Pick<Status, 'checkout' | 'folder'>, name: string) =>
  relativePath(checkout.path, join(folder, name)) || '.';

/** Whether the folder's files are waiting for the commit that ends a merge or the like. */
export const isMidway = ({ operation, files }: Status) =>
  operation !== null || [...files.values()].some(({ kind }) => kind === 'unmerged');

/** A record of `git status --porcelain=v2`: some fields, and then the path. */
function parseRecord(record: string): [path: string[], FileStatus] | undefined {
  const fields = record.split(' ');
  const [type, codes = ''] = fields;
  if (type === '?' || type === '!')
    return [fields.slice(1), { kind: type === '?' ? 'new' : 'ignored' }];
  if (type === 'u') {
    const [base = null, ...sides] = fields.slice(7, 10).map((id) => (/[^0]/.test(id) ? id : null));
    return [fields.slice(10), { kind: 'unmerged', base, sides: sides.filter((id) => id !== null) }];
  }
  if (type !== '1') return undefined;
  if (codes.endsWith('.')) return [fields.slice(8), { kind: 'staged', blob: fields[7] ?? '' }];
  return [fields.slice(8), { kind: codes === '.A' ? 'new' : 'changed' }];
}

export async function statusFrom(checkout: Checkout, folder: string, records: readonly string[]) {
  const header = (name: string, none: string) => {
    const value = records.find((record) => record.startsWith(`# branch.${name} `))?.split(' ')[2];
    return value === none ? null : (value ?? null);
  };
  const files = records.map(parseRecord).filter((file) => file !== undefined);
  return {
    checkout,
    folder,
    branch: header('head', '(detached)'),
    head: header('oid', '(initial)'),
    operation: await operationIn(checkout),
    files: new Map(files.map(([path, status]) => [path.join(' '), status])),
  };
}

/** Takes none of git's locks. `folder` must be a real path. */
export function readStatus(checkout: Checkout, folder: string): ResultAsync<Status, GitError> {
  const command =
    '--no-optional-locks status --porcelain=v2 -z --branch --no-ahead-behind --no-renames --untracked-files=all --ignored';
  const args = withPaths(command.split(' '), [pathIn({ checkout, folder }, '')]);
  return query(checkout.path, args).map(({ stdout }) =>
    statusFrom(checkout, folder, stdout.toString().split('\0')),
  );
}

/** Whether the checkout is on the same branch, and nobody has begun a merge or committed in the folder. */
export async function isUndisturbed(status: Status): Promise<boolean> {
  const now = await readStatus(status.checkout, status.folder).unwrapOr(null);
  if (now?.branch !== status.branch || now.operation) return false;
  return (await commitsSince(status, status.head, [pathIn(status, '')])).length === 0;
}

export async function isIgnored(status: Status, name: string): Promise<boolean> {
  const args = ['check-ignore', '--quiet', '--', `./${pathIn(status, name)}`];
  return (await query(status.checkout.path, args)).isOk();
}

/** The files at a path that are marked skip-worktree, which `git status` does not show. Paths are from `cwd`. */
export function skippedFiles(cwd: string, path: string): ResultAsync<string[], GitError> {
  return query(cwd, withPaths(['ls-files', '-z', '-t'], [path])).map(({ stdout }) =>
    Array.from(stdout.toString().matchAll(/(?<=^|\0)S ([^\0]+)/g), ([, name = '']) => name),
  );
}
