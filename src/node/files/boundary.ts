import { lstatSync, realpathSync, type Stats } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';

/** Where a path really leads. `stats` is undefined when nothing is there. */
export interface Target {
  readonly path: string;
  readonly stats: Stats | undefined;
}

export const MAY_BE_MISSING = { throwIfNoEntry: false } as const;

/** Windows paths are the same in any letter case. */
const comparable = (path: string) => (sep === '\\' ? path.toLowerCase() : path);

export function isWithin(given: string, inner: string): boolean {
  const [root, path] = [comparable(given), comparable(inner)];
  return path === root || path.startsWith(root.endsWith(sep) ? root : root + sep);
}

/** The folders that a reader may not leave, by any path or symbolic link. */
export class Boundary {
  readonly #roots: readonly string[];
  readonly #moreRoots: () => readonly string[];
  /** The real path of each folder that is known to be inside. */
  readonly #folders = new Map<string, string>();

  /** All roots are real paths. `moreRoots` cost something to find, so they are asked for last. */
  constructor(roots: readonly string[], moreRoots: () => readonly string[] = () => []) {
    this.#roots = roots;
    this.#moreRoots = moreRoots;
  }

  /** Walks down from a root, one step at a time. Undefined when that leaves the boundary. */
  follow(path: string): Target | undefined {
    const parentPath = dirname(path);
    const known = this.#folders.get(parentPath);
    if (known !== undefined) return this.#step(path, parentPath, known);
    if (!this.#isInside(path)) return undefined;
    const isRoot = parentPath === path || !this.#isInside(parentPath);
    if (isRoot) return { path, stats: lstatSync(path, MAY_BE_MISSING) };
    const parent = this.follow(parentPath);
    if (parent?.stats?.isDirectory()) return this.#step(path, parentPath, parent.path);
    return parent && { path: join(parent.path, basename(path)), stats: undefined };
  }

  #step(path: string, parentPath: string, realParent: string): Target | undefined {
    const step = realParent === parentPath ? path : join(realParent, basename(path));
    const stats = lstatSync(step, MAY_BE_MISSING);
    const target = stats?.isSymbolicLink() ? this.#followLink(step) : { path: step, stats };
    if (target?.stats?.isDirectory()) this.#folders.set(path, target.path);
    return target;
  }

  #followLink(link: string): Target | undefined {
    const real = realpathSync.native(link);
    return this.#isInside(real) ? { path: real, stats: lstatSync(real) } : undefined;
  }

  #isInside(path: string): boolean {
    const holds = (root: string) => isWithin(root, path);
    return this.#roots.some(holds) || this.#moreRoots().some(holds);
  }
}
