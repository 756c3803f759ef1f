import { isDeepStrictEqual } from 'node:util';
import { BRANCH_PREFIX } from '../../home/branch-names.js';
import { once } from '../../schema/once.js';
import type { Fingerprint } from '../files/fingerprint.js';
import type { Tip } from '../git/branches.js';
import type { ReadObject } from '../git/objects.js';
import type { Repository } from '../repository/repository.js';

/** Something that was read, with what that rested on, so that a later read can keep it. */
export interface Cached<T> {
  readonly value: T;
  readonly fingerprint: Fingerprint;
  /** Set when branches or worktrees had a say. */
  readonly branches: {
    readonly layout: string;
    readonly tips: [name: string, Tip | null][];
  } | null;
}

/** What one read of a project leaves for the next. */
export interface Cache<T> {
  /** Entries hold only for the same folder, in the same repository, read in the same way. */
  readonly scope: string;
  readonly entries: ReadonlyMap<string, Cached<T>>;
  /** What was looked at outside any one entry. */
  readonly fingerprint: Fingerprint;
}

/** A watcher's word that no file behind an entry has changed, which saves looking. */
export type IsUntouched = (entry: Cached<unknown>) => boolean;

/** Starts a cache. `through` gives an entry of the earlier one while that holds, and else reads it. */
export function cacheFor<T>(
  repository: Repository,
  how: unknown,
  earlier: Cache<T> | undefined,
  isUntouched?: IsUntouched,
) {
  const scope = JSON.stringify([repository.root, repository.git, how]);
  const known = earlier?.scope === scope ? earlier.entries : undefined;
  const entries = new Map<string, Cached<T>>();
  const describe = once(() =>
    repository.branches().map((branches) => {
      const names = branches.names.filter((name) => name.startsWith(BRANCH_PREFIX));
      return { ...branches, layout: JSON.stringify([branches.worktrees, names]) };
    }),
  );

  const holds = (entry: Cached<T>, { branches: seen } = entry) =>
    (isUntouched?.(entry) === true || repository.files.isUnchanged(entry.fingerprint)) &&
    (!seen ||
      describe().match(
        ({ layout, tipOf }) =>
          layout === seen.layout &&
          seen.tips.every(([name, tip]) => isDeepStrictEqual(tipOf(name) ?? null, tip)),
        () => false,
      ));

  const record = async (read: (repository: Repository) => PromiseLike<T> | T) => {
    const files = repository.files.fork();
    let seen: Cached<T>['branches'] = null;
    const branches = () =>
      describe().map((now) => {
        const { tips } = (seen ??= { layout: now.layout, tips: [] });
        const tipOf = (name: string) => {
          const tip = now.tipOf(name);
          tips.push([name, tip ?? null]);
          return tip;
        };
        return { ...now, tipOf };
      });
    // Nothing on disk would show that git has since fetched an object. A commit never gains a path.
    const objects: ReadObject = (name, limit) =>
      repository.objects(name, limit).andTee((found) => {
        if (!found && !name.includes(':')) files.distrust();
      });
    const value = await read({ ...repository, files, branches, objects });
    return { value, fingerprint: files.fingerprint, branches: seen };
  };

  const through = async (key: string, read: (repository: Repository) => PromiseLike<T> | T) => {
    const kept = known?.get(key);
    const entry = kept && (await holds(kept)) ? kept : await record(read);
    entries.set(key, entry);
    return entry.value;
  };
  const cache: Cache<T> = { scope, entries, fingerprint: repository.files.fingerprint };
  return { through, cache };
}
