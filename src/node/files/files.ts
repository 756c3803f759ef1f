import { closeSync, openSync, readdirSync, readFileSync, readSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import { err, ok } from 'neverthrow';
import type { FileResult } from '../../format/folder.js';
import { MARKDOWN_LIMIT, tooLarge, type Limit } from '../../format/limits.js';
import { inFile } from '../../problem/problem.js';
import { compareText } from '../../text/text.js';
import type { Boundary, Target } from './boundary.js';
import { decode, decodeHead, unreadable } from './content.js';
import {
  addPath,
  emptyFingerprint,
  isUnchanged,
  stampOf,
  type Fingerprint,
} from './fingerprint.js';

const BUFFER_BYTES = 256 * 1024;

/** Uses the buffer if the file fits. A second read is needed only if its size has changed. */
function readWhole(path: string, size: number, buffer: Buffer): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const isWhole =
      size < buffer.length && readSync(descriptor, buffer, 0, buffer.length, 0) === size;
    return isWhole ? buffer.subarray(0, size) : readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Every read of the library goes through here, so no path or link leads outside the boundary and
 * no file past its limit is loaded. Calls are synchronous: for small files that is several times
 * faster than the thread pool, and it holds one file handle at a time.
 */
export class Files {
  /** Everything that this reader has looked at. */
  readonly fingerprint = emptyFingerprint();
  readonly #boundary: Boundary;
  /** Holds each small file in turn. */
  readonly #buffer: Buffer;
  readonly #seen = new Set<string>();
  readonly #listings = new Map<string, FileResult<Dirent[]>>();

  constructor(boundary: Boundary, buffer: Buffer = Buffer.allocUnsafe(BUFFER_BYTES)) {
    this.#boundary = boundary;
    this.#buffer = buffer;
  }

  /** A reader with a fingerprint of its own. */
  fork(): Files {
    return new Files(this.#boundary, this.#buffer);
  }

  /** `path` must be absolute and normalised. */
  locate(path: string): FileResult<Target> {
    const located = this.#attempt(path, () => {
      const target = this.#boundary.follow(path);
      if (target) return ok(target);
      const message =
        'This path, or a symbolic link on it, leads outside the repository. Keep the file inside.';
      return err(inFile(path, { code: 'path-outside-repository', message }));
    });
    if (located.isErr()) this.distrust(path);
    else if (!this.#seen.has(path)) addPath(this.fingerprint, path, located.value.stats);
    this.#seen.add(path);
    return located;
  }

  /** True also when it cannot be told, so that reading it gives the reason. */
  has(path: string): boolean {
    return this.locate(path).match(
      ({ stats }) => stats !== undefined,
      () => true,
    );
  }

  isFolder(path: string): boolean {
    return this.locate(path).unwrapOr(null)?.stats?.isDirectory() === true;
  }

  /** A text that changes whenever the file is written. */
  stampOf(path: string): string {
    return stampOf(this.locate(path).unwrapOr(null)?.stats).join(' ');
  }

  /** Whether all that an earlier reader looked at is as it was. */
  isUnchanged(earlier: Fingerprint): boolean {
    return isUnchanged(earlier, this.#boundary);
  }

  /** Records that what this reader gave cannot be reused, and where a watcher should look for a change. */
  distrust(path?: string): void {
    if (path !== undefined) addPath(this.fingerprint, path, undefined);
    this.fingerprint.isReliable = false;
  }

  /** A folder's entries by name. None when it is missing. */
  list(path: string): FileResult<Dirent[]> {
    const listing = this.#listings.get(path) ?? this.#readFolder(path);
    this.#listings.set(path, listing);
    return listing;
  }

  #readFolder(path: string): FileResult<Dirent[]> {
    return this.locate(path).andThen((folder) => {
      if (!folder.stats?.isDirectory()) return ok([]);

      const entries = () => readdirSync(folder.path, { withFileTypes: true });
      return this.#attempt(path, () => ok(entries().sort((a, b) => compareText(a.name, b.name))));
    });
  }

  /** The files at any depth of a folder, as relative paths with `/`. A linked folder is entered once. */
  walk(path: string, entered = new Set<string>()): FileResult<string[]> {
    const found: string[] = [];
    const real = this.locate(path).unwrapOr({ path }).path;
    if (entered.has(real)) return ok(found);
    entered.add(real);
    return this.list(path).andThen((entries) => {
      for (const entry of entries) {
        const child = join(path, entry.name);
        if (entry.isFile() || !this.isFolder(child)) {
          found.push(entry.name);
          continue;
        }
        const below = this.walk(child, entered);
        if (below.isErr()) return below;
        for (const file of below.value) found.push(`${entry.name}/${file}`);
      }
      return ok(found);
    });
  }

  /** Null when the file is missing. */
  bytes(path: string, limit: Limit): FileResult<Buffer | null> {
    return this.#read(path, limit, (bytes) => ok(Buffer.from(bytes)));
  }

  text(path: string, limit: Limit): FileResult<string | null> {
    return this.#read(path, limit, (bytes) => decode(path, bytes));
  }

  head(path: string): FileResult<string | null> {
    return this.#read(path, MARKDOWN_LIMIT, (bytes) => decodeHead(path, bytes));
  }

  /** The bytes that `use` gets are valid only until it returns. */
  #read<T>(
    path: string,
    limit: Limit,
    use: (bytes: Buffer) => FileResult<T>,
  ): FileResult<T | null> {
    return this.locate(path).andThen(({ path: real, stats }): FileResult<T | null> => {
      if (!stats) return ok(null);
      if (!stats.isFile()) return err(unreadable(path, 'it is not a regular file'));
      if (stats.size > limit.bytes) return err(inFile(path, tooLarge(limit)));
      return this.#attempt(path, () => use(readWhole(real, stats.size, this.#buffer)));
    });
  }

  #attempt<T>(path: string, read: () => FileResult<T>): FileResult<T> {
    try {
      return read();
    } catch (error) {
      this.distrust(path);
      return err(unreadable(path, error));
    }
  }
}
