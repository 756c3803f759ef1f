import { statSync, type Stats } from 'node:fs';
import { MAY_BE_MISSING } from './boundary.js';

/** What a path looked like when it was read. */
export interface Fingerprint {
  readonly path: string;
  /** Null when nothing was there. */
  readonly stats: Pick<Stats, 'ino' | 'size' | 'mtimeMs' | 'ctimeMs'> | null;
  readonly isFolder?: boolean;
  /** False when a later change could leave the same stats. */
  readonly isReliable: boolean;
}

/**
 * A file changed in the clock tick in which it was read can change again and keep its times. Ticks
 * are a few milliseconds, or up to two seconds on file systems that store no fractions.
 */
function hasSettled({ ctimeMs }: Stats): boolean {
  return Date.now() - ctimeMs > (ctimeMs % 1000 === 0 ? 2500 : 50);
}

export function fingerprintOf(path: string, stats: Stats | undefined): Fingerprint {
  if (!stats) return { path, stats: null, isReliable: true };
  const { ino, size, mtimeMs, ctimeMs } = stats;
  return {
    path,
    stats: { ino, size, mtimeMs, ctimeMs },
    isFolder: stats.isDirectory(),
    isReliable: hasSettled(stats),
  };
}

export function isUnchanged({ path, stats: before, isReliable }: Fingerprint): boolean {
  if (!isReliable) return false;
  try {
    const now = statSync(path, MAY_BE_MISSING);
    if (!now || !before) return !now && !before;
    return (
      now.ctimeMs === before.ctimeMs &&
      now.mtimeMs === before.mtimeMs &&
      now.ino === before.ino &&
      now.size === before.size
    );
  } catch {
    return false;
  }
}
