import { isUtf8 } from 'node:buffer';
import {
  closeSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  type Dirent,
  type Stats,
} from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { err, ok, type Result } from 'neverthrow';
import { holdsFrontmatter } from '../../input/frontmatter.js';
import { MARKDOWN_LIMIT, tooLarge, type Limit } from '../../input/limits.js';
import { inFile, messageOf, type FileCode, type Problem } from '../../input/problem.js';
import { compareText, type FileText } from '../../input/text.js';
import { fingerprintOf, type Fingerprint } from './fingerprint.js';

export type FileResult<T> = Result<T, Problem<FileCode>>;

/** Where a path really leads. `stats` is undefined when nothing is there. */
export interface Target {
  readonly path: string;
  readonly stats: Stats | undefined;
}

/** The folders that a reader may not leave. */
export interface Boundary {
  /** Real paths. */
  readonly roots: readonly string[];
  /** Further roots, which cost something to find. */
  readonly moreRoots?: () => readonly string[];
}

const MAY_BE_MISSING = { throwIfNoEntry: false } as const;

const FENCE_LINE = Buffer.from('\n---');
const BUFFER_BYTES = 256 * 1024;

/** What a reader has in common with its forks. */
interface Shared {
  /** Folders that are known to be inside the boundary. */
  readonly folders: Map<string, Target>;
  /** A buffer for each small file would keep the garbage collector busier than the parsers. */
  readonly buffer: Buffer;
}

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

/** Windows paths are the same in any letter case. */
const comparable = (path: string) => (sep === '\\' ? path.toLowerCase() : path);

function isWithin(given: string, inner: string): boolean {
  const [root, path] = [comparable(given), comparable(inner)];
  return path === root || path.startsWith(root.endsWith(sep) ? root : root + sep);
}

export function unreadable(file: string, cause: unknown): Problem<FileCode> {
  return inFile(file, { code: 'file-unreadable', message: `Cannot be read: ${messageOf(cause)}.` });
}

/** Whether a log's last row breaks off inside a character. That line is then bad, and the others read. */
function isTornRow(bytes: Buffer): boolean {
  const start = bytes.findLastIndex((byte, index) => byte >= 0xc0 || index < bytes.length - 3);
  const isLead = (bytes[start] ?? 0) >= 0xc2 && bytes.subarray(start).every((byte) => byte >= 0x80);
  return isLead && bytes[bytes.lastIndexOf('\n') + 1] === 0x7b && isUtf8(bytes.subarray(0, start));
}

export function decode(file: string, bytes: Buffer, length = bytes.length): FileResult<string> {
  return isUtf8(bytes) || (file.endsWith('.jsonl') && isTornRow(bytes))
    ? ok(bytes.toString('utf8', 0, length))
    : err(
        inFile(file, {
          code: 'file-not-utf8',
          message: 'The file is not UTF-8. Save it as UTF-8.',
        }),
      );
}

/** For a listing that goes on past a bad file. A missing file is empty. */
export function textOrProblem(read: FileResult<string | null>): FileText {
  return read.isOk() ? (read.value ?? '') : read.error;
}

/**
 * Every read of the library goes through here, so no path or link leads outside the boundary and
 * no file past its limit is loaded. Calls are synchronous: for small files that is several times
 * faster than the thread pool, and it holds one file handle at a time.
 */
export class Files {
  /** Everything that this reader has looked at. */
  readonly fingerprints: Fingerprint[] = [];
  readonly #boundary: Boundary;
  readonly #shared: Shared;
  readonly #listings = new Map<string, FileResult<Dirent[]>>();

  constructor(
    boundary: Boundary,
    shared: Shared = { folders: new Map(), buffer: Buffer.allocUnsafe(BUFFER_BYTES) },
  ) {
    this.#boundary = boundary;
    this.#shared = shared;
  }

  /** A reader with fingerprints of its own. */
  fork(): Files {
    return new Files(this.#boundary, this.#shared);
  }

  /** `path` must be absolute and normalised. */
  locate(path: string): FileResult<Target> {
    const located = this.#attempt(path, () => {
      const target = this.#follow(path);
      if (target) return ok(target);
      const message =
        'This path, or a symbolic link on it, leads outside the repository. Keep the file inside.';
      return err(inFile(path, { code: 'path-outside-repository', message }));
    });
    if (located.isOk()) this.fingerprints.push(fingerprintOf(path, located.value.stats));
    else this.distrust(path);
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

  /** Records that something this reader gave cannot be reused. */
  distrust(path: string): void {
    this.fingerprints.push({ path, stats: null, isReliable: false });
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
      this.#shared.folders.set(path, folder);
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

  /** A Markdown file up to the end of its frontmatter. Decoding the body would cost more than parsing. */
  head(path: string): FileResult<string | null> {
    return this.#read(path, MARKDOWN_LIMIT, (bytes) => {
      const likelyEnd = bytes.indexOf(0x0a, bytes.indexOf(FENCE_LINE) + 1) + 1;
      return decode(path, bytes, likelyEnd).map((start) =>
        holdsFrontmatter(start) ? start : bytes.toString(),
      );
    });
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
      return this.#attempt(path, () => use(readWhole(real, stats.size, this.#shared.buffer)));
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

  #isInside(path: string): boolean {
    const holds = (root: string) => isWithin(root, path);
    return this.#boundary.roots.some(holds) || this.#boundary.moreRoots?.().some(holds) === true;
  }

  /** Walks down from a root, one step at a time. Undefined when that leaves the boundary. */
  #follow(path: string): Target | undefined {
    const parentPath = dirname(path);
    let parent = this.#shared.folders.get(parentPath);
    if (!parent) {
      if (!this.#isInside(path)) return undefined;
      const isRoot = parentPath === path || !this.#isInside(parentPath);
      if (isRoot) return { path, stats: lstatSync(path, MAY_BE_MISSING) };
      parent = this.#follow(parentPath);
      if (!parent) return undefined;
      if (parent.stats) this.#shared.folders.set(parentPath, parent);
    }
    const step = parent.path === parentPath ? path : join(parent.path, basename(path));
    const stats = parent.stats?.isDirectory() ? lstatSync(step, MAY_BE_MISSING) : undefined;
    if (!stats?.isSymbolicLink()) return { path: step, stats };
    const real = realpathSync.native(step);
    return this.#isInside(real) ? { path: real, stats: lstatSync(real) } : undefined;
  }
}
