import { statSync, type Stats } from 'node:fs';
import { MAY_BE_MISSING } from './boundary.js';

/** What a path looked like when it was read. */
export interface Fingerprint {
  readonly path: string;
  readonly isFolder: boolean;
  /** Null when a later change could leave the same stamp. */
  readonly stamp: readonly number[] | null;
}

/** Numbers that change whenever a file is written. None when nothing is there. */
export function stampOf(stats: Stats | undefined): number[] {
  return stats ? [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs] : [];
}

/**
 * A file changed in the clock tick in which it was read can change again and keep its times. Ticks
 * are a few milliseconds, or up to two seconds on file systems that store no fractions.
 */
function hasSettled({ ctimeMs }: Stats): boolean {
  return Date.now() - ctimeMs > (ctimeMs % 1000 === 0 ? 2500 : 50);
}

export function fingerprintOf(path: string, stats: Stats | undefined): Fingerprint {
  const stamp = !stats || hasSettled(stats) ? stampOf(stats) : null;
  return { path, isFolder: stats?.isDirectory() === true, stamp };
}

export function isUnchanged({ path, stamp }: Fingerprint): boolean {
  try {
    const now = stamp && stampOf(statSync(path, MAY_BE_MISSING));
    return now !== null && now.length === stamp?.length && now.every((n, at) => n === stamp[at]);
  } catch {
    return false;
  }
}
