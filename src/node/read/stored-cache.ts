import { isDeepStrictEqual } from 'node:util';
import { ok } from 'neverthrow';
import { inAscii } from '../../log/render-json.js';
import { isMapping } from '../../schema/mapping.js';
import type { Overview } from '../../view/overview.js';
import type { Digest } from '../files/digest.js';
import { emptyFingerprint } from '../files/fingerprint.js';
import type { Cached } from './cache.js';
import type { ListCache, Listed } from './missions.js';

/** What `readOverviews` leaves for its next call. Store it whole, and read nothing from it. */
export interface OverviewCache {
  readonly version: string;
  readonly digest: string;
  readonly content: string;
}

/** The package's version. Another may give another overview for the same files. */
const VERSION = '0.3.0';

interface Content {
  readonly scope: string;
  readonly entries: readonly [path: string, Cached<Listed<Overview> | undefined>][];
  readonly branchFolders: readonly [string, readonly string[]][];
}

/** A mission that could not be read is left out, and so is tried again each time. */
export function storeCache(cache: ListCache<Overview>, digest: Digest): OverviewCache {
  const entries = [...cache.entries].flatMap(([path, entry]): Content['entries'] =>
    entry.value?.isErr() ? [] : [[path, { ...entry, value: entry.value?.unwrapOr(undefined) }]],
  );
  const branchFolders = [...(cache.branchFolders ?? [])];
  // One character outside ASCII would make the whole text slower to load.
  const content = inAscii(
    JSON.stringify({ scope: cache.scope, entries, branchFolders } satisfies Content),
  );
  return { version: VERSION, digest: digest(content), content };
}

/** Undefined unless this version stored exactly this. */
export function restoreCache(stored: unknown, digest: Digest): ListCache<Overview> | undefined {
  if (!isMapping(stored) || stored.version !== VERSION) return undefined;
  if (typeof stored.content !== 'string' || stored.digest !== digest(stored.content))
    return undefined;
  const { scope, entries, branchFolders } = JSON.parse(stored.content) as Content;
  return {
    scope,
    entries: new Map(
      entries.map(([path, entry]) => [path, { ...entry, value: entry.value && ok(entry.value) }]),
    ),
    fingerprint: emptyFingerprint(),
    branchFolders: new Map(branchFolders),
  };
}

/** Whether a read kept all that was stored, and found nothing to add. */
export function isUpToDate(stored: ListCache<Overview>, now: ListCache<Overview>): boolean {
  const kept = [...now.entries].filter(([, { value }]) => !value?.isErr());
  return (
    kept.length === stored.entries.size &&
    kept.every(([path, entry]) => entry === stored.entries.get(path)) &&
    isDeepStrictEqual(stored.branchFolders, now.branchFolders ?? new Map())
  );
}
