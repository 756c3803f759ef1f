import { lstatSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { MAY_BE_MISSING, type Boundary } from './boundary.js';

/** What some paths looked like when they were read. The lists are flat, since a cache holds thousands. */
export interface Fingerprint {
  readonly paths: string[];
  /** The {@link stampOf} each path, one after another. */
  readonly stamps: number[];
  /** False when a later change could leave the same stamps. */
  isReliable: boolean;
}

const FOLDER = 1;
const FILE = 2;
const MISSING = [0, 0, 0, 0, 0] as const;
const STAMP_LENGTH = MISSING.length;

/** Numbers that change whenever a file is written. The first says whether it is a folder. */
export function stampOf(stats: Stats | undefined): readonly number[] {
  return stats
    ? [stats.isDirectory() ? FOLDER : FILE, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs]
    : MISSING;
}

/**
 * A file changed in the clock tick in which it was read can change again and keep its times. Ticks
 * are a few milliseconds, or up to two seconds on file systems that store no fractions.
 */
function hasSettled({ ctimeMs }: Stats): boolean {
  return Date.now() - ctimeMs > (ctimeMs % 1000 === 0 ? 2500 : 50);
}

export const emptyFingerprint = (): Fingerprint => ({ paths: [], stamps: [], isReliable: true });

export function addPath(fingerprint: Fingerprint, path: string, stats: Stats | undefined): void {
  fingerprint.paths.push(path);
  fingerprint.stamps.push(...stampOf(stats));
  if (stats && !hasSettled(stats)) fingerprint.isReliable = false;
}

/**
 * Folders and links are followed as a read follows them, so what has left the boundary has changed.
 * A plain file needs only one `lstat`, since readers look at its folder too.
 */
export function isUnchanged(
  { paths, stamps, isReliable }: Fingerprint,
  boundary: Boundary,
): boolean {
  const isSame = (path: string, index: number) => {
    const start = index * STAMP_LENGTH;
    const fits = (stats: Stats | undefined) =>
      stampOf(stats).every((number, offset) => number === stamps[start + offset]);
    if (stamps[start] === FILE && fits(lstatSync(path, MAY_BE_MISSING))) return true;
    const target = boundary.follow(path);
    return target !== undefined && fits(target.stats);
  };
  try {
    return isReliable && paths.every(isSame);
  } catch {
    return false;
  }
}

/** The folders in which an event could change one of the paths. */
export function foldersAround({ paths, stamps }: Fingerprint): string[] {
  const around = (path: string, index: number) =>
    stamps[index * STAMP_LENGTH] === FOLDER ? [path, dirname(path)] : dirname(path);
  return [...new Set(paths.flatMap(around))];
}
